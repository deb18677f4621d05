"""Turns a BCF stream into VCF text, through htslib."""

import io
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

import pysam

from splicewise.errors import DataError


class _Text(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.blocks, self.unread = blocks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self.unread = self.unread or memoryview(next(self.blocks, b""))
        size = min(len(buffer), len(self.unread))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        return size


def _blocks(stream: BinaryIO, name: str) -> Iterator[bytes]:
    # htslib reads only from a file descriptor, and `stream` may be decompressed standard input.
    read_end, write_end = os.pipe()

    def feed() -> None:
        with suppress(BrokenPipeError), open(write_end, "wb") as pipe:
            shutil.copyfileobj(stream, pipe)

    with ThreadPoolExecutor(1) as pool, open(read_end, "rb") as pipe:
        feeding = pool.submit(feed)
        verbosity = pysam.set_verbosity(0)
        try:
            with pysam.VariantFile(pipe) as variants:  # type: ignore[arg-type]
                yield str(variants.header).encode()
                while block := "".join(map(str, islice(variants, 64))):
                    yield block.encode()
        except (OSError, ValueError, NotImplementedError) as error:
            raise DataError(f"{name} is a damaged BCF file, or is cut short ({error})") from error
        finally:
            pysam.set_verbosity(verbosity)
        feeding.result()


@contextmanager
def bcf_as_text(stream: BinaryIO, name: str) -> Iterator[BinaryIO]:
    """`stream` holds BCF that is already decompressed."""
    blocks = _blocks(stream, name)
    try:
        yield io.BufferedReader(_Text(blocks))
    finally:
        blocks.close()  # type: ignore[attr-defined]
