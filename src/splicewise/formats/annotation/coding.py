"""A transcript's coding part, made to mean the same whatever the file's dialect."""

import polars as pl

from splicewise.formats.annotation.lines import tag_where

START, END = pl.col("start"), pl.col("end")
CDS_START, CDS_END, CDS_LENGTH = pl.col("cds_start"), pl.col("cds_end"), pl.col("cds_length")


def settle_coding(transcripts: pl.DataFrame, exons: pl.DataFrame, shaded: bool) -> pl.DataFrame:
    """Trim each stated CDS to its exons, add `cds_length`, and tag the ends that are missing.

    The `transcript` of an exon is its row in `transcripts`. `shaded` says that the CDS comes
    from BED's thick part, which many programs stretch over every feature, coding or not.
    """
    number = pl.col("transcript")
    stated = transcripts.select("cds_start", "cds_end")[exons["transcript"]]
    low, high = pl.max_horizontal(START, CDS_START), pl.min_horizontal(END, CDS_END)
    coding = (
        exons.hstack(stated)
        .filter(CDS_START.is_not_null() & (low < high))
        .group_by(number)
        .agg(cds_start=low.min(), cds_end=high.max(), cds_length=(high - low).sum())
    )
    spans = exons.group_by(number).agg(START.min(), END.max())
    rows = (
        transcripts.drop("cds_start", "cds_end")
        .with_columns(transcript=pl.int_range(pl.len()))
        .join(spans.join(coding, on=number, how="left"), on=number, maintain_order="left")
    )
    phase = pl.col("cds_phase").fill_null(0)
    in_codons = (CDS_LENGTH - phase) % 3 == 0
    at_start, at_end = CDS_START.eq(START), CDS_END.eq(END)
    if shaded:
        # By chance, a third of the lengths would be whole codons.
        whole = at_start & at_end
        meant = in_codons & (in_codons.filter(whole).mean() > 0.9)
        rows = rows.with_columns(pl.when(~whole | meant).then(pl.col("^cds_.*$")))
    forward = pl.col("strand") >= 0
    partial = pl.col("tags").list.contains("partial")
    no_leader = pl.when(forward).then(at_start).otherwise(at_end)
    no_trailer = pl.when(forward).then(at_end).otherwise(at_start)
    tags = pl.concat_list(
        "tags",
        tag_where((phase > 0) | (no_leader & partial), "cds_start_incomplete"),
        tag_where(no_trailer & (partial | ~in_codons), "cds_end_incomplete"),
    )
    return rows.with_columns(
        CDS_START.fill_null(-1), CDS_END.fill_null(-1), CDS_LENGTH.fill_null(0), phase, tags=tags
    )
