"""Tables with a transcript on each line and its exons in two lists: UCSC's and SpliceAI's."""

import re

import polars as pl

from splicewise.formats.annotation.lines import (
    number_list,
    one_per_line,
    parse_span,
    parse_strand,
    require,
    split_fields,
    tag_where,
    whole_number,
)

SPAN = ("name", "contig", "strand", "start", "end")
SPLICEAI = (*SPAN, "starts", "ends", "rest")
GENEPRED = (*SPAN, "cds_start", "cds_end", "count", "starts", "ends")
EXTENDED = (*GENEPRED, "score", "name2", "left_status", "right_status", "frames", "rest")

_NUMBER, _LIST = r"\t\d[\d.eE+]*", r"\t\d[\d,. ]*"
_ROW = re.compile(
    rf"(?P<first>[^\t]*\t)?[^\t]+\t[^\t]+\t[-+.](?:{_NUMBER}){{2}}"
    rf"(?P<cds>(?:{_NUMBER}){{3}})?(?:{_LIST}){{2}}(?:\t|$)"
)


def genepred_fields(row: str) -> tuple[str, ...] | None:
    """The names of the columns, if this line is of such a table."""
    if not (match := _ROW.match(row)):
        return None
    if not match["cds"]:
        # Other tables, too, have some numbers after a strand.
        certain = match.end() == len(row) or "," in match[0]
        return SPLICEAI if certain and not match["first"] else None
    # refGene starts with an index for UCSC's browser, and refFlat with the gene.
    first = match["first"] or ""
    return ("bin" if re.fullmatch(r"[\d.]+\t", first) else "symbol",) * bool(first) + EXTENDED


def parse_genepred(lines: pl.DataFrame, source: str, fields: tuple[str, ...]) -> pl.DataFrame:
    rows = split_fields(lines, fields)
    absent = (name for name in ("symbol", *EXTENDED) if name not in fields)
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    require(rows, pl.col("ends").is_not_null(), source, "expected the exons' starts and ends")
    rows = parse_strand(parse_span(rows, source, first=0), source).with_columns(
        *(whole_number(rows, name) for name in ("cds_start", "cds_end", "count")),
        *(number_list(name) for name in ("starts", "ends", "frames")),
    )
    starts, ends, line = pl.col("starts"), pl.col("ends"), pl.col("line")
    count = pl.col("count") if "count" in fields else starts.list.len()
    require(
        rows,
        (starts.list.len() == count) & (ends.list.len() == count),
        source,
        "expected a start and an end for each exon, in two comma-separated lists",
    )
    if "cds_start" in fields:
        stated = pl.col("cds_start") <= pl.col("cds_end")
        require(rows, stated, source, "expected whole numbers for cdsStart and cdsEnd, in order")
    exons = rows.with_columns(**_details()).drop("frames").explode("starts", "ends")
    earliest = pl.when(line == line.shift(1)).then(ends.shift(1)).otherwise("start")
    require(
        exons,
        (earliest <= starts) & (starts < ends) & (ends <= pl.col("end")),
        source,
        "expected exons in rising order that do not overlap and lie between {start} and {end}",
    )
    kept = {name: pl.col(name) for name in ("cds_start", "cds_end", *_details())}
    exons = exons.with_columns(start=starts, end=ends)
    return one_per_line(exons, pl.col("name"), lone=pl.lit(False), **kept)


def _details() -> dict[str, pl.Expr]:
    """What the extended columns say. In knownGene, they hold other things than a score and gene."""
    forward = pl.col("strand") >= 0
    extended = pl.col("score").str.contains(r"^-?[\d.]+$") & (pl.col("name2") != "")
    left, right = (pl.col(f"{side}_status") == "incmpl" for side in ("left", "right"))
    frames = pl.col("frames").list.eval(pl.element().filter(pl.element() >= 0))
    frame = pl.when(forward).then(frames.list.first()).otherwise(frames.list.last())
    coding = pl.col("cds_start") < pl.col("cds_end")
    return {
        "gene_name": pl.coalesce(pl.when(extended).then("name2"), "symbol"),
        "cds_phase": -frame % 3,
        "tags": pl.concat_list(
            tag_where(
                coding & pl.when(forward).then(left).otherwise(right), "cds_start_incomplete"
            ),
            tag_where(coding & pl.when(forward).then(right).otherwise(left), "cds_end_incomplete"),
        ),
    }
