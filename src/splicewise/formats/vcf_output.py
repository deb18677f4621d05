"""Writes a VCF again with more INFO fields and nothing else changed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, atomic_path, open_output
from splicewise.formats.rows import Labels, Part, Spans, format_rows
from splicewise.formats.vcf import INFO, Records


class InfoField(NamedTuple):
    key: str
    number: str
    type: str
    description: str


def escape(value: str) -> str:
    """Percent-encode what has a meaning inside an INFO value.

    >>> escape("a b;c|d")
    'a%20b%3Bc%7Cd'
    """
    return re.sub(r"[\x00- %:;=,|]", lambda match: f"%{ord(match[0]):02X}", value)


def join_by_record(key: str, parts: Sequence[Part], record: NDArray) -> Spans:
    """`;key=row,row` for each record. Each record has one or more rows, and they are in order."""
    first = np.diff(record, prepend=-1) != 0
    text = format_rows([Labels(first, [",", f"\n;{key}="]), *parts])
    breaks = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    return Spans(text, breaks + 1, np.append(breaks[1:], len(text)))


class InfoWriter:
    """Adds fields to a VCF's records. Those of an earlier run are replaced, not repeated."""

    def __init__(self, header: Sequence[bytes], fields: Sequence[InfoField]) -> None:
        keys = "|".join(re.escape(field.key) for field in fields).encode()
        kept = [line for line in header if not re.match(rb"##INFO=<ID=(%b)[,>]" % keys, line)]
        self._stale = re.compile(rb";(?:%b)=[^;\n]*" % keys) if len(kept) < len(header) else None
        version = [] if kept[0].startswith(b"##fileformat=") else [b"##fileformat=VCFv4.2"]
        added = [
            '##INFO=<ID={},Number={},Type={},Description="{}">'.format(*field).encode()
            for field in fields
        ]
        self.header = b"\n".join([*version, *kept[:-1], *added, kept[-1], b""])

    def format(self, records: Records, values: Sequence[Spans]) -> bytes:
        """The records with `values`, which come from `join_by_record`, at the end of INFO."""
        text, edges = records.text, records.edges
        old = records.column(INFO)
        end = old.ends.copy()
        end -= (end > old.starts) & (text[end - 1] == ord(";"))
        empty = (end == old.starts) | ((end == old.starts + 1) & (text[old.starts] == ord(".")))
        kept = Spans(text, old.starts, np.where(empty, old.starts, end))
        info = format_rows([Labels(empty, [";", ""]), kept, b"\n"])
        if self._stale:
            info = self._stale.sub(b"", info)
        info = format_rows([_lines(info), *values, b"\n"])
        entries = _lines(info)
        return format_rows(
            [
                Spans(text, edges[:, 0], old.starts),
                entries._replace(starts=entries.starts + 1),  # past the leading semicolon
                Spans(text, old.ends, edges[:, -1] + 1),
            ]
        )


def _lines(text: bytes) -> Spans:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    return Spans(text, np.append(0, ends[:-1] + 1), ends)


@contextmanager
def open_vcf_output(path: PathLike | None) -> Iterator[BinaryIO]:
    """Like `open_output`, but `.gz` and `.bgz` mean BGZF, which tabix and bcftools can index."""
    if path is None or not str(path).endswith((".gz", ".bgz")):
        with open_output(path) as stream:
            yield stream
        return
    from pysam.libcbgzf import BGZFile

    try:
        with atomic_path(path) as partial, BGZFile(str(partial), "wb") as compressed:  # type: ignore[call-arg]
            yield compressed  # type: ignore[misc]
    except OSError as error:  # htslib does not pass the cause on
        raise DataError(f"cannot write {path}: {error.strerror or 'is the disk full?'}") from error
