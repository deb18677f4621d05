import bz2
import gzip
import lzma
import os

import pysam
import pytest

from splicewise.errors import DataError
from splicewise.formats.files import open_input, open_output, open_text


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


@pytest.mark.parametrize(("encoding", "cause"), [("utf-16", "UTF-16"), ("cp1252", "not UTF-8")])
def test_other_encodings_are_named(tmp_path, encoding, cause):
    (tmp_path / "text").write_text("gène", encoding)
    with pytest.raises(DataError, match=cause), open_text(tmp_path / "text") as stream:
        stream.read()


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
