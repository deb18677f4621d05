import gzip
import io
import os
import re
import struct
from functools import partial
from unittest.mock import patch

import pysam
import pytest
from Bio import SeqIO
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from splicewise import scan, score_windows
from splicewise.errors import DataError
from splicewise.formats import fasta
from splicewise.formats.dna import decode
from splicewise.formats.fasta import read_batches
from splicewise.genome.sequence import Genome

CLEAN = b">one\nACGTACGTAC\nGGT\n>empty\n>two\nNNACG\n"
RECORDS = {"one": "ACGTACGTACGGT", "empty": "", "two": "NNACG"}


def contents(source):
    opened = Genome(source)
    return {name: decode(opened.fetch(name)) for name in opened.lengths}


def parsed(text, block_size=64):
    with patch(
        "splicewise.genome.sequence.read_batches", partial(read_batches, block_size=block_size)
    ):
        return contents(text)


@given(
    records=st.dictionaries(
        st.text("ab1|>é", min_size=1, max_size=6),
        st.text("ACGTUacgtuNnRy", max_size=40),
        min_size=1,
    ),
    width=st.integers(1, 50),
    newline=st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n;note\n", "\xa0\n\ufeff"]),
    description=st.sampled_from(["", " a > b", "\tEFG", "\xa0pasted"]),
    final_newline=st.booleans(),
    block_size=st.integers(1, 100),
)
def test_layout_and_block_size_do_not_matter(
    records, width, newline, description, final_newline, block_size
):
    lines = []
    for name, sequence in records.items():
        lines.append(f">{name}{description}")
        lines += [sequence[i : i + width] for i in range(0, len(sequence), width)]
    text = newline.join(lines) + newline * final_newline
    plain = str.maketrans("URY", "TNN")
    expected = {name: sequence.upper().translate(plain) for name, sequence in records.items()}
    assert parsed(text.encode(), block_size) == expected


@pytest.mark.parametrize("block_size", [1, 3, 64])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"\n\n", "holds no sequences"),
        (b"ACGT\nAE", "line 2: found 'E'"),
        (b"ACGT\n>a\nA", "line 1: found .A.*expected a FASTA header"),
        (b"@a\nAC\n+\nI>\n@b\nAE\n+\nII\n", "line 6: found 'E'"),
        (b"@a\nAC\n+\nI>\n@b\nACGT\n+\nII", "read 2: the FASTQ is damaged or cut short"),
        (b">p\r\nACG\r\nMKLV\r\n", "line 3: found 'L', so this looks like protein"),
        (b">a\nAC-GT\n", "line 2: found the alignment gap"),
        (b">a\nACGT>b\nAC\n", "line 2: a header starts in the middle"),
        (b">a\nAC\n> \nAC\n", "line 3: the header has no name"),
        pytest.param(b">" + b"ACGT" * 251, "line 1: the name .* is over 1000", id="long name"),
        (">a\nACé".encode(), "line 2: found 'é'"),
        (b">a\n1 acgt\n", "line 2: found '1'"),
        (b">a x\nAC\n>a y\nAC\n", "two records named 'a'"),
    ],
)
def test_faults_are_named(text, message, block_size):
    with pytest.raises(DataError, match=message):
        parsed(text, block_size)


def test_endless_header_is_refused(monkeypatch):
    monkeypatch.setattr(fasta, "LONGEST_HEADER", 100)
    with pytest.raises(DataError, match="the header is over 100 bytes"):
        parsed(b">name " + b"ACGT" * 100)


@pytest.mark.parametrize("form", ["plain", "marked", "gzip", "bgzip", "indexed", "bgzip indexed"])
def test_every_container_gives_the_same_genome(tmp_path, form):
    path = tmp_path / "genome.fa"
    text = CLEAN.replace(b">empty\n", b"")
    path.write_bytes(
        {"marked": b"\xef\xbb\xbf" + text, "gzip": gzip.compress(text)}.get(form, text)
    )
    if "bgzip" in form:
        pysam.tabix_compress(str(path), f"{path}.gz")
        path = tmp_path / "genome.fa.gz"
    if "indexed" in form:
        pysam.faidx(str(path))
    before = sorted(tmp_path.iterdir())
    assert contents(path) == {name: bases for name, bases in RECORDS.items() if bases}
    assert decode(Genome(path).fetch("two", -5, 3)) == "NNA"
    assert decode(Genome(path).fetch("one", 11, 99)) == "GT"
    assert sorted(tmp_path.iterdir()) == before


def test_index_older_than_its_file_is_ignored(tmp_path):
    path = tmp_path / "genome.fa"
    path.write_text(">one\nTTTT\n")
    pysam.faidx(str(path))
    os.utime(f"{path}.fai", (0, 0))
    path.write_bytes(CLEAN)
    assert contents(path) == RECORDS


def test_large_genome_goes_through_a_temporary_file(monkeypatch):
    monkeypatch.setattr("splicewise.formats.genome_copy.IN_MEMORY", 4)
    assert parsed(CLEAN, 8) == RECORDS


def test_sequences_in_memory():
    assert contents(RECORDS) == RECORDS
    assert contents(b"\xef\xbb\xbfacgu\r\nAC") == {"sequence": "ACGTAC"}


GENE = "TTTTTTTTCTTTTTCTTTTCCTTACAGGTTCCAGGTAAGTCCNNACTTACCTGAA"
SHORT = ("--model", "maxent", "--all")


@pytest.mark.parametrize(
    "text",
    [
        f">a caf\xe9 \xb5\n;g\xe8ne\n{GENE}\n".encode("latin-1"),
        f">a\r\n{GENE}\r\n".encode("utf-16"),
        f"@a caf\xe9\n{GENE}\n+\n@>{'I' * (len(GENE) - 2)}\n".encode("latin-1"),
        f"\r\n@a\r\n{GENE}\r\n+a\r\n{'+' * len(GENE)}\r\n\r\n".encode("utf-8-sig"),
        gzip.compress(f"@a\n{GENE[:9]}\n{GENE[9:]}\n+\nIIIIIIIII\n{'@' * len(GENE[9:])}".encode()),
    ],
    ids=["latin-1", "utf-16", "fastq", "fastq from windows", "wrapped fastq"],
)
def test_scan_gives_the_clean_result(run, text):
    clean = run("scan", "-", *SHORT, stdin=f">a\n{GENE}\n")
    assert "a\t34\t+\tdonor" in clean.out
    assert run("scan", "-", *SHORT, stdin=text) == clean


def test_score_takes_windows_as_pasted_and_as_windows_saves_them(run):
    for text in ("\xa0CAGGTAAGT\xa0\n".encode(), "CAGGTAAGT\r\n".encode("utf-16")):
        assert run("score", "--site", "donor", stdin=text).out == "CAGGTAAGT\t11.24\n"


def twobit(records):
    """UCSC's format, with each record's first two bases soft-masked."""
    index, body = b"", b""
    start = 16 + sum(len(name) + 5 for name in records)
    for name, bases in records.items():
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", start + len(body))
        gaps = list(re.finditer("N+", bases))
        numbers = [len(bases), len(gaps), *(gap.start() for gap in gaps)]
        numbers += [*(len(gap[0]) for gap in gaps), 1, 0, 2, 0]
        digits = bases.translate(str.maketrans("TCAGN", "01230")) + "0" * (-len(bases) % 4)
        body += struct.pack(f"<{len(numbers)}I", *numbers)
        body += int(digits, 4).to_bytes(len(digits) // 4)
    return struct.pack("<4I", 0x1A412743, 0, len(records), 0) + index + body


def test_twobit_is_a_genome_and_can_be_scanned(tmp_path):
    records = {"one": GENE, "two": "NNACG"}
    path = tmp_path / "genome.2bit"
    path.write_bytes(twobit(records))
    assert contents(path) == records
    assert decode(Genome(path).fetch("one", 41, 47)) == GENE[41:47]
    assert scan(path, "maxent").equals(scan(records, "maxent"))


def test_twobit_cut_anywhere_is_an_error(tmp_path):
    whole = twobit({"one": GENE, "two": "NNACGTTGCA"})
    for size in range(4, len(whole)):
        (tmp_path / "cut.2bit").write_bytes(whole[:size])
        with pytest.raises(DataError, match="cut short"):
            Genome(tmp_path / "cut.2bit")


def test_biopython_objects():
    def records():
        return SeqIO.parse(io.StringIO(CLEAN.decode()), "fasta")

    seqs = {name: Seq(bases) for name, bases in RECORDS.items()}
    for source in (records(), list(records()), SeqIO.to_dict(records()), seqs):
        assert contents(source) == RECORDS
    assert contents(next(records())) == {"one": RECORDS["one"]}
    for one in (Seq("ACGU"), MutableSeq("ACGT"), SeqRecord(Seq("ACGT"))):
        assert contents(one) == {"sequence": "ACGT"}
    assert scan(SeqRecord(Seq(GENE), "a"), "maxent").equals(scan({"a": GENE}, "maxent"))

    window, score = Seq("CAGGTAAGT"), score_windows("CAGGTAAGT", "donor")
    assert score_windows(window, "donor") == score_windows(SeqRecord(window), "donor") == score
    assert score_windows([window, SeqRecord(window)], "donor").tolist() == [score, score]


@pytest.mark.parametrize("value", [float("nan"), None, Seq(None, 9), SeqRecord(None), "A\n>b\nC"])
def test_what_is_not_one_sequence_is_never_read_as_one(value):
    with pytest.raises(DataError, match=r"^a (is|holds) "):
        contents({"a": value})
