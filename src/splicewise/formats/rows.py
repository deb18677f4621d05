"""Turns columns into lines of text without a Python loop over the rows.

polars could do this, but with it `splicewise score` takes 25% more CPU time for one window, and
65% more for three million.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight


class Fixed(NamedTuple):
    """Numbers with a fixed count of decimals; `missing` stands for those that are not finite."""

    values: NDArray
    decimals: int
    signed_zero: bool = False  # write -0.00 as printf does
    missing: bytes = b"NA"


class Labels(NamedTuple):
    """`names[code]` for each code."""

    codes: NDArray
    names: Sequence[str | bytes]


class Spans(NamedTuple):
    """`buffer[start:end]` for each row."""

    buffer: bytes | NDArray[np.uint8]
    starts: NDArray
    ends: NDArray


Part = bytes | NDArray | Fixed | Labels | Spans


@tight
def _number_widths(
    values: NDArray, decimals: int, signed_zero: bool, missing: int, widths: NDArray
) -> None:
    scale = 10.0**decimals
    for row in range(values.size):
        size = np.rint(abs(values[row]) * scale)
        if not size < 1e18:
            widths[row] += missing
            continue
        digits, limit = decimals + 1, scale * 10
        while size >= limit:
            digits += 1
            limit *= 10
        widths[row] += digits + (decimals > 0) + (values[row] < 0 and (signed_zero or size > 0))


@tight
def _put_numbers(
    values: NDArray, decimals: int, signed_zero: bool, missing: NDArray, text: NDArray, at: NDArray
) -> None:
    """Like `_put_spans`, this fills each row backwards from `at`, and moves `at`."""
    scale, ten = 10.0**decimals, np.uint64(10)
    for row in range(values.size):
        size = np.rint(abs(values[row]) * scale)
        cursor = at[row]
        if size < 1e18:
            rest, digits = np.uint64(size), 0
            while rest > 0 or digits <= decimals:
                if digits == decimals > 0:
                    cursor -= 1
                    text[cursor] = 46  # .
                cursor -= 1
                text[cursor] = np.uint64(48) + rest % ten
                rest //= ten
                digits += 1
            if values[row] < 0 and (signed_zero or size > 0):
                cursor -= 1
                text[cursor] = 45  # -
        else:
            cursor -= missing.size
            for offset in range(missing.size):
                text[cursor + offset] = missing[offset]
        at[row] = cursor


@tight
def _put_spans(buffer: NDArray, starts: NDArray, ends: NDArray, text: NDArray, at: NDArray) -> None:
    step = int(starts.size > 1)  # a single span serves every row
    for row in range(at.size):
        start = np.uint64(starts[row * step])
        width = ends[row * step] - starts[row * step]
        at[row] -= width
        cursor = np.uint64(at[row])
        for offset in range(np.uint64(width)):
            text[cursor + offset] = buffer[start + offset]


def _read_only(buffer: bytes | NDArray[np.uint8]) -> NDArray[np.uint8]:
    """One array type for all text, so that each kernel compiles once."""
    return np.frombuffer(memoryview(buffer).toreadonly(), np.uint8)  # type: ignore[arg-type]


def _simplify(part: Part) -> Fixed | Spans:
    if isinstance(part, bytes):
        return Spans(part, np.zeros(1, np.int64), np.full(1, len(part), np.int64))
    if isinstance(part, Labels):
        names = [name.encode() if isinstance(name, str) else name for name in part.names]
        edges = np.cumsum([0, *map(len, names)])
        codes = np.asarray(part.codes, np.intp)
        return Spans(b"".join(names), edges[:-1][codes], edges[1:][codes])
    if isinstance(part, Spans):
        return Spans(part.buffer, *(np.ascontiguousarray(edge, np.int64) for edge in part[1:]))
    fixed = part if isinstance(part, Fixed) else Fixed(part, 0)
    return fixed._replace(values=np.ascontiguousarray(fixed.values, np.float64))


def format_rows(parts: Sequence[Part]) -> bytes:
    r"""For each row, its parts joined. Literal bytes repeat in every row; add your own newline.

    >>> format_rows([np.array([7, 12]), b"=", Fixed(np.array([-0.126, np.nan]), 2), b"\n"])
    b'7=-0.13\n12=NA\n'
    """
    simple = [_simplify(part) for part in parts]
    lengths = {
        len(plain.values if isinstance(plain, Fixed) else plain.starts)
        for part, plain in zip(parts, simple, strict=True)
        if not isinstance(part, bytes)
    }
    if len(lengths) != 1:
        raise ValueError(f"columns must have one length, not {sorted(lengths)}")
    widths = np.zeros(lengths.pop(), np.int64)
    for part in simple:
        if isinstance(part, Fixed):
            _number_widths(part.values, part.decimals, part.signed_zero, len(part.missing), widths)
        else:
            widths += part.ends - part.starts
    at = np.cumsum(widths)
    text = np.empty(widths.sum(), np.uint8)
    for part in reversed(simple):
        if isinstance(part, Fixed):
            missing = _read_only(part.missing)
            _put_numbers(part.values, part.decimals, part.signed_zero, missing, text, at)
        else:
            _put_spans(_read_only(part.buffer), part.starts, part.ends, text, at)
    return text.tobytes()


def format_table(columns: Sequence[Part]) -> bytes:
    """Tab-separated lines, without a header."""
    parts = [part for column in columns for part in (column, b"\t")]
    return format_rows([*parts[:-1], b"\n"])
