"""Find a protein's relatives among a few thousand others.

Two matching words on one diagonal start an extension without gaps, as in BLAST. Aligning with gaps
takes five times as long, and as evidence for the classifier it is no better.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.factors.regions import PLAIN, mark_bias
from splicewise.factors.words import Pattern
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, Packed

LETTERS = AMINO_ACIDS + "X"
LEAST_SCORE = 52  # chance gives about 20 such hits among 6,000 proteins, so they count for little
_SEED = Pattern("A ST C G H P KR DN EQ ILVM FYW", (0, 1, 3, 4))
_SEED_SPAN, _PAIR_WITHIN, _DROP = 5, 40, 16
# Diagonals share the slots of a table that fits the processor's cache.
_SLOTS = 1 << 17
_LAMBDA, _USUAL_LENGTH = 0.32, 500  # BLOSUM62's scale, and the length that scores are adjusted to
_QUERIES_AT_ONCE = 256


class Hits(NamedTuple):
    """For each related pair, the best segment's score and its middle in the query.

    A score is BLOSUM62's, less what chance would gain from the lengths of the two proteins.
    """

    query: NDArray[np.intp]
    target: NDArray[np.intp]
    score: NDArray[np.float64]
    middle: NDArray[np.int32]

    def take(self, rows: NDArray | slice) -> "Hits":
        return Hits(self.query[rows], self.target[rows], self.score[rows], self.middle[rows])

    def of(self, query: int) -> "Hits":
        """The hits of one query. They are kept in the order of the queries."""
        return self.take(slice(*np.searchsorted(self.query, [query, query + 1])))


@cache
def blosum62() -> NDArray[np.int8]:
    """In the order of `LETTERS`."""
    from Bio.Align import substitution_matrices

    return np.array(substitution_matrices.load("BLOSUM62").select(LETTERS), np.int8)


def _masked(proteins: Packed) -> Packed:
    """Biased regions would match each other without being related."""
    hidden = np.where(mark_bias(proteins) == PLAIN, proteins.residues, np.uint8(UNKNOWN))
    return Packed(hidden, proteins.bounds)


class Index:
    """Where each word occurs in the proteins that are searched."""

    def __init__(self, proteins: Packed) -> None:
        self.targets = _masked(proteins)
        self.lengths = np.diff(proteins.bounds)
        words = _SEED.words(self.targets)
        self.places = np.argsort(words, kind="stable").astype(np.int32)
        self.firsts = np.r_[0, np.bincount(words, minlength=_SEED.size + 1).cumsum()]
        self.owners = np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def search(self, proteins: Packed) -> Hits:
        """The hits above `LEAST_SCORE`."""
        queries = _masked(proteins)
        words, slots, parts = _SEED.words(queries), np.empty(_SLOTS, np.int32), []
        table = (*self.targets, self.owners, self.firsts, self.places, blosum62(), slots)
        for first in range(0, len(queries.bounds) - 1, _QUERIES_AT_ONCE):
            bounds = queries.bounds[first : first + _QUERIES_AT_ONCE + 1]
            best, middles = np.zeros((2, len(bounds) - 1, len(self.lengths)), np.int32)
            _scan(queries.residues, words, bounds, *table, best, middles)
            query, target = np.nonzero(best)
            room = np.diff(bounds)[query] * self.lengths[target] / _USUAL_LENGTH**2
            scores = best[query, target] - np.log(room) / _LAMBDA
            found = Hits(query + first, target, scores, middles[query, target])
            parts.append(found.take(scores > LEAST_SCORE))
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _scan(
    queries: NDArray,
    words: NDArray,
    bounds: NDArray,
    targets: NDArray,
    target_bounds: NDArray,
    owners: NDArray,
    firsts: NDArray,
    places: NDArray,
    matrix: NDArray,
    slots: NDArray,
    best: NDArray,
    middles: NDArray,
) -> None:
    """A slot holds how far along the targets its diagonal was last matched or extended."""
    for row in range(len(bounds) - 1):
        start, end = bounds[row], bounds[row + 1]
        for slot in range(_SLOTS):
            slots[slot] = -_SLOTS
        for at in range(start, end):
            if words[at] == len(firsts) - 2:
                continue
            for entry in range(firsts[words[at]], firsts[words[at] + 1]):
                place = places[np.uint64(entry)]
                diagonal = np.uint64((place - at + start) & (_SLOTS - 1))
                gap = place - slots[diagonal]
                if np.uint64(gap + _SLOTS // 2) > _PAIR_WITHIN + _SLOTS // 2:
                    slots[diagonal] = place
                    continue
                if gap < _SEED_SPAN:  # overlaps the last word, or lies in the last extension
                    continue
                owner, total, peak, right, left = owners[place], 0, 0, 0, 0
                while at + right < end and place + right < target_bounds[owner + 1]:
                    total += matrix[queries[at + right], targets[place + right]]
                    right += 1
                    if total > peak:
                        peak = total
                    elif total < peak - _DROP:
                        break
                total = peak
                while at - left > start and place - left > target_bounds[owner]:
                    left += 1
                    total += matrix[queries[at - left], targets[place - left]]
                    if total > peak:
                        peak = total
                    elif total < peak - _DROP:
                        break
                slots[diagonal] = place + right - _SEED_SPAN
                if peak > best[row, owner]:
                    best[row, owner] = peak
                    middles[row, owner] = at - start + (right - left) // 2
