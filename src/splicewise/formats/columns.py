"""One set of named columns, written as text or returned as a DataFrame."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.rows import Fixed, Labels, format_rows
from splicewise.formats.spreadsheets import defuse_formula

if TYPE_CHECKING:
    import pandas as pd

Column = NDArray | Fixed | Labels
Columns = Mapping[str, Column]
BLOCK = 1 << 13  # rows; their text stays in the processor's cache


def take(column: Column, rows: slice | NDArray) -> Column:
    """Some rows of a column."""
    if isinstance(column, Fixed):
        return column._replace(values=column.values[rows])
    if not isinstance(column, Labels):
        return column[rows]
    codes = column.codes[rows]
    # Formatting encodes every name that it is given, so leave out those that are far off.
    low, high = (codes.min(), codes.max()) if len(codes) else (0, 0)
    return Labels(codes - low, column.names[low : high + 1])


def write_rows(stream: BinaryIO, parts: Sequence[Column | bytes]) -> None:
    """`format_rows`, a block at a time."""
    first = next(part for part in parts if not isinstance(part, bytes))
    for start in range(0, len(first[0] if isinstance(first, tuple) else first), BLOCK):
        rows = slice(start, start + BLOCK)
        stream.write(format_rows([p if isinstance(p, bytes) else take(p, rows) for p in parts]))


def tabbed(columns: Sequence[Column | bytes]) -> list[Column | bytes]:
    return [part for column in columns for part in (b"\t", column)][1:]


def write_table(stream: BinaryIO, columns: Columns) -> None:
    """Tab-separated text with a header, in which no label can pass for a spreadsheet formula."""
    safe = [
        Labels(each.codes, [defuse_formula(cast(str, name)) for name in each.names])
        if isinstance(each, Labels)
        else each
        for each in columns.values()
    ]
    stream.write("\t".join(columns).encode() + b"\n")
    write_rows(stream, [*tabbed(safe), b"\n"])


def to_frame(columns: Columns) -> "pd.DataFrame":
    """Labels become text, and numbers keep their full precision."""
    import pandas as pd

    def convert(column: Column) -> object:
        if isinstance(column, Labels):
            return pd.Series(column.names, dtype="str").array.take(
                np.asarray(column.codes, np.intp)
            )
        if isinstance(column, Fixed):
            return column.values if column.decimals else pd.array(column.values, "Int64")
        return column

    return pd.DataFrame({name: convert(column) for name, column in columns.items()})
