import gzip
import os
from functools import partial
from unittest.mock import patch

import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
    newline=st.sampled_from(["\n", "\r\n", "\r", " \n", "\n\n", "\n;note\n"]),
    description=st.sampled_from(["", " a > b", "\tEFG"]),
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
        (b"@read\nACGT\n+\nII>I\n", "line 1: this looks like FASTQ"),
        (b">p\r\nACG\r\nMKLV\r\n", "line 3: found 'L', so this looks like protein"),
        (b">a\nAC-GT\n", "line 2: found the alignment gap"),
        (b">a\nACGT>b\nAC\n", "line 2: a header starts in the middle"),
        (b">a\nAC\n> \nAC\n", "line 3: the header has no name"),
        pytest.param(b">" + b"ACGT" * 251, "line 1: the name .* is over 1000", id="long name"),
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
    monkeypatch.setattr("splicewise.genome.sequence.IN_MEMORY", 4)
    assert parsed(CLEAN, 8) == RECORDS


def test_sequences_in_memory():
    assert contents(RECORDS) == RECORDS
    assert contents(b"\xef\xbb\xbfacgu\r\nAC") == {"sequence": "ACGTAC"}
