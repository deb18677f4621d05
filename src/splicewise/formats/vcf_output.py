"""Writes a VCF again with more INFO fields and nothing else changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.formats.rows import Labels, Spans, format_rows
from splicewise.formats.vcf import INFO, Records

_ESCAPES = {letter: f"%{ord(letter):02X}" for letter in [*map(chr, range(33)), *"%:;=,|"]}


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
    return value.translate(str.maketrans(_ESCAPES))


def escaped(values: pl.Expr) -> pl.Expr:
    """`escape` for a column."""
    return values.str.replace_many(list(_ESCAPES), list(_ESCAPES.values()))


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

    def format(self, records: Records, rows: NDArray, added: pl.Series) -> bytes:
        """Those rows of the records, each with its text (`;KEY=value`...) at the end of INFO."""
        text, edges = records.text, records.edges[rows]
        old = records.column(INFO, rows)
        end = old.ends.copy()
        end -= (end > old.starts) & (text[end - 1] == ord(";"))
        empty = (end == old.starts) | ((end == old.starts + 1) & (text[old.starts] == ord(".")))
        kept = Spans(text, old.starts, np.where(empty, old.starts, end))
        info = format_rows([Labels(empty, [";", ""]), kept, b"\n"])
        if self._stale:
            info = self._stale.sub(b"", info)
        info = format_rows([_lines(info), _lines((added + "\n").str.join().item().encode()), b"\n"])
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
