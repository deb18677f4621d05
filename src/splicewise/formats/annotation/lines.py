"""Numbered lines of a text file, in blocks, and the checks that all parsers share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from os import PathLike
from pathlib import Path
from typing import TextIO

import polars as pl

from splicewise.errors import DataError
from splicewise.formats.files import display_name, open_input

Source = str | PathLike[str] | bytes | TextIO
"""A path (`-` is standard input), a file's content, or open text such as an `io.StringIO`."""

BLOCK_SIZE = 1 << 23
LARGEST_POSITION = 1 << 36  # far beyond the longest known chromosome
TEXT = pl.col("text")


@dataclass(frozen=True)
class Copy:
    """A path that stands in for a pipe, and goes by the pipe's name in messages."""

    path: Path
    name: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


def source_name(source: Source) -> str:
    if isinstance(source, str | PathLike):
        return display_name(source)
    return getattr(source, "name", "the features")


@contextmanager
def _open(source: Source) -> Iterator[TextIO]:
    if isinstance(source, str | PathLike | bytes):
        with BytesIO(source) if isinstance(source, bytes) else open_input(source) as stream:
            yield TextIOWrapper(stream, "utf-8-sig", errors="backslashreplace")
    else:
        yield source


def read_blocks(source: Source) -> Iterator[pl.DataFrame]:
    """Yield frames of `line` (from 1) and `text`, which together hold every line."""
    with _open(source) as stream:
        line = 1
        while block := stream.read(BLOCK_SIZE) + stream.readline():
            texts = pl.Series("text", [block.removesuffix("\n")]).str.split("\n").explode()
            yield texts.to_frame().with_row_index("line", line)
            line += len(texts)


def data_lines(block: pl.DataFrame) -> pl.DataFrame:
    """Drop blank lines, comments and genome-browser settings."""
    trimmed = block.with_columns(TEXT.str.strip_chars(" \t\r\ufeff"))
    return trimmed.filter(~TEXT.str.contains(r'^(?:$|"?#|"?track\s+\w+=|track$|browser +[a-z])'))


def split_fields(lines: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Split lines at tabs, or at spaces if they have no tab. The last field takes the rest."""
    tabbed = TEXT.str.contains("\t", literal=True)
    if not lines.select(tabbed.all()).item():
        spaced = TEXT.str.replace_all(" +", "\t")
        lines = lines.with_columns(pl.when(tabbed).then(TEXT).otherwise(spaced))
    parts = TEXT.str.splitn("\t", len(names)).struct.rename_fields(list(names))
    rows = lines.select("line", parts).unnest("text")
    if lines.select((TEXT.str.starts_with('"') | TEXT.str.contains(r'\t[" ]| \t')).any()).item():
        # Spreadsheets quote a field that holds a comma or a quote, and editors pad fields.
        field = pl.col(*names).str.strip_chars(" ")
        unquoted = field.str.replace(r'^"(.*)"$', "$1").str.replace_all('""', '"', literal=True)
        rows = rows.with_columns(unquoted)
    return rows


def require(rows: pl.DataFrame, condition: pl.Expr, source: str, problem: str) -> None:
    """Refuse the first row that fails `condition`; `problem` may name its fields in braces."""
    failed = rows.filter(~condition.fill_null(False))
    if len(failed):
        row = failed.row(0, named=True)
        shown = {name: "" if value is None else str(value)[:60] for name, value in row.items()}
        raise DataError(f"{source}, line {row['line']}: {problem.format_map(shown)}")


def whole_number(rows: pl.DataFrame, name: str) -> pl.Expr:
    """A column of text as integers, with null where a cell is not exactly one."""
    text = pl.col(name)
    number = text.cast(pl.Int64, strict=False)
    if not rows.select(number.has_nulls()).item():
        return number
    # pandas writes 5.0, and R writes 1e+05 where that is shorter than the digits. A longer
    # exponent form may have lost the digits that it does not show, and 1.000 may mean a thousand.
    value = text.cast(pl.Float64, strict=False)
    short = text.str.contains(r"e\+") & (text.str.len_chars() <= value.log10())
    decimals = text.str.extract(r"^\d\.(\d+)[eE]\+").str.len_chars()
    full = (decimals + 1 > value.log10()) & (value % 1 == 0)
    exact = short | full | text.str.contains(r"^\d+\.00?$")
    return number.fill_null(pl.when(exact).then(value).cast(pl.Int64, strict=False))


def number_list(name: str) -> pl.Expr:
    """A column of comma-separated text as lists of integers, with null for any other item."""
    items = pl.col(name).str.replace_all(r" |,$|\.0$", "").str.split(",")
    return items.cast(pl.List(pl.Int64), strict=False)


def parse_span(rows: pl.DataFrame, source: str, first: int, shortest: int = 1) -> pl.DataFrame:
    """Turn `start` and `end` into junctions; the format numbers its first base `first`."""
    for name in ("start", "end"):
        number = whole_number(rows, name)
        require(
            rows,
            number.is_between(first, LARGEST_POSITION),
            source,
            f"the {name} is {{{name}!r}}; expected a whole number, counted from {first}",
        )
        rows = rows.with_columns(number.alias(name))
    start = pl.col("start") - first
    require(
        rows,
        start + shortest <= pl.col("end"),
        source,
        "{start} to {end} holds no base; expected the lower position first, on either strand",
    )
    return rows.with_columns(start)


def parse_strand(rows: pl.DataFrame, source: str) -> pl.DataFrame:
    codes = {"+": 1, "-": -1, ".": 0, "?": 0}
    strand = pl.col("strand").fill_null(".")
    require(rows, strand.is_in(list(codes)), source, "the strand is {strand!r}; expected +, - or .")
    return rows.with_columns(strand.replace_strict(codes, return_dtype=pl.Int8))


def tag_where(condition: pl.Expr, tag: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(tag))


def one_per_line(rows: pl.DataFrame, name: pl.Expr, lone: pl.Expr, **more: pl.Expr) -> pl.DataFrame:
    """The columns that `assemble` takes, for formats in which each line is a whole feature."""
    return rows.select(
        "contig", "start", "end", "strand", "line", key="line", name=name, lone=lone, **more
    )
