"""MZEF's output: a few title lines, then an internal exon on each line."""

import polars as pl

from splicewise.formats.annotation.lines import TEXT, one_per_line, parse_span, require

ROW = r"^(?<left>\d+)\s*[-\u2013]\s*(?<right>\d+)\s+[01]?\.\d"
TITLE = r"(?i)MZEF|^Coordinates\s+P\b|File_?Name|Sequence_?length"
UNNAMED = ""
"""MZEF reads one sequence and does not name it."""


def parse_mzef(lines: pl.DataFrame, source: str) -> pl.DataFrame:
    rows = lines.filter(~TEXT.str.contains(TITLE))
    require(
        rows,
        TEXT.str.contains(ROW),
        source,
        "found {text!r}; expected MZEF's 'start - end' and a probability",
    )
    rows = rows.with_columns(ends=TEXT.str.extract_groups(ROW)).unnest("ends")
    falling = pl.col("left").cast(pl.Float64) > pl.col("right").cast(pl.Float64)
    rows = rows.with_columns(
        contig=pl.lit(UNNAMED),
        start=pl.when(falling).then("right").otherwise("left"),
        end=pl.when(falling).then("left").otherwise("right"),
        # The output does not say which strand was searched; the exon's AG and GT do.
        strand=pl.when(falling).then(-1).otherwise(0).cast(pl.Int8),
    )
    name = pl.format("{}-{}", "left", "right")
    return one_per_line(parse_span(rows, source, first=1), name, lone=pl.lit(True))
