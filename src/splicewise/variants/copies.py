"""Aligns a sequence with an edited copy of it, to find the edits."""

from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.dna import Bases, decode, reverse_complement

MAX_EDITED_SPAN = 1_000_000  # bases from the first difference to the last
_ANCHOR = 12  # this many equal bases in a row separate two edits
_ONE_SITE = 30  # two sequences up to this long may be any two versions of a site's window
_SPELT = 12  # the longest insertion that a name spells out

Pair = NDArray[np.int64]  # a row for the reference and a row for the copy


class Alignment(NamedTuple):
    """Pieces that correspond, each with one stretch that differs, or none.

    The stretch of an insertion or deletion takes in all of the repeat that it lies in.
    """

    cuts: Pair  # the junctions between pieces, and the two ends
    starts: Pair
    ends: Pair

    def mirrored(self) -> "Alignment":
        """The same alignment, of the two reverse complements."""
        lengths = self.cuts[:, -1:]
        return Alignment(*(lengths - part[:, ::-1] for part in (self.cuts, self.ends, self.starts)))

    def is_near_edit(self, side: int, junctions: NDArray, reach: int) -> NDArray[np.bool_]:
        edited = (self.ends > self.starts).any(axis=0)
        following = np.searchsorted(self.ends[side, edited], junctions - reach)
        return np.append(self.starts[side, edited], np.inf)[following] <= junctions + reach

    def counterparts(self, side: int, junctions: NDArray) -> tuple[NDArray, NDArray]:
        """Two readings of each junction on the other sequence, and which of them exist.

        Within a stretch that differs, a junction may keep its distance from either end. A reading
        that does not exist is given the place of the edit.
        """
        piece = np.searchsorted(self.cuts[side, 1:-1], junctions, "right")
        starts, ends = self.starts[:, piece], self.ends[:, piece]
        from_start, from_end = junctions - starts[side], junctions - ends[side]
        shorter = (ends - starts).min(axis=0)
        exists = np.array([from_start <= shorter, from_end >= -shorter])
        readings = [starts[1 - side] + from_start, ends[1 - side] + from_end]
        return np.where(exists, readings, ends[1 - side]), exists


def align_copy(ref: Bases, alt: Bases) -> Alignment:
    """Refuses a copy that shares less than half of the shorter sequence with the reference."""
    cuts, shorter = _cut_between_edits(ref, alt), min(len(ref), len(alt))
    if shorter >= _ANCHOR and 2 * _count_matches(ref, alt, cuts) < shorter:
        turned = reverse_complement(alt)
        if _count_matches(ref, turned, _cut_between_edits(ref, turned)) >= 0.8 * shorter:
            raise DataError(
                "the edited copy is the reverse complement of the original; give both on one strand"
            )
        if shorter > _ONE_SITE:
            raise DataError(
                "the two sequences do not align: less than half of the shorter one is found in the "
                "other; give an edited copy of the same stretch of DNA"
            )
    before, after = np.array([_shared_ends(*pair) for pair in _pieces(ref, alt, cuts)]).T
    return Alignment(cuts, cuts[:, :-1] + before, cuts[:, 1:] - after)


def name_edits(ref: Bases, alt: Bases) -> list[str]:
    """The edits as in HGVS, but numbered from the start of the reference.

    >>> from splicewise.formats.dna import encode
    >>> [name_edits(encode("ACGGT"), encode(copy)) for copy in ("ATGGT", "ACGT", "ACTTGGT")]
    [['2C>T'], ['4del'], ['2_3insTT']]
    """
    cuts, names = align_copy(ref, alt).cuts, []
    for origin, (old, new) in zip(cuts[0].tolist(), _pieces(ref, alt, cuts), strict=False):
        head = shared_start(old, new)
        tail = shared_start(old[head:][::-1], new[head:][::-1])
        old, new = (bases[head : len(bases) - tail] for bases in (old, new))
        if len(old) or len(new):
            names.append(_name(origin + head, old, new))
    return names


def _name(start: int, old: Bases, new: Bases) -> str:
    inserted = decode(new) if len(new) <= _SPELT else f"N[{len(new)}]"
    if not len(old):
        return f"{start}_{start + 1}ins{inserted}"
    if len(old) == len(new) == 1:
        return f"{start + 1}{decode(old)}>{inserted}"
    place = f"{start + 1}_{start + len(old)}" if len(old) > 1 else start + 1
    return f"{place}delins{inserted}" if len(new) else f"{place}del"


def _pieces(ref: Bases, alt: Bases, cuts: Pair) -> list[tuple[Bases, Bases]]:
    return [(ref[a:b], alt[c:d]) for (a, c), (b, d) in pairwise(cuts.T)]


def _count_matches(ref: Bases, alt: Bases, cuts: Pair) -> int:
    def matches(old: Bases, new: Bases) -> int:
        if len(old) == len(new):
            return int(np.count_nonzero(old == new))
        shared = shared_start(old, new) + shared_start(old[::-1], new[::-1])
        return min(shared, len(old), len(new))

    return sum(matches(*pair) for pair in _pieces(ref, alt, cuts))


def shared_start(first: Bases, second: Bases) -> int:
    size = min(len(first), len(second))
    return int(np.append(first[:size] != second[:size], True).argmax())


def _shared_ends(ref: Bases, alt: Bases) -> tuple[int, int]:
    """The bases before and after the stretch that differs, which takes in an indel's repeat."""
    head, tail = shared_start(ref, alt), shared_start(ref[::-1], alt[::-1])
    shorter = min(len(ref), len(alt))
    if len(ref) != len(alt):
        return min(head, shorter - tail), min(tail, shorter - head)
    return head, min(tail, shorter - head)


def _cut_between_edits(ref: Bases, alt: Bases) -> Pair:
    """Matching junctions of the sequences, as two rows, with at most one edit between each two."""
    head = shared_start(ref, alt)
    tail = shared_start(ref[head:][::-1], alt[head:][::-1])
    middles = [bases[head : len(bases) - tail] for bases in (ref, alt)]
    cuts = []
    if min(map(len, middles)) >= _ANCHOR:
        if (span := max(map(len, middles))) > MAX_EDITED_SPAN:
            raise DataError(
                f"the sequences differ over {span:,} bases, and at most {MAX_EDITED_SPAN:,} can be "
                "compared; if they are the same stretch of DNA, give distant edits one at a time"
            )
        cuts = [(head + at_ref, head + at_alt) for at_ref, at_alt in _anchors(*middles)]
    return np.array([(0, 0), *cuts, (len(ref), len(alt))]).T


def _anchors(*middles: Bases) -> list[tuple[int, int]]:
    """The centres of stretches that occur once in each sequence, and in the same order."""
    words, places = [], []
    for bases in middles:
        codes = sliding_window_view(bases, _ANCHOR) @ 5 ** np.arange(_ANCHOR)
        word, place, count = np.unique(codes, return_index=True, return_counts=True)
        words.append(word[count == 1])
        places.append(place[count == 1])
    _, first, second = np.intersect1d(words[0], words[1], True, return_indices=True)
    order = np.argsort(places[0][first])
    shared = np.array([places[0][first], places[1][second]])[:, order]
    opens = np.flatnonzero((np.diff(shared, prepend=-2) != 1).any(axis=0))
    sizes = np.diff(opens, append=len(order))
    ref, alt = middles
    stretches = np.column_stack([shared.T[opens], sizes + _ANCHOR - 1])
    kept = [(-1, -1), (len(ref), len(alt))]
    for at_ref, at_alt, size in stretches[np.argsort(-sizes, kind="stable")].tolist():
        centre = at_ref + size // 2, at_alt + size // 2
        slot = bisect(kept, centre)
        neighbours = kept[slot - 1 : slot + 1]
        if not neighbours[0][1] < centre[1] < neighbours[1][1]:
            continue
        # A substitution can make a stretch equal to another copy of a repeat. That is no indel.
        in_line = {at_ref + on_alt - on_ref for on_ref, on_alt in neighbours}
        stretch = ref[at_ref : at_ref + size]
        if at_alt in in_line or not any(_resembles(stretch, alt, at) for at in in_line):
            kept.insert(slot, centre)
    return kept[1:-1]


def _resembles(stretch: Bases, bases: Bases, at: int) -> bool:
    """Whether `bases` holds the stretch at `at`, but for substitutions."""
    if not 0 <= at <= len(bases) - len(stretch):
        return False
    return bool(np.count_nonzero(stretch != bases[at : at + len(stretch)]) <= len(stretch) // 3)
