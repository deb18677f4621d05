"""An edit's HGVS name on a transcript, and its place in words."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.formats.dna import LETTERS, N
from splicewise.genome.transcripts import Transcripts
from splicewise.variants.edits import Edits
from splicewise.variants.haplotypes import offsets_of
from splicewise.variants.layout import count_before, lay_out

LONGEST_SPELT = 100  # more new bases than this are written as N[count]


@tight
def point(cuts: NDArray, offset: int) -> tuple[int, int, int, int]:
    """For the base after an offset: the index in the RNA of the nearest exon's base, its distance
    from that base, the number of cuts before it, and its place in its exon or intron, from 1.
    """
    before = count_before(cuts, offset + 1)
    region = min(max(before, 1), len(cuts) - 1)  # the numbers run on past the ends
    index = 0
    for exon in range(region // 2):
        index += cuts[2 * exon + 1] - cuts[2 * exon]
    into = offset - cuts[region - 1] + 1
    if region % 2:
        return index + into - 1, 0, before, into
    if into <= cuts[region] - offset:
        return index - 1, into, before, into
    return index, offset - cuts[region], before, into


@tight
def _points(first: NDArray, cuts: NDArray, offsets: NDArray, found: NDArray) -> None:
    for row in range(len(first) - 1):
        own = cuts[first[row] : first[row + 1]]
        for column in range(len(offsets)):
            index, distance, before, into = point(own, offsets[column, row])
            found[column, 0, row], found[column, 1, row] = index, distance
            found[column, 2, row], found[column, 3, row] = before, into


def describe(transcripts: Transcripts, chosen: NDArray, edits: Edits) -> pl.DataFrame:
    """The columns `hgvs` and `location`, for an edit on each of the chosen transcripts."""
    layout = lay_out(transcripts, chosen, np.arange(len(chosen)), edits)
    strand = np.where(transcripts.strand[chosen] < 0, -1, 1)
    removed, added, slack = edits.end - edits.start, edits.inserted_length, edits.slack
    copy = (removed == 0) & (slack >= added)
    # HGVS puts an edit at the 3' end of its repeat, and names an insertion by its neighbours.
    low = np.select([copy, removed == 0], [slack - added, slack - 1], slack)
    high = np.select([copy, removed == 0], [slack - 1, slack], slack + removed - 1)
    coding = transcripts.cds_start[chosen] >= 0
    bounds = [
        offsets_of(edits, strand, at[chosen]) for at in (transcripts.cds_start, transcripts.cds_end)
    ]
    start = np.where(coding, np.minimum(*bounds), layout.cuts[layout.first[:-1]])
    end = np.where(coding, np.maximum(*bounds), layout.cuts[layout.first[1:] - 1])
    found = np.empty((4, 4, len(chosen)), np.int64)
    _points(layout.first, layout.cuts, np.stack([low, high, start, end - 1]), found)

    parts = ("index", "distance", "before", "into")
    columns = {f"{name}{side}": found[side, at] for side in (0, 1) for at, name in enumerate(parts)}
    columns |= {"start": found[2, 0], "end": found[3, 0] + 1, "cuts": np.diff(layout.first)}
    columns |= {"removed": removed, "added": added, "copy": copy, "single": low == high}
    old = edits.reference[np.minimum(edits.start + edits.shift, len(edits.reference) - 1)]
    table = pl.DataFrame(columns).with_columns(
        system=pl.Series(["n.", "c."]).gather(coding.astype(int)),
        old=pl.Series(list("ACGTN")).gather(np.where((strand < 0) & (old < N), old ^ 3, old)),
        new=_new_bases(edits, strand),
        lone=transcripts.lone[chosen],
        # Without a strand, or if the RNA has indels that the genome lacks, numbers would mislead.
        named=(transcripts.strand[chosen] != 0) & ~transcripts.tagged("differs_by_indels")[chosen],
        stranded=transcripts.strand[chosen] != 0,
    )
    return table.lazy().select(hgvs=_HGVS, location=_LOCATION).collect()


def _new_bases(edits: Edits, strand: NDArray) -> pl.Series:
    """On each transcript's strand, as they read at the 3' end of the repeat."""
    added = edits.inserted_length
    sizes = np.where(added > LONGEST_SPELT, 0, added) + 1
    row = np.repeat(np.arange(len(sizes)), sizes)
    step = np.arange(len(row)) - (sizes.cumsum() - sizes)[row]
    step = np.where(strand[row] > 0, step + edits.slack[row], -1 - step) % added.clip(1)[row]
    bases = np.append(edits.inserted, N)[edits.inserted_at[row] + step]
    letters = LETTERS[np.where((strand[row] < 0) & (bases < N), bases ^ 3, bases)]
    letters[sizes.cumsum() - 1] = ord(" ")
    return pl.Series([letters.tobytes().decode()]).str.split(" ").explode().head(len(sizes))


def _signed(number: pl.Expr) -> pl.Expr:
    return pl.when(number > 0).then(pl.format("+{}", number)).otherwise(number.cast(pl.String))


def _number(side: int) -> pl.Expr:
    index, distance = pl.col(f"index{side}"), pl.col(f"distance{side}")
    start, end = pl.col("start"), pl.col("end")
    base = (
        pl.when(index >= end)
        .then(pl.format("*{}", index - end + 1))
        .otherwise((index - start + (index >= start)).cast(pl.String))
    )
    return base + pl.when(distance == 0).then(pl.lit("")).otherwise(_signed(distance))


def _region(side: int) -> pl.Expr:
    before, lone = pl.col(f"before{side}"), pl.col("lone")
    return (
        pl.when(lone)
        .then(pl.when(before % 2 == 1).then(pl.lit("exon")).otherwise(pl.lit("intron")))
        .when(before == 0)
        .then(pl.lit("upstream"))
        .when(before == pl.col("cuts"))
        .then(pl.lit("downstream"))
        .when(before % 2 == 1)
        .then(pl.format("exon {}", before // 2 + 1))
        .otherwise(pl.format("intron {}", before // 2))
    )


_NEW = pl.when(pl.col("added") > LONGEST_SPELT).then(pl.format("N[{}]", "added")).otherwise("new")
_HGVS = pl.when(pl.col("named") & ~pl.col("lone")).then(
    pl.col("system")
    + _number(0)
    + pl.when("single").then(pl.lit("")).otherwise("_" + _number(1))
    + pl.when("copy")
    .then(pl.lit("dup"))
    .when(removed=1, added=1)
    .then(pl.format("{}>{}", "old", "new"))
    .when(added=0)
    .then(pl.lit("del"))
    .when(removed=0)
    .then("ins" + _NEW)
    .otherwise("delins" + _NEW)
)
_LOCATION = pl.when("stranded").then(
    pl.when(pl.col("before0") != pl.col("before1"))
    .then(_region(0) + " to " + _region(1))
    .when(pl.col("distance0") != 0)
    .then(_region(0) + ", " + _signed(pl.col("distance0")))
    .when(pl.col("before0") % 2 == 1)
    .then(pl.format("{}, base {}", _region(0), "into0"))
    .otherwise(_region(0))
)
