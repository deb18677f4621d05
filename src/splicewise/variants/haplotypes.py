"""The sequence with and without an edit, side by side, and which junction becomes which."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, kernel
from splicewise.formats.dna import BREAK, A, Bases, C, G, N, T
from splicewise.genome.motifs import Site
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits

REFERENCE, ALTERNATIVE = 0, 1


class Haplotypes(NamedTuple):
    """Pairs of haplotypes on the strand to be scored, packed in `bases`, which opens with a BREAK.

    The two of a pair differ in one stretch, which takes in all of a repeat that an indel lies
    in. An offset is a junction counted from the start of that stretch.
    """

    bases: Bases
    at: NDArray[np.int64]  # [side, pair]: where the stretch starts in `bases`
    length: NDArray[np.int64]  # [side, pair]: of the stretch
    before: NDArray[np.int64]  # the bases that the two share on either side of it
    after: NDArray[np.int64]


class Sites(NamedTuple):
    """Junctions on both haplotypes. Where one has no such junction, its score is -inf."""

    pair: NDArray[np.int64]
    ref_offset: NDArray[np.int64]
    alt_offset: NDArray[np.int64]
    ref: NDArray[np.float64]
    alt: NDArray[np.float64]

    def take(self, rows: NDArray | slice) -> "Sites":
        return Sites._make(column[rows] for column in self)


def build_haplotypes(edits: Edits, strand: NDArray, flank: NDArray | int) -> Haplotypes:
    """A pair for each edit, on strand 1 or -1, with up to `flank` bases on either side."""
    left = np.minimum(flank, edits.start)
    right = np.minimum(flank, edits.contig_length - edits.end - edits.slack)
    length = np.stack([edits.end - edits.start, edits.inserted_length]) + edits.slack
    sizes = length + (left + right + 1)
    firsts = (sizes.T.cumsum() + 1).reshape(-1, 2).T - sizes
    start, end = edits.start + edits.shift, edits.end + edits.shift
    pieces = [start - left, start, end, end + edits.slack + right]
    pieces += [edits.inserted_at, edits.inserted_at + edits.inserted_length, strand]
    bases = np.empty(sizes.sum() + 1, np.uint8)
    _lay_out(edits.reference, edits.inserted, np.stack(pieces, axis=1), bases)
    before, after = np.where(strand > 0, left, right), np.where(strand > 0, right, left)
    return Haplotypes(bases, np.ascontiguousarray(firsts + before), length, before, after)


@inline
def _copy(source: Bases, start: int, end: int, target: Bases, at: int, forward: bool) -> int:
    # Unsigned indices spare the test for negative ones, which lets the loops be vectorised.
    size, first, last, to = np.uint64(end - start), np.uint64(start), np.uint64(end), np.uint64(at)
    if forward:
        for step in range(size):
            target[to + step] = source[first + step]
    else:
        for step in range(size):
            base = source[last - np.uint64(1) - step]
            target[to + step] = base ^ np.uint8(3) if base < N else base
    return at + end - start


@kernel
def _lay_out(reference: Bases, inserted: Bases, pieces: NDArray, bases: Bases) -> None:
    bases[0], at = BREAK, 1
    for row in range(len(pieces)):
        low, start, end, high = pieces[row, 0], pieces[row, 1], pieces[row, 2], pieces[row, 3]
        forward = pieces[row, 6] > 0
        at = _copy(reference, low, high, bases, at, forward)
        bases[at] = BREAK
        first, last = ((low, start), (end, high)) if forward else ((end, high), (low, start))
        at = _copy(reference, first[0], first[1], bases, at + 1, forward)
        at = _copy(inserted, pieces[row, 4], pieces[row, 5], bases, at, forward)
        at = _copy(reference, last[0], last[1], bases, at, forward)
        bases[at] = BREAK
        at += 1


def influence(model: SiteModel, site: Site) -> tuple[int, int]:
    """How far before and after an edit a junction's score can change."""
    scorer = model.scorers[site]
    if scorer.reach == max(scorer.window):
        return scorer.window.after - 1, scorer.window.before - 1
    return scorer.reach, scorer.reach


def compare_candidates(
    model: SiteModel, site: Site, haplotypes: Haplotypes, before: NDArray, after: NDArray
) -> tuple[Sites, Sites]:
    """The candidates of the reference and of the alternative haplotypes, each scored on both.

    They are sought from `before` bases ahead of the stretch that differs to `after` bases past it.
    """
    bases, at, length = haplotypes[:3]
    before, after = np.minimum(before, haplotypes.before), np.minimum(after, haplotypes.after)
    listed = np.empty((3, length.sum() + 2 * (before + after + 1).sum() + 1), np.int64)
    count = _list_candidates(bases, at, length, before, after, site == "donor", listed)
    side, pair, offset = listed[:, :count]
    sites, split = follow(model, site, haplotypes, side, pair, offset), count - side.sum()
    return sites.take(slice(split)), sites.take(slice(split, None))


@kernel
def _list_candidates(
    bases: Bases,
    at: NDArray,
    length: NDArray,
    before: NDArray,
    after: NDArray,
    donor: bool,
    listed: NDArray,
) -> int:
    count = 0
    for side in range(2):
        for pair in range(len(before)):
            origin, opened = at[side, pair] - (0 if donor else 2), count
            low = max(origin - before[pair], 0)
            high = min(origin + length[side, pair] + after[pair], len(bases) - 2)
            for index in range(low, high + 1):
                first, second = bases[np.uint64(index)], bases[np.uint64(index + 1)]
                listed[2, count] = index - origin  # kept only if `count` moves on: no branch
                if donor:
                    count += (first == G) & ((second == T) | (second == C))
                else:
                    count += (first == A) & (second == G)
            for row in range(opened, count):
                listed[0, row], listed[1, row] = side, pair
    return count


def follow(
    model: SiteModel,
    site: Site,
    haplotypes: Haplotypes,
    side: NDArray,
    pair: NDArray,
    offset: NDArray,
) -> Sites:
    """Score junctions of one side of a pair, and what they become on the other.

    Within the stretch that differs, a junction may keep its distance from either end. The
    better-scoring reading counts, so that a site which an indel merely moves is not lost.
    """
    wanted = np.zeros(len(haplotypes.bases), np.bool_)
    indices = _locate(haplotypes.at, haplotypes.length, side, pair, offset, wanted)
    junctions = np.flatnonzero(wanted)
    scores = np.empty(len(wanted))
    scores[0] = -np.inf
    scores[junctions] = model.score_at(site, haplotypes.bases, junctions)
    offsets, values = _choose(haplotypes.at, haplotypes.length, side, pair, indices, scores)
    return Sites(pair, offsets[0], offsets[1], values[0], values[1])


@kernel
def _locate(
    at: NDArray, length: NDArray, side: NDArray, pair: NDArray, offset: NDArray, wanted: NDArray
) -> NDArray:
    """For each junction, its index and those of its two readings; 0 stands for none."""
    indices = np.empty((len(pair), 3), np.int64)
    for row in range(len(pair)):
        own, other = length[side[row], pair[row]], length[1 - side[row], pair[row]]
        origin = at[1 - side[row], pair[row]]
        from_start, from_end = offset[row], offset[row] + other - own
        indices[row, 0] = at[side[row], pair[row]] + from_start
        indices[row, 1] = (origin + from_start) * (from_start <= min(own, other))
        indices[row, 2] = (origin + from_end) * (min(from_start, from_end) >= 0)
        for column in range(3):
            wanted[indices[row, column]] = True
    wanted[0] = False
    return indices


@kernel
def _choose(
    at: NDArray, length: NDArray, side: NDArray, pair: NDArray, indices: NDArray, scores: NDArray
) -> tuple[NDArray, NDArray]:
    offsets, values = np.empty((2, len(pair)), np.int64), np.empty((2, len(pair)))
    for row in range(len(pair)):
        own, other = side[row], 1 - side[row]
        first, second = indices[row, 1], indices[row, 2]
        best = second if scores[second] > scores[first] or np.isnan(scores[second]) else first
        offsets[own, row] = indices[row, 0] - at[own, pair[row]]
        offsets[other, row] = best - at[other, pair[row]] if best else length[other, pair[row]]
        values[own, row], values[other, row] = scores[indices[row, 0]], scores[best]
    return offsets, values


@kernel
def best_of_groups(group: NDArray, value: NDArray, groups: int) -> NDArray:
    """For each group, the index of its first greatest value, or -1 if it has no number."""
    best, greatest = np.full(groups, -1), np.full(groups, -np.inf)
    for row in range(len(group)):
        if value[row] > greatest[group[row]]:
            best[group[row]], greatest[group[row]] = row, value[row]
    return best


def pick(values: NDArray, best: NDArray) -> NDArray:
    """`values[best]`, with NaN where `best_of_groups` found nothing."""
    picked, found = np.full(len(best), np.nan), np.flatnonzero(best >= 0)
    picked[found] = values[best[found]]
    return picked
