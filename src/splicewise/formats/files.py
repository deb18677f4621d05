"""Opening files: compression, standard streams, and output that is whole or absent."""

import codecs
import io
import lzma
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from isal import isal_zlib
from xopen import xopen

from splicewise.errors import DataError

PathLike = str | os.PathLike[str]
DAMAGED = (EOFError, zlib.error, cast(type[Exception], isal_zlib.error), lzma.LZMAError)
_READ_FAULTS = (OSError, *DAMAGED)
# A bgzip file is a chain of whole gzip files, so only this last, empty one shows that none is lost.
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def display_name(path: PathLike) -> str:
    """How messages refer to an input."""
    return "standard input" if str(path) == "-" else str(path)


class _Reader(io.RawIOBase):
    """Names the file in every fault that arises while reading it, and in no other."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.stream, self.shown = stream, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            return cast(io.BufferedIOBase, self.stream).readinto(buffer)
        except _READ_FAULTS as error:
            raise DataError(f"{self.shown} is damaged or cut short ({error})") from error


def _starts_bgzf(head: bytes) -> bool:
    return (head[:4], head[10:16]) == (BGZF_END[:4], BGZF_END[10:16])


class _BgzfReader(_Reader):
    """Also notices a bgzip file that stops between two blocks."""

    recent, unfinished = b"", True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = super().readinto(buffer)
        self.recent = self.recent[-2 * len(BGZF_END) :] + buffer[:count]
        _, end, following = self.recent.rpartition(BGZF_END)
        if end:  # another file may have been joined on, in either kind of gzip
            self.unfinished = _starts_bgzf(following)
        if not count and self.unfinished:
            raise DataError(f"{self.shown} is damaged or cut short (bgzip's end mark is missing)")
        return count


@contextmanager
def open_input(path: PathLike) -> Iterator[BinaryIO]:
    """Read a plain or compressed file, or `-` for standard input, past any byte-order mark."""
    name = display_name(path)
    try:
        raw = sys.stdin.buffer if str(path) == "-" else open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise DataError(f"cannot read {name}: {error.strerror}") from error
    # Wrapping hides the file's name from xopen, so the content decides, not the suffix.
    source = io.BufferedReader(_Reader(raw, name))
    if _starts_bgzf(source.peek(16)):
        source = io.BufferedReader(_BgzfReader(source, name))
    with raw, xopen(source, "rb", threads=0) as unpacked:
        stream = io.BufferedReader(_Reader(unpacked, name), 1 << 16)
        head = stream.peek(3)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise DataError(f"{name} is saved as UTF-16; save it as UTF-8 or plain text")
        if head.startswith(codecs.BOM_UTF8):
            stream.read(3)
        yield stream


@contextmanager
def open_text(path: PathLike) -> Iterator[TextIO]:
    """`open_input` as UTF-8 text, with every kind of line end read as a newline."""
    with open_input(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding="utf-8")
        except UnicodeDecodeError as error:
            raise DataError(f"{display_name(path)} is not UTF-8 text; save it as UTF-8") from error


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path, with the same suffix, that replaces `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise DataError(f"cannot write {path}: it is a folder")
    if target.exists() and not target.is_file():
        yield target  # /dev/null and named pipes must not be replaced
        return
    target = target.resolve()  # write through a link, not over it
    partial = target.with_name(f".partial-{secrets.token_hex(4)}-{target.name[-100:]}")
    try:
        partial.touch()
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror}") from error
    try:
        if target.exists():
            shutil.copymode(target, partial)
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathLike | None) -> Iterator[BinaryIO]:
    """Write to standard output (`None` or `-`), or atomically to a file, compressed by suffix."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_path(path) as partial, xopen(partial, "wb", threads=0) as stream:
        yield stream
