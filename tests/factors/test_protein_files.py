import gzip

import pandas as pd
import pytest
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, pack, read_proteins
from splicewise_studies.factors.sets import assign_sets, collect_proteins
from splicewise_studies.factors.uniprot import read_literature, read_uniprot

LABELS = {"splicing": ["mRNA splicing", "Spliceosome"], "rna_binding": ["RNA-binding"]}
TABLE = (
    "Entry\tGene Names (primary)\tKeywords\tInterPro\tSequence\n"
    "P5\tNA\ttRNA-binding\t\tMKL\n"
    "P1\tSRSF1\tmRNA splicing;RNA-binding\tIPR1;IPR2;\tMRS\n"
    "P2\tOLD; NEW\t\t\tMEE\n"
    "P3\tSF3B1\tNucleus; Spliceosome;\tIPR2\tMAK\n"
    "P4\tELAVL1\tRNA-binding\t\tMSN\n"
)


def records(source, **options):
    return [pair for batch in read_proteins(source, **options) for pair in zip(*batch, strict=True)]


@given(
    st.lists(st.text(AMINO_ACIDS + "UXBZO", max_size=90).map("ME".__add__), min_size=1, max_size=5),
    st.integers(1, 100),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    st.sampled_from([str.upper, str.lower]),
    st.sampled_from(["", "*", "."]),
    st.sampled_from(["", "\ufeff"]),
)
def test_any_layout_gives_the_same_proteins(tmp_path, sequences, width, end, case, stop, mark):
    lines = []
    for number, sequence in enumerate(sequences):
        text = case(sequence) + stop
        lines += [f">p{number} a > b", *(text[i : i + width] for i in range(0, len(text), width))]
    content = (mark + end.join(lines)).encode()
    (tmp_path / "p.fa").write_bytes(gzip.compress(content))
    expected = [(f"p{number}", sequence) for number, sequence in enumerate(sequences)]
    assert records(tmp_path / "p.fa", batch_residues=250) == records(content) == expected


def test_unusual_residues_have_the_documented_meaning():
    ((_, sequence),) = records(b"MUOBZJX*E*")
    known = list(map(AMINO_ACIDS.index, "MCK"))
    assert pack([sequence]).residues.tolist() == [*known, *[UNKNOWN] * 5, AMINO_ACIDS.index("E")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">p\nMKL\n>gene\nATGGCGTNACCGTA\n", "line 3: gene looks like DNA"),
        (">r\naugGCGUACCGUA\n", "looks like DNA or RNA"),
        (">p\nMK-L\n", "line 2: found the alignment gap"),
        (">p\nMK....L\n", "line 2: found the alignment gap"),
        (">p\nMK1\n", "line 2: found '1'"),
        (">p\nMKé\n", "line 2: found 'é'"),
        (">p\nMKL>q\nMKL\n", "middle of the line"),
        (">p\n>q\nMKL\n", "line 1: p has no sequence"),
        (">\nMKL\n", "has no name"),
        ("MKL\n>p\nMKL\n", "expected a FASTA header"),
        ("\n", "holds no sequences"),
        (">p\n" + "E" * 1_000_001, "over 1,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_fasta_names_the_cause(text, message):
    with pytest.raises(DataError, match=message):
        records(text.encode())


def test_gffreads_stops_are_stops():
    assert records(b">p\nMKL.EE\nK.\n>q\nMKL\n.\n") == [("p", "MKLXEEK"), ("q", "MKL")]


def test_a_latin_1_description_is_passed_over(tmp_path):
    content = ">p prot\xe9ine\nMKL\n".encode("latin-1")
    (tmp_path / "p.fa").write_bytes(content)
    assert records(tmp_path / "p.fa") == records(content) == [("p", "MKL")]


def test_biopython_and_pandas_objects_are_read():
    record = SeqRecord(Seq("mkl*"), id="p")
    named = [{"p": record}, {"p": record.seq}, {"p": MutableSeq("MKL")}, pd.Series({"p": "MKL"})]
    for source in (record, [record], iter([record]), *named):
        assert records(source) == [("p", "MKL")]
    assert records(record.seq) == [("sequence", "MKL")]
    assert records([record.seq, "MEE"]) == [("sequence1", "MKL"), ("sequence2", "MEE")]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (float("nan"), "a is nan; expected its letters"),
        (None, "a is None"),
        (pd.NA, "a is <NA>"),
        (True, "a is True"),
        (SeqRecord(None), "a is SeqRecord.seq=None"),
        (Seq(None, length=5), "a is Seq.None.*expected its letters"),
        ("MKL\n>b\nMEE", "in a, a header starts"),
    ],
    ids=range(7),
)
def test_a_value_that_is_no_sequence_is_refused(value, message):
    with pytest.raises(DataError, match=message):
        records({"good": "MKL", "a": value})


def test_no_bundled_protein_is_taken_for_dna(bundled):
    sequences = dict(zip(bundled["accession"], bundled["sequence"], strict=True))
    assert records(sequences) == list(sequences.items())


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.tsv").write_text(TABLE)
    return read_uniprot(tmp_path / "table.tsv")


def test_sets_follow_the_list_and_whole_keywords(tmp_path, table):
    (tmp_path / "list.txt").write_text("# factors\np1\nP999, new\nmissing\n")
    sets = assign_sets(table, LABELS, read_literature(tmp_path / "list.txt"))
    assert sets.tolist() == ["training", "training", "independent", "rna_binding", "negative"]
    assert table["domains"].tolist() == ["IPR1;IPR2", "", "IPR2", "", ""]
    assert table["gene"][4] == "NA"


@given(
    st.permutations(TABLE.splitlines()[1:]), st.sampled_from(["\n", "\r\n", "\n\n"]), st.booleans()
)
def test_a_table_may_be_shuffled_quoted_and_paged(tmp_path, table, rows, end, quote):
    header = TABLE.splitlines()[0].replace("Gene Names (primary)", "gene_names_primary")
    lines = [header, *rows[:2], header, *rows[1:]]
    if quote:
        lines = ['"' + line.replace("\t", '"\t"') + '"' for line in lines]
    (tmp_path / "saved.tsv").write_bytes(end.join(lines).encode())
    assert read_uniprot(tmp_path / "saved.tsv").equals(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("\t", ","), "no column 'Entry'; expected tab-separated"),
        (TABLE + "P6\tX\n", "line 7: found 2 cells"),
        (TABLE + "P6\t\t\t\t\n", "line 7: entry 'P6' has no sequence"),
        (TABLE + "P1\t\t\t\tMK\n", "line 7: entry 'P1' repeats"),
        (TABLE.splitlines()[0], "no rows"),
    ],
    ids=range(5),
)
def test_a_bad_table_names_the_cause(tmp_path, text, message):
    (tmp_path / "bad.tsv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_uniprot(tmp_path / "bad.tsv")


def test_the_mirror_gives_the_documented_sets(mirror):
    settings = {"labels": LABELS, "sample": {}, "other_species": {"negatives": 0}}
    literature = mirror / "Seiler2018CellReports-suptab1.xlsx"
    proteins = collect_proteins(mirror / "uniprot_human.tsv.gz", literature, {}, settings)
    counts = {"training": 251, "independent": 117, "negative": 19475, "rna_binding": 484}
    assert proteins["set"].value_counts().to_dict() == counts
