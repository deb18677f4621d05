"""A transcript's coding part, made to mean the same whatever the file's dialect."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.formats.annotation.lines import LARGEST_POSITION, tag_where

START, END = pl.col("start"), pl.col("end")
CDS_START, CDS_END, CDS_LENGTH = pl.col("cds_start"), pl.col("cds_end"), pl.col("cds_length")
CDS = pl.col("cds_start", "cds_end", "cds_length", "cds_phase")


def measure_coding(
    transcripts: pl.DataFrame, owner: NDArray, starts: NDArray, ends: NDArray
) -> pl.DataFrame:
    """Trim each stated CDS to the exons, and add `cds_length`, `start` and `end`.

    The exons are in order, and the `owner` of each is a row of `transcripts`.
    """
    first = np.flatnonzero(np.diff(owner, prepend=-1))
    low = np.maximum(starts, transcripts["cds_start"].fill_null(0).to_numpy()[owner])
    high = np.minimum(ends, transcripts["cds_end"].fill_null(0).to_numpy()[owner])
    outside = low >= high
    high[outside] = low[outside] = 0
    length = np.add.reduceat(high - low, first)
    low[outside] = LARGEST_POSITION
    return transcripts.with_columns(
        start=starts[first],
        end=np.maximum.reduceat(ends, first),
        cds_start=np.minimum.reduceat(low, first),
        cds_end=np.maximum.reduceat(high, first),
        cds_length=length,
    ).with_columns(pl.when(CDS_LENGTH > 0).then(CDS))


def settle_coding(rows: pl.DataFrame, shaded: bool) -> pl.DataFrame:
    """Write -1 where there is no CDS, and the tags as text, with any ends that a CDS lacks.

    `shaded` says that the CDS comes from BED's thick part, which many programs stretch over
    every feature, coding or not.
    """
    phase = pl.col("cds_phase").fill_null(0)
    in_codons = (CDS_LENGTH - phase) % 3 == 0
    at_start, at_end = CDS_START.eq(START), CDS_END.eq(END)
    if shaded:
        # By chance, a third of the lengths would be whole codons.
        whole = at_start & at_end
        meant = in_codons & (in_codons.filter(whole).mean() > 0.9)
        rows = rows.with_columns(pl.when(~whole | meant).then(CDS))
    forward = pl.col("strand") >= 0
    partial = pl.col("tags").list.contains("partial")
    no_leader = pl.when(forward).then(at_start).otherwise(at_end)
    no_trailer = pl.when(forward).then(at_end).otherwise(at_start)
    tags = pl.concat_str(
        pl.col("tags").list.join(","),
        tag_where((phase > 0) | (no_leader & partial), "cds_start_incomplete"),
        tag_where(no_trailer & (partial | ~in_codons), "cds_end_incomplete"),
        separator=",",
        ignore_nulls=True,
    )
    return rows.with_columns(
        CDS_START.fill_null(-1), CDS_END.fill_null(-1), CDS_LENGTH.fill_null(0), phase, tags=tags
    )
