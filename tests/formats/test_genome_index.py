import gzip
import os

import pysam
import pytest

from splicewise.errors import DataError
from splicewise.formats.dna import decode
from splicewise.genome import sequence_index
from splicewise.genome.sequence import Genome

CLEAN = b">one\nACGTACGTAC\nGGT\n>two\nNNACG\n"
RECORDS = {"one": "ACGTACGTACGGT", "two": "NNACG"}


@pytest.fixture
def path(tmp_path, monkeypatch):
    """The place for a genome that counts as large, with an empty cache."""
    monkeypatch.setattr(sequence_index, "SMALLEST", 0)
    monkeypatch.setenv("SPLICEWISE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "genome.fa"


def contents(path):
    genome = Genome(path)
    assert decode(genome.fetch("one", 9, 12)) == decode(genome.fetch("one"))[9:12]
    return {name: decode(genome.fetch(name)) for name in genome.lengths}


def stored(path):
    """The suffixes of the files beside the genome, and of those in the cache."""
    folders = path.parent, path.parents[1] / "cache" / "indexes"
    return [sorted(file.suffix for file in each.glob("*") if file != path) for each in folders]


def bgzip(path):
    with pysam.BGZFile(str(path), "wb") as stream:
        stream.write(CLEAN)


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    ("text", "made"),
    [
        (CLEAN, [".fai"]),
        (CLEAN.replace(b"\n", b"\r\n"), [".fai"]),
        (bgzip, [".fai", ".gzi"]),
        (gzip.compress(CLEAN), [".bases"]),
        (CLEAN.replace(b"ACGTACGTAC\n", b"AC\nGTACGTAC\n"), [".bases"]),
        (CLEAN.replace(b"ACGTACGTAC\n", b"ACGTA CGTAC\n"), [".bases"]),
        (CLEAN.replace(b">one\n", b">one\n;a-comment\n"), [".bases"]),
    ],
    ids=["plain", "crlf", "bgzip", "gzip", "ragged", "spaces", "comment"],
)
def test_a_large_genome_is_read_only_once(path, monkeypatch, capfd, text, made, read_only):
    bgzip(path) if text is bgzip else path.write_bytes(text)
    if read_only:  # Permissions would not stop root.
        monkeypatch.setattr(os, "access", lambda file, mode: file != path.parent)
    assert contents(path) == RECORDS
    assert stored(path) == ([[], made] if read_only or made == [".bases"] else [made, []])
    monkeypatch.setattr("splicewise.formats.fasta._batches", None)
    assert contents(path) == RECORDS
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_replaced_genome_is_noticed_even_with_its_old_date(path, pack):
    for text in (b">one\nTTTT\n", b">one\nGGGGG\n", CLEAN):
        path.write_bytes(pack(text))
        os.utime(path, (0, 0))
        found = contents(path)
    assert found == RECORDS
    assert len(stored(path)[1]) == 1


def test_a_repeated_name_is_refused_and_nothing_is_stored(path):
    path.write_bytes(CLEAN + CLEAN)
    with pytest.raises(DataError, match="two records named 'one'"):
        Genome(path)
    assert stored(path) == [[], []]


def test_a_damaged_copy_is_made_again(path):
    path.write_bytes(gzip.compress(CLEAN))
    Genome(path)
    (copy,) = path.parents[1].glob("cache/indexes/*")
    copy.write_bytes(copy.read_bytes()[:-5])
    assert contents(path) == RECORDS


def test_only_the_latest_copies_are_kept(path):
    abandoned = path.parents[1] / "cache/indexes/.partial-0-old.bases"
    abandoned.parent.mkdir(parents=True)
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    for name in "abcd":
        path.with_name(name).write_bytes(gzip.compress(CLEAN))
        Genome(path.with_name(name))
    assert stored(path)[1] == [".bases"] * sequence_index.KEPT


def test_a_cache_that_cannot_be_written_costs_only_time(path):
    path.write_bytes(gzip.compress(CLEAN))
    (path.parents[1] / "cache").mkdir()
    (path.parents[1] / "cache" / "indexes").touch()
    assert contents(path) == RECORDS
