"""Opening files: compression, standard streams, and output that is whole or absent."""

import codecs
import io
import lzma
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TextIO, cast

from isal import isal_zlib
from xopen import xopen

from splicewise.errors import DataError
from splicewise.formats.bgzf import BGZF_END, BgzfWriter, starts_bgzf

PathLike = str | os.PathLike[str]
DAMAGED = (EOFError, zlib.error, cast(type[Exception], isal_zlib.error), lzma.LZMAError)
_READ_FAULTS = (OSError, *DAMAGED)
BGZF_SUFFIXES = (".gz", ".bgz")
_ALIGNMENTS = {
    "BAM": re.compile(rb"BAM\x01"),
    "CRAM": re.compile(rb"CRAM[\x01-\x04]"),
    "SAM": re.compile(rb"@(HD\tVN|SQ\tSN|PG\tID|RG\tID):"),
}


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


class _BgzfReader(_Reader):
    """Also notices a bgzip file that stops between two blocks."""

    recent, unfinished = b"", True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = super().readinto(buffer)
        self.recent = self.recent[-2 * len(BGZF_END) :] + buffer[:count]
        _, end, following = self.recent.rpartition(BGZF_END)
        if end:  # another file may have been joined on, in either kind of gzip
            self.unfinished = starts_bgzf(following)
        if not count and self.unfinished:
            raise DataError(f"{self.shown} is damaged or cut short (bgzip's end mark is missing)")
        return count


class _FromUtf16(_Reader):
    """Gives UTF-8 for what Windows saves as "Unicode text"."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        super().__init__(stream, name)
        self.text, self.unread = io.TextIOWrapper(stream, "utf-16", newline=""), b""

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            text = self.unread or self.text.read(len(buffer)).encode()
        except UnicodeError as error:
            raise DataError(f"{self.shown} is damaged or cut short ({error})") from error
        block, self.unread = text[: len(buffer)], text[len(buffer) :]
        buffer[: len(block)] = block
        return len(block)


def refuse_alignments(head: bytes, name: str) -> None:
    """Name a file of alignments, by its first bytes, to a reader that expects something else."""
    for kind, start in _ALIGNMENTS.items():
        if start.match(head):
            raise DataError(
                f"{name} is a {kind} file of aligned reads, which does not belong here; "
                "`splicewise check` takes it after the genome, and `samtools fasta` gives its reads"
            )


@contextmanager
def open_input(path: PathLike) -> Iterator[BinaryIO]:
    """Read a plain or compressed file, or `-` for standard input.

    A byte-order mark is dropped, and UTF-16 arrives as UTF-8.
    """
    name = display_name(path)
    try:
        raw = sys.stdin.buffer if str(path) == "-" else open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise DataError(f"cannot read {name}: {error.strerror}") from error
    # Wrapping hides the file's name from xopen, so the content decides, not the suffix.
    source = io.BufferedReader(_Reader(raw, name))
    if starts_bgzf(source.peek(16)):
        source = io.BufferedReader(_BgzfReader(source, name))
    with raw, xopen(source, "rb", threads=0) as unpacked:
        stream = io.BufferedReader(_Reader(unpacked, name), 1 << 16)
        head = stream.peek(8)
        refuse_alignments(head, name)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            stream = io.BufferedReader(_FromUtf16(stream, name), 1 << 16)
        elif head.startswith(codecs.BOM_UTF8):
            stream.read(3)
        yield stream


@contextmanager
def open_text(path: PathLike) -> Iterator[TextIO]:
    r"""`open_input` as text, with every kind of line end read as a newline.

    A byte that is not UTF-8, as in a description saved as Latin-1, becomes an escape like `\xe9`.
    """
    with open_input(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8", errors="backslashreplace")


def plain_spaces(text: bytes) -> bytes:
    """Undo what can't be seen: pasted no-break spaces, and the byte-order marks of joined files."""
    if text.isascii():
        return text
    return text.replace("\N{NO-BREAK SPACE}".encode(), b" ").replace(codecs.BOM_UTF8, b"")


def _descriptor(path: PathLike) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    link = Path(path)
    for _ in range(8):
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """A temporary path, with the same suffix, that replaces `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise DataError(f"cannot write {path}: it is a folder")
    if (descriptor := _descriptor(path)) is not None:
        # Opening it again by name would erase what `>> log` is meant to keep.
        with open(descriptor, "wb", closefd=False) as stream, TemporaryDirectory() as folder:
            yield Path(folder, target.name)
            with Path(folder, target.name).open("rb") as written:
                shutil.copyfileobj(written, stream)
        return
    if target.exists() and not target.is_file():
        yield target  # /dev/null and named pipes must not be replaced
        return
    target = target.resolve()  # write through a link, not over it
    partial = target.with_name(f".partial-{os.urandom(4).hex()}-{target.name[-100:]}")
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
    """Write to standard output (`None` or `-`), or atomically to a file, compressed by suffix.

    `.gz` and `.bgz` mean BGZF. Every write is whole or raises an error.
    """
    if path is None or str(path) == "-":
        sys.stdout.flush()
        # Under PYTHONUNBUFFERED, sys.stdout.buffer would drop the rest of a short write.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
    elif Path(path).suffix.lower() in BGZF_SUFFIXES:
        with atomic_path(path) as partial, partial.open("wb") as stream:
            with io.BufferedWriter(cast(io.RawIOBase, BgzfWriter(stream)), 1 << 20) as text:
                yield text
            stream.write(BGZF_END)
    elif not Path(path).suffix and (descriptor := _descriptor(path)) is not None:
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    else:
        with atomic_path(path) as partial, xopen(partial, "wb", threads=0) as packed:
            yield packed
