"""What the 300 bases on each side of a site look like.

Every hexamer has a learned vector. Its first lanes are summed over stretches around the site,
and its last lanes over each reading frame of the exon side. Running sums make either cost two
look-ups. Each lane also picks the best exon that the site could form with a partner site.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, tight
from splicewise.formats.dna import Bases, N
from splicewise.genome.motifs import Junctions
from splicewise.sites.models.context.gate import Passed
from splicewise.sites.models.context.lanes import (
    LANES,
    Floats,
    aligned,
    if_greater,
    lane_sum,
    load,
    multiply_add,
    spread,
    store,
)

REACH = 300
WORD = 6
WORDS = 4**WORD  # the vector after the last word's is zero, and stands for any word with N
WIDTH = 2 * LANES
SPAN = REACH - WORD // 2  # a word is counted at its middle
# Vectors are multiples of this, and small, so that running sums over a block are exact and a
# score cannot depend on where the block began.
GRAIN, LARGEST = 2.0**-8, 16.0
_BLOCK = 3000

_OUTWARD = (6, 12, 20, 32, 50, 80, 150, SPAN)
EDGES = (*(-edge for edge in reversed(_OUTWARD)), 0, *_OUTWARD)
BIN_SCALES = tuple(np.diff(EDGES) ** -0.5)
CODONS = (10, 20, 33, 50, 80)  # lengths over which the best frame is summed
FRAME_SCALE = 0.15
MARGIN = 3  # words this close to a junction belong to the site, not to the exon
NEAR = 16  # bases given one by one: 4 of the exon and 12 of the intron

SHORTEST, LONGEST, LENGTH_BIN = 12, 272, 21  # of exons
BEYOND = (0, 18, 42, 100)  # edges of the stretches of intron past the partner
NO_EXON = -3.0
# Rows of the exon weights: the partner's own score, the exon's words, the intron's, the length.
PARTNER, BODY, INTRON = 0, 1, 2
LENGTH = INTRON + len(BEYOND) - 1
EXON_ROWS = LENGTH + LONGEST // LENGTH_BIN + 1

FRAMES_AT = LANES * len(BIN_SCALES)  # where each group of features starts
EXON_AT = FRAMES_AT + LANES * len(CODONS)
_NEAR_AT = EXON_AT + LANES
FEATURES = _NEAR_AT + 4 * NEAR
ROUTES = len(CODONS) + 2  # the frame chosen for each length, then the best exon's frame and partner

SCREEN = FRAMES_AT + 3  # weights of the stretches and of the score, a constant, and the cut-off

_NO_ROUTES = np.empty((0, ROUTES, LANES), np.float32)
_ONE_HOT = np.vstack([np.eye(4, dtype=np.float32), np.zeros((2, 4), np.float32)])
_PAIRS = np.hstack([np.repeat(_ONE_HOT, 6, axis=0), np.tile(_ONE_HOT, (6, 1))])


@inline
def _base(bases: Bases, at: int, low: int, high: int) -> np.uint8:
    return bases[np.uint64(at)] if low <= at < high else np.uint8(N)


@tight
def _first_from(ordered: Junctions, value: int) -> int:
    """`np.searchsorted`, whose compiled form would make every run import SciPy."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@tight
def running_sums(
    bases: Bases,
    first: int,
    count: int,
    low: int,
    high: int,
    vectors: Floats,
    sums: Floats,
    words: NDArray,
) -> None:
    """Row `t` of `sums` adds up the words before `first + t`; its last lanes, every third one.

    Only `bases[low:high]`, the record, is read.
    """
    # Two simple loops beat one that does both: the first vectorises, the second only adds.
    start = min(max(low + WORD // 2 - first, 0), count)
    end = max(min(high - WORD // 2 + 1 - first, count), start)
    words[:start] = WORDS
    words[end:count] = WORDS
    inside, letters = words[start:end], bases[first + start - WORD // 2 :]
    for t in range(len(inside)):
        word = seen = np.int32(0)
        for offset in range(WORD):
            word = np.int32(word << 2 | letters[t + offset])
            seen = np.int32(seen | letters[t + offset])
        inside[t] = word if seen < N else WORDS
    total = this = after = last = spread(0.0)
    for t in range(count):
        store(sums, t * WIDTH, total)
        store(sums, t * WIDTH + LANES, this)
        total = total + load(vectors, words[t] * WIDTH)
        this, after, last = after, last, this + load(vectors, words[t] * WIDTH + LANES)


@inline
def _stretch(sums: Floats, start: int, end: int) -> Floats:
    """Negated when `end` lies before `start`."""
    return load(sums, end * WIDTH) - load(sums, start * WIDTH)


@inline
def _best_frame(sums: Floats, centre: int, step: int, codons: int) -> tuple[Floats, Floats]:
    """The scaled sum over the best frame of the exon side, and that frame."""
    near = (centre + step * MARGIN) * WIDTH + LANES
    far, scale = near + step * 3 * codons * WIDTH, spread(step * FRAME_SCALE)
    best, chosen = (load(sums, far) - load(sums, near)) * scale, spread(0.0)
    for frame in range(1, 3):
        shift = step * frame * WIDTH
        value = (load(sums, far + shift) - load(sums, near + shift)) * scale
        best, chosen = (
            if_greater(value, best, value, best),
            if_greater(value, best, spread(frame), chosen),
        )
    return best, chosen


@inline
def exon_codons(length: int) -> int:
    return (length - 2 * MARGIN) // 3


@inline
def intron_edge(length: int, part: int) -> int:
    return min(length + BEYOND[part], SPAN)


@tight
def _describe(
    bases: Bases,
    ends: Junctions,
    step: int,
    junctions: Junctions,
    scores: Floats,
    partners: Junctions,
    partner_scores: Floats,
    vectors: Floats,
    exon_weights: Floats,
    screen: Floats,
    routes: Floats,
    sums: Floats,
    words: NDArray,
    features: Floats,
    screened: Floats,
) -> int:
    first = block_end = low = high = nearest = kept = 0
    for row in range(len(junctions)):
        junction = junctions[row]
        if row == block_end:
            record = _first_from(ends, junction)
            low, high = ends[record - 1] + 1, ends[record]
            block_end += 1
            while block_end < len(junctions) and junctions[block_end] <= min(
                high, junction + _BLOCK, junctions[block_end - 1] + 2 * SPAN
            ):
                block_end += 1
            first = junction - SPAN
            count = junctions[block_end - 1] + SPAN + 1 - first
            running_sums(bases, first, count, low, high, vectors, sums, words)
            nearest = _first_from(partners, junction - LONGEST)
        centre, out = junction - first, kept * FEATURES

        linear = spread(0.0)
        for part in range(len(BIN_SCALES)):
            total = _stretch(sums, centre + EDGES[part], centre + EDGES[part + 1])
            total = total * spread(BIN_SCALES[part])
            store(features, out + part * LANES, total)
            linear = multiply_add(total, load(screen, part * LANES), linear)
        screened[row] = lane_sum(linear) + screen[FRAMES_AT] * scores[row] + screen[FRAMES_AT + 1]
        if screened[row] < screen[FRAMES_AT + 2]:
            continue

        for part in range(len(CODONS)):
            value, frame = _best_frame(sums, centre, step, CODONS[part])
            store(features, out + FRAMES_AT + part * LANES, value)
            if len(routes):
                store(routes, (row * ROUTES + part) * LANES, frame)

        start = max(junction + min(step * SHORTEST, step * LONGEST), low)
        end = min(junction + max(step * SHORTEST, step * LONGEST), high)
        while nearest < len(partners) and partners[nearest] < start:
            nearest += 1
        best, best_frame, best_partner = spread(NO_EXON), spread(0.0), spread(-1.0)
        for other in range(nearest, len(partners)):
            if partners[other] > end:
                break
            length = step * (partners[other] - junction)
            value, frame = _best_frame(sums, centre, step, exon_codons(length))
            value = value + load(exon_weights, (LENGTH + length // LENGTH_BIN) * LANES)
            value = multiply_add(
                spread(partner_scores[other]), load(exon_weights, PARTNER * LANES), value
            )
            edge = centre
            for part in range(len(BEYOND)):
                previous, edge = edge, centre + step * intron_edge(length, part)
                weight = load(exon_weights, (BODY + part) * LANES)
                value = multiply_add(_stretch(sums, previous, edge), weight, value)
            best_frame = if_greater(value, best, frame, best_frame)
            best_partner = if_greater(value, best, spread(other), best_partner)
            best = if_greater(value, best, value, best)
        store(features, out + EXON_AT, best)
        if len(routes):
            store(routes, (row * ROUTES + len(CODONS)) * LANES, best_frame)
            store(routes, (row * ROUTES + len(CODONS) + 1) * LANES, best_partner)

        for pair in range(0, NEAR, 2):
            at = junction - NEAR // 2 - 4 * step + pair
            code = 6 * _base(bases, at, low, high) + _base(bases, at + 1, low, high)
            store(features, out + _NEAR_AT + 4 * pair, load(_PAIRS, code * LANES))
        # One of the four flags of the farthest base is redundant, and makes room for the score.
        features[kept, _NEAR_AT + (4 * NEAR - 1 if step < 0 else 0)] = scores[row] / 4
        kept += 1
    return kept


class Described(NamedTuple):
    screened: Floats  # the screen's score of each site
    kept: NDArray[np.bool_]
    features: Floats  # a row for each site that was kept


def describe(
    bases: Bases,
    ends: Junctions,
    step: int,
    sites: Passed,
    partners: Passed,
    vectors: Floats,
    exon_weights: Floats,
    screen: Floats,
    routes: Floats = _NO_ROUTES,
) -> Described:
    """Features of the sites that a linear `screen` on the stretches does not rule out.

    `step` points at the exon, and `ends` are the `record_ends`. If `routes` has rows, it
    receives the choices that were made.
    """
    features = aligned(len(sites.junctions), FEATURES)
    screened = np.empty_like(sites.scores)
    sums = aligned(_BLOCK + 2 * REACH, WIDTH)
    work: tuple[NDArray, ...] = routes, sums, np.empty(len(sums), np.int32), features, screened
    count = _describe(bases, ends, step, *sites, *partners, vectors, exon_weights, screen, *work)
    return Described(screened, ~(screened < screen[-1]), features[:count])
