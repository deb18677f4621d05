from io import StringIO

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome
from splicewise.web import pasted
from splicewise.web.refusals import Refusal

DNA = st.text("ACGTN", min_size=1, max_size=200)


def read(text):
    genome = Genome(pasted.to_fasta(text, 10_000))
    return {name: decode(genome.fetch(name)) for name in genome.lengths}


def written(sequences, format):
    about = {"description": "gene 12, 5'->3'", "annotations": {"molecule_type": "DNA"}}
    records = [SeqRecord(Seq(bases), name, name, **about) for name, bases in sequences.items()]
    text = StringIO()
    SeqIO.write(records, text, format)
    return text.getvalue()


@given(
    st.lists(DNA, min_size=1, max_size=3),
    st.sampled_from(["fasta", "genbank", "embl"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "\ufeff", "\n\n"]),
)
def test_whole_entries_are_read(sequences, format, line_end, lead):
    named = {f"AB{number}": bases for number, bases in enumerate(sequences)}
    assert read(lead + written(named, format).replace("\n", line_end)) == named


@given(DNA, st.sampled_from(["", "ORIGIN\n", ">sequence 1\n"]), st.sampled_from(" \t\xa0"))
def test_numbered_lines_are_read(bases, head, space):
    lines = written({"x": bases}, "genbank").split("ORIGIN\n")[1]
    assert read(head + lines.replace(" ", space)) == {"sequence": bases}


@given(
    st.lists(st.sampled_from([*"\n >;1A/\ud800é", "LOCUS x", "ID   y", "ORIGIN", "//", "SQ   "]))
)
def test_any_text_is_read_or_explained(parts):
    try:
        assert set("".join(read("".join(parts)).values())) <= set("ACGTN")
    except (Refusal, DataError) as error:
        assert len(str(error)) > 20


def test_a_uniprot_entry_is_read():
    entry = "ID   X_HUMAN  Reviewed;  8 AA.\nAC   P1;\nSQ   SEQUENCE 8 AA;\n     MKWV TFIS\n//\n"
    assert pasted.to_fasta(entry, 8).split() == [b">X_HUMAN", b"MKWV", b"TFIS"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chr1\nACGT", "is line 1, “chr1”, a title"),
        ("LOCUS x\nDEFINITION y\nORIGIN\n 1 acgt\n 5 ac?t\n//", "line 5: found '\\?'"),
        (" 1 acgt\n 5 acgt\n 9acgt", "line 3: found '9'"),
        ("LOCUS x\nCONTIG join(AB1:1..9)\n//", "ORIGIN or SQ"),
        ("LOCUS x\nORIGIN\n 1 acgt\n//\nACGT", "LOCUS or ID"),
        ("LOCUS x\nORIGIN\n 1 acgt\nLOCUS y\nORIGIN\n 1 acgt\n//", "lacks the //"),
        (">" + "x" * 251 + "\nACGT", "over 250 letters"),
        ("@read1\nACGTACGT\n+\nIIIIIIII", "FASTQ"),
        (">only a header", "no sequence"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises((Refusal, DataError), match=cause):
        read(text)


def test_the_number_of_sequences_is_limited(monkeypatch):
    monkeypatch.setattr(pasted, "MAX_RECORDS", 2)
    for format in ("fasta", "genbank"):
        assert len(read(written(dict.fromkeys("ab", "ACGT"), format))) == 2
        with pytest.raises(Refusal, match="too many sequences"):
            read(written(dict.fromkeys("abc", "ACGT"), format))


@pytest.mark.parametrize(
    "heading", ["", "Homo sapiens chromosome X\nNCBI Reference Sequence: NC_000023.10\nGo to:\n"]
)
def test_an_entry_in_ncbis_layout_is_read(genbank, exon, heading):
    assert read(heading + genbank(exon)) == {"NC_000023": exon}


def test_entries_and_fasta_can_be_mixed(genbank, exon):
    text = f">a\n{exon[:70]}\n{genbank(exon, 'b')}{genbank(exon[:61], 'c')}>d\nACGT"
    assert read(text) == {"a": exon[:70], "b": exon, "c": exon[:61], "d": "ACGT"}


@pytest.mark.parametrize(
    "title",
    ["KRAS", "HBB", "CAT", "ttn", "GATA1", "Exon 2", "human beta globin, exons and introns"],
)
@pytest.mark.parametrize(
    ("above", "line"), [("", 1), ("\n\n", 3), (">a\n" + "ACGT" * 15 + "\n\n", 4)]
)
def test_a_title_without_its_mark_is_questioned(title, above, line, exon):
    with pytest.raises(Refusal, match=f"line {line}, “{title}”, a title") as refusal:
        read(f"{above}{title}\n{exon[:60]}\n{exon[60:100]}")
    assert refusal.value.title_line == line


@pytest.mark.parametrize("title", ["KRAS", "serine and arginine rich splicing factor"])
def test_a_proteins_title_is_questioned(title):
    residues = "MTEYKLVVVGAGGVGKSALTIQLIQNHFVD"
    with pytest.raises(Refusal, match="a title"):
        pasted.to_fasta(f"{title}\n{residues}", 100, protein=True)
    assert pasted.to_fasta(f"{residues}\n{residues}\nKR", 100, protein=True)


@pytest.mark.parametrize(
    "text",
    [
        "CAT",
        "ACGTACGT\nACR",
        "ACGT\n\nACGT\n\nAC",
        ">a\nCAT\nACGTACGT",
        ">a\nACGT\nRY\n>b\nACGTACGT",
    ],
)
def test_sequence_is_not_taken_for_a_title(text):
    assert read(text)
