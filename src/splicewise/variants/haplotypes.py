"""The sequence with and without an edit, side by side."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.formats.dna import BREAK, Bases, N
from splicewise.variants.edits import Edits

REFERENCE, ALTERNATIVE = 0, 1
NOWHERE = -(1 << 50)


class Haplotypes(NamedTuple):
    """Pairs of haplotypes on the strand to be scored, packed in `bases`, which opens with a BREAK.

    The two of a pair differ in one stretch, which takes in all of a repeat that an indel lies
    in. An offset is a junction counted from the start of that stretch.
    """

    bases: Bases
    at: NDArray[np.int64]  # [side, pair]: where the stretch starts in `bases`
    length: NDArray[np.int64]  # [side, pair]: of the stretch
    slack: NDArray[np.int64]  # how far along the stretch the edit could lie
    before: NDArray[np.int64]  # the bases that the two share on either side of it
    after: NDArray[np.int64]

    def locate(self, junctions: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """The pair, the side and the offset of each of some sorted junctions of `bases`."""
        found = np.empty((3, len(junctions)), np.int64)
        _locate(self, junctions, found)
        return found[0], found[1], found[2]


@tight
def _locate(haplotypes: Haplotypes, junctions: NDArray, found: NDArray) -> None:
    row = 0
    for pair, after in enumerate(haplotypes.after):
        for side in range(2):
            at = haplotypes.at[side, pair]
            end = at + haplotypes.length[side, pair] + after
            while row < len(junctions) and junctions[row] <= end:
                found[0, row], found[1, row], found[2, row] = pair, side, junctions[row] - at
                row += 1


def offsets_of(edits: Edits, strand: NDArray, junctions: NDArray) -> NDArray:
    """The offsets of junctions of the forward strand, one for each edit."""
    return np.where(strand > 0, junctions - edits.start, edits.end + edits.slack - junctions)


def junctions_of(edits: Edits, strand: NDArray, offsets: NDArray) -> NDArray:
    """The reverse of `offsets_of`."""
    return np.where(strand > 0, edits.start + offsets, edits.end + edits.slack - offsets)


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
    return Haplotypes(
        bases, np.ascontiguousarray(firsts + before), length, edits.slack.copy(), before, after
    )


@tight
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


@tight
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


@tight
def readings(offset: int, own: int, other: int) -> tuple[int, int]:
    """What a junction becomes on the other haplotype, whose stretch is `other` long, not `own`.

    Within the stretch it may keep its distance from the start or from the end, so there are two
    answers. They are the same where only one fits, and NOWHERE where neither does.
    """
    from_start = offset if offset <= min(own, other) else NOWHERE
    from_end = offset + other - own if min(offset, offset + other - own) >= 0 else NOWHERE
    if from_start == NOWHERE:
        return from_end, from_end
    return from_start, from_start if from_end == NOWHERE else from_end
