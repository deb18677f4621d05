"""STAR's SJ.out.tab: an intron on each line, by its first and last base."""

import polars as pl

from splicewise.formats.annotation.lines import one_per_line, parse_span, require, split_fields

STRANDS = {"0": 0, "1": 1, "2": -1}


def parse_star(lines: pl.DataFrame, source: str) -> pl.DataFrame:
    rows = split_fields(lines, ("contig", "start", "end", "strand", "rest"))
    rows = rows.with_columns(pl.col("strand").str.strip_suffix(".0"))
    require(
        rows,
        pl.col("strand").is_in(list(STRANDS)),
        source,
        "the strand is {strand!r}; SJ.out.tab has 0, 1 or 2 in column 4",
    )
    rows = parse_span(rows, source, first=1).with_columns(
        pl.col("strand").replace_strict(STRANDS, return_dtype=pl.Int8)
    )
    return one_per_line(rows, pl.format("line{}", "line"), lone=pl.lit(False))
