"""The transcripts that each edit touches, as cuts that are counted from the edit."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.genome.transcripts import Transcripts
from splicewise.variants.edits import Edits

LONE_EXON_FLANK = 300  # a BED6 exon is taken to have this much intron on either side
FAR = 1 << 40  # where the exons lie that such an exon is spliced to
# How badly a place suits an end of an edit
_OUTSIDE, _INTRON, _BESIDE_A_SITE, _UP_TO_A_CUT, _EXON, _ON_A_CUT = -4, 0, 1, 4, 8, 20
_BESIDE = 12  # bases


class Layout(NamedTuple):
    """For each row, a transcript's exons from 5' to 3' as offsets on the reference haplotype.

    An even cut starts an exon and an odd one ends it, so all but the first and last are sites.
    """

    pair: NDArray[np.int64]
    first: NDArray[np.int64]  # row i has cuts[first[i] : first[i + 1]]
    cuts: NDArray[np.int64]
    place: NDArray[np.int64]  # the offset at which the edit is taken to lie, within its repeat

    def of(self, row: int) -> NDArray[np.int64]:
        return self.cuts[self.first[row] : self.first[row + 1]]

    def sites(self, low: NDArray, high: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """The pair, the offset and the kind (0 for a donor, 1 for an acceptor) of each site that
        lies between the `low` and `high` offsets of its pair.
        """
        found = np.empty((3, len(self.cuts)), np.int64)
        pair, offset, kind = found[:, : _list_sites(self, low, high, found)]
        return pair, offset, kind


@tight
def _list_sites(layout: Layout, low: NDArray, high: NDArray, found: NDArray) -> int:
    count = 0
    for row, pair in enumerate(layout.pair):
        cuts = layout.cuts[layout.first[row] : layout.first[row + 1]]
        for index in range(count_before(cuts, low[pair]), count_before(cuts, high[pair] + 1)):
            if 0 < index < len(cuts) - 1:
                found[0, count], found[1, count], found[2, count] = pair, cuts[index], 1 - index % 2
                count += 1
    return count


def contig_codes(transcripts: Transcripts, names: pl.Series) -> NDArray[np.int64]:
    """Indices into `transcripts.contigs`, with -1 for a contig that has no genes."""
    codes = names.cast(pl.Enum(transcripts.contigs), strict=False).to_physical()
    return codes.cast(pl.Int64).fill_null(-1).to_numpy()


def touched(
    transcripts: Transcripts, contig: NDArray, edits: Edits, asked: NDArray
) -> tuple[NDArray, NDArray]:
    """The index of an edit and of a transcript, for each that it touches, by edit and gene.

    A gene's main transcript comes first, but the one that is `asked` for comes before all.
    """
    start, end = edits.start, edits.end + edits.slack
    flank = LONE_EXON_FLANK * bool(transcripts.lone.any())
    edit, found = transcripts.overlapping(contig, start - flank, end + flank)
    inside = (transcripts.end[found] > start[edit]) & (transcripts.start[found] < end[edit])
    edit, found = (each[inside | transcripts.lone[found]] for each in (edit, found))
    gene, wanted = transcripts.gene[found], asked[edit]
    gene[(wanted >= 0) & (gene == transcripts.gene[wanted])] = -1
    rank = 2 * (found != wanted) + ~transcripts.main[found]
    order = np.argsort((edit * (len(transcripts.genes) + 1) + gene) * 4 + rank, kind="stable")
    return edit[order], found[order]


def lay_out(transcripts: Transcripts, chosen: NDArray, pair: NDArray, edits: Edits) -> Layout:
    """The chosen transcripts, each seen from the edit of its pair."""
    own, lone = edits[pair], transcripts.lone[chosen]
    exons = transcripts.first_exon[chosen]
    counts = transcripts.first_exon[chosen + 1] - exons
    first = np.append(0, 2 * (counts + 2 * lone).cumsum())
    cuts, place = np.empty(first[-1], np.int64), np.empty(len(chosen), np.int64)
    forward = transcripts.strand[chosen] >= 0
    origin = np.where(forward, own.start, own.end + own.slack)
    rows = np.column_stack([exons, counts, lone, forward, origin, own.end - own.start, own.slack])
    _lay_out(transcripts.exon_start, transcripts.exon_end, rows, first, cuts, place)
    return Layout(pair, first, cuts, place)


@tight
def _lay_out(
    starts: NDArray, ends: NDArray, rows: NDArray, first: NDArray, every: NDArray, place: NDArray
) -> None:
    for row in range(len(rows)):
        exon, count, lone, forward = rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3]
        origin, removed, slack = rows[row, 4], rows[row, 5], rows[row, 6]
        cuts = every[first[row] : first[row + 1]]
        if lone:
            cuts[0], cuts[1], cuts[4], cuts[5] = -FAR - 1, -FAR, FAR, FAR + 1
        for number in range(count):
            at, other = 2 * (number + lone), exon + (number if forward else count - 1 - number)
            cuts[at] = starts[other] - origin if forward else origin - ends[other]
            cuts[at + 1] = ends[other] - origin if forward else origin - starts[other]
        # In a repeat, an indel is put where it disturbs the exons least; else at the 3' end.
        best, least = slack, 1 << 30
        for option in range(2 * len(cuts) + 2 if slack else 0):
            at = slack * (1 - option)
            if option > 1:
                at = cuts[option // 2 - 1] - removed * (option % 2)
            if 0 <= at <= slack:
                cost = _cost(cuts, at, removed) + _cost(cuts, at + removed, removed)
                if cost < least:
                    best, least = at, cost
        place[row] = best


@tight
def _cost(cuts: NDArray, at: int, removed: int) -> int:
    before = count_before(cuts, at)
    if before == len(cuts) or at < cuts[0]:
        return _OUTSIDE
    if cuts[before] == at:
        # A deletion that ends on a cut is clean, but there an insertion may belong to either side.
        return _UP_TO_A_CUT if removed else _ON_A_CUT
    if before % 2:
        return _EXON
    return _BESIDE_A_SITE if min(at - cuts[before - 1], cuts[before] - at) < _BESIDE else _INTRON


@tight
def count_before(cuts: NDArray, at: int) -> int:
    low, high = 0, len(cuts)
    while low < high:
        middle = (low + high) // 2
        if cuts[middle] < at:
            low = middle + 1
        else:
            high = middle
    return low


@tight
def moved(cut: int, ends_exon: bool, start: int, removed: int, added: int) -> tuple[int, bool]:
    """Where a cut lies once the edit at `start` is made, and whether it is still there.

    A cut that is gone is put at the edge of the edit, on its exon's side.
    """
    if removed == added or cut < start or (cut == start and (removed > 0 or ends_exon)):
        return cut, True
    if cut >= start + removed:
        return cut + added - removed, True
    if ends_exon:
        return (cut, True) if cut <= start + added else (start, False)
    shifted = cut + added - removed
    return (shifted, True) if shifted >= start else (start + added, False)


@tight
def is_deleted(cuts: NDArray, exon: int, start: int, removed: int, added: int) -> bool:
    first, last = cuts[2 * exon], cuts[2 * exon + 1]
    return start <= first and last <= start + removed and added < min(last - first, removed)


@tight
def is_duplicated(
    cuts: NDArray, exon: int, start: int, removed: int, added: int, slack: int
) -> bool:
    """Whether an insertion is a tandem copy of an internal exon with the motifs at its ends."""
    first, last = cuts[2 * exon] - 2, cuts[2 * exon + 1] + 2
    copied = removed == 0 and first >= 0 and last <= slack and last - first <= added <= slack
    return copied and 0 < exon < len(cuts) // 2 - 1 and cuts[0] < start < cuts[-1]
