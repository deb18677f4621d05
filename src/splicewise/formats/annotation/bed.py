"""BED: a row with blocks is a transcript, and any other row is one exon."""

import re

import polars as pl

from splicewise.formats.annotation.lines import (
    number_list,
    one_per_line,
    parse_span,
    parse_strand,
    require,
    split_fields,
    whole_number,
)

FIELDS = (
    *("contig", "start", "end", "name", "score", "strand", "thick_start", "thick_end"),
    *("colour", "count", "sizes", "offsets", "rest"),
)
# Columns 10 to 12. Whatever has become of the count, two lists show that the row has blocks.
_LISTS = r'[^\t]*\t"?\d+, ?\d[^\t]*\t"?0,'
BLOCKS = re.compile(rf"([^\t]*\t){{9}}({_LISTS}|\d+(\.0+)?\t\d[\d, ]*(\.0)?\t\d)")


def parse_bed(lines: pl.DataFrame, source: str, blocked: bool) -> pl.DataFrame:
    """Parse one block of lines; `blocked` says that the file has BED12's block columns."""
    rows = split_fields(lines, FIELDS if blocked else (*FIELDS[:6], "rest"))
    require(rows, pl.col("end").is_not_null(), source, "expected at least a contig, start and end")
    require(
        rows,
        pl.col("strand").is_not_null()
        | ~(pl.col("name").is_in(["+", "-"]) | pl.col("score").is_in(["+", "-"])).fill_null(False),
        source,
        "the strand is in column 4 or 5; BED has a name, a score and then the strand",
    )
    rows = parse_strand(parse_span(rows, source, first=0, shortest=0), source)
    if blocked:
        rows = _expand_blocks(rows, source)
    else:
        require(
            rows,
            ~pl.col("rest").fill_null("").str.contains(rf"^(?:[^\t]*\t){{3}}{_LISTS}"),
            source,
            "this row has BED12 blocks and the first row has none; give every row the same columns",
        )
    named = ~pl.col("name").is_in(["", "."])
    name = pl.when(named).then("name").otherwise(pl.format("line{}", "line"))
    coding = {"cds_start": pl.col("thick_start"), "cds_end": pl.col("thick_end")} if blocked else {}
    return one_per_line(rows, name, lone=pl.lit(not blocked), **coding)


def _expand_blocks(rows: pl.DataFrame, source: str) -> pl.DataFrame:
    require(
        rows,
        pl.col("offsets").is_not_null(),
        source,
        "this row lacks the BED12 blocks that the first row has; give every row the same columns",
    )
    rows = rows.with_columns(
        *(number_list(name) for name in ("sizes", "offsets")),
        *(whole_number(rows, name) for name in ("thick_start", "thick_end")),
    )
    count = whole_number(rows, "count")
    require(
        rows,
        (pl.col("sizes").list.len() == count) & (pl.col("offsets").list.len() == count),
        source,
        "blockCount is {count!r}; expected as many blockSizes and as many blockStarts",
    )
    blocks = rows.explode("sizes", "offsets")
    line, offset, size = pl.col("line"), pl.col("offsets"), pl.col("sizes")
    start = pl.col("start") + offset
    first, last = line.ne_missing(line.shift(1)), line.ne_missing(line.shift(-1))
    require(
        blocks,
        ((size > 0) | (pl.col("start") == pl.col("end")))
        & pl.when(first).then(offset == 0).otherwise(offset >= (offset + size).shift(1))
        & (~last | (start + size == pl.col("end"))),
        source,
        "expected blocks in rising order that do not overlap and run from {start} to {end}, "
        "with blockStarts counted from the row's start",
    )
    return blocks.with_columns(start=start, end=start + size)
