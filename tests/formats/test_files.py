import bz2
import gzip
import lzma
import os
import resource
import subprocess
import sys

import pysam
import pytest

from splicewise.errors import DataError
from splicewise.formats.files import atomic_path, open_input, open_output, open_text


def read(path):
    with open_input(path) as stream:
        return stream.read()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("name", ["data.txt", "data.gz"])
def test_content_decides_the_compression_and_the_mark_is_dropped(tmp_path, pack, name):
    (tmp_path / name).write_bytes(pack(b"\xef\xbb\xbfACGT\n"))
    assert read(tmp_path / name) == b"ACGT\n"


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_cut_file_is_an_error_that_names_it(tmp_path, pack):
    (tmp_path / "cut").write_bytes(pack(os.urandom(200_000))[:-20])
    with pytest.raises(DataError, match="cut is damaged or cut short"):
        read(tmp_path / "cut")


@pytest.mark.parametrize(
    ("encoding", "text"), [("utf-8-sig", "gène\n"), ("utf-16", "gène\n"), ("cp1252", "g\\xe8ne\n")]
)
def test_text_as_windows_saves_it(tmp_path, encoding, text):
    (tmp_path / "text").write_text("gène\r\n" * 50_000, encoding)
    with open_text(tmp_path / "text") as stream:
        assert stream.read() == text * 50_000


def test_a_failure_leaves_the_old_output_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyError), open_output(tmp_path / "out") as stream:
        stream.write(b"new")
        raise KeyError
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_output_keeps_links_and_private_modes(tmp_path):
    (tmp_path / "real.gz").touch(0o600)
    (tmp_path / "link.gz").symlink_to("real.gz")
    with open_output(tmp_path / "link.gz") as stream:
        stream.write(b"new")
    assert gzip.decompress((tmp_path / "real.gz").read_bytes()) == b"new"
    assert (tmp_path / "real.gz").stat().st_mode & 0o777 == 0o600


def test_bgzip_cut_between_blocks_is_an_error(tmp_path):
    text = os.urandom(100_000)
    with pysam.BGZFile(str(tmp_path / "whole"), "wb") as stream:
        stream.write(text)
    assert read(tmp_path / "whole") == text
    packed = (tmp_path / "whole").read_bytes()
    first_block = int.from_bytes(packed[16:18], "little") + 1
    for cut in (packed[:first_block], packed + packed[:first_block]):
        (tmp_path / "cut").write_bytes(cut)
        with pytest.raises(DataError, match="cut is damaged or cut short"):
            read(tmp_path / "cut")
    (tmp_path / "joined").write_bytes(packed + gzip.compress(text))
    assert read(tmp_path / "joined") == text + text


@pytest.mark.parametrize("size", [0, 61_440, 300_000])
def test_gz_output_is_bgzf_even_if_it_cannot_be_compressed(tmp_path, size):
    text = os.urandom(size)
    with open_output(tmp_path / "out.gz") as stream:
        stream.write(text)
    with pysam.BGZFile(str(tmp_path / "out.gz"), "rb") as stream:
        assert stream.read() == text == read(tmp_path / "out.gz")


def score(*options, **more):
    command = [sys.executable, "-m", "splicewise", "score", "--site", "donor", *options]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, **more)


@pytest.mark.parametrize("windows", [100, 10_000])
def test_a_short_write_is_an_error_when_python_is_unbuffered(tmp_path, windows):
    with open(tmp_path / "out", "wb") as out:
        done = score(
            input=b"CAGGTAAGT\n" * windows,
            stdout=out,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
        )
    assert (done.returncode, done.stderr) == (1, b"splicewise: error: File too large\n")


def test_dev_stdout_adds_to_a_log(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "ab") as log:
        score("-o", "/dev/stdout", input=b"CAGGTNAGT\n", stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "earlier\nCAGGTNAGT\tNA\n"


def test_every_name_for_an_open_file_writes_at_its_position(tmp_path):
    with open(tmp_path / "log", "wb", buffering=0) as log:
        log.write(b"1")
        (tmp_path / "link.tsv").symlink_to(f"/dev/fd/{log.fileno()}")
        with open_output(tmp_path / "link.tsv") as stream:
            stream.write(b"2")
        with atomic_path(f"/dev/fd/{log.fileno()}") as partial:
            partial.write_bytes(b"3")
        log.write(b"4")
    assert (tmp_path / "log").read_bytes() == b"1234"


@pytest.mark.parametrize(
    "arguments",
    [
        "scan BAM",
        "scan FASTA --model BAM",
        "score --site donor BAM",
        "exons BAM",
        "check BAM BED",
        "factors BAM",
    ],
)
def test_a_bam_is_named_wherever_it_does_not_belong(run, tmp_path, arguments):
    (tmp_path / "FASTA").write_text(">one\nACGT\n")
    (tmp_path / "BED").write_text("one\t1\t3\texon\t0\t+\n")
    header = {"SQ": [{"SN": "one", "LN": 4}]}
    pysam.AlignmentFile(str(tmp_path / "BAM"), "wb", header=header).close()
    done = run(*(tmp_path / word if word.isupper() else word for word in arguments.split()))
    assert done.status == 1
    assert "BAM is a BAM file" in done.err
