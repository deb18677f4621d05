"""The cheap first stage: a linear model that leaves the network one position in sixty."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Junctions
from splicewise.sites.models.deep.words import ACCEPTOR, DONOR, GRAIN, UNKNOWN, Floats, Keys, Text

OFFSETS = (-28, -24, -20, -16, -12, -8, -4, 0, 4)  # of the words that count by their place
EDGES = (-103, -33, -3, 27, 97)  # of the stretches whose words count anywhere
STRETCHES = len(EDGES) - 1
REACH = 103
CUTOFF = -7.2  # in log odds
# For each kind, a bit for each two bases that it can have, written as two octal digits
_MOTIFS = 1 << 0o23 | 1 << 0o21 | 1 << 0o03, 1 << 0o02 | 1 << 0o01


class Gate(NamedTuple):
    """Weights in grains. Its log odds hold for any position, whatever the motif."""

    placed: NDArray[np.int32]  # [kind, offset, word]
    spread: NDArray[np.int32]  # [word, kind * STRETCHES + stretch]
    bias: Floats

    def odds(self, text: Text, keys: Keys) -> Floats:
        """Log odds of sorted sites; NaN where the core window does not fit or has N."""
        return _odds(text.words, text.ends, keys, *self)

    def shortlist(
        self, text: Text, near: Junctions | None = None, distance: int = 0
    ) -> tuple[Keys, Floats]:
        """The GT, GC and AT donors and the AG and AC acceptors that pass, and their log odds.

        With `near`, only those within `distance` of one of these sorted junctions.
        """
        if near is None:
            near, distance = np.zeros(1, np.int64), len(text.bases)
        keys = _motifs(text.bases, near, distance)
        odds = self.odds(text, keys)
        passed = np.flatnonzero(odds > CUTOFF)
        return keys[passed], odds[passed]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        # Reshaping checks the sizes, which the kernel takes on trust.
        return cls(
            arrays["placed"].astype(np.int32).reshape(2, len(OFFSETS), UNKNOWN + 1),
            arrays["spread"].astype(np.int32).reshape(UNKNOWN + 1, 2 * STRETCHES),
            arrays["bias"].astype(np.float32).reshape(2),
        )


def has_motif(text: Text, keys: Keys) -> NDArray[np.bool_]:
    """Whether each scorable site has one of the motifs that are shortlisted."""
    at = (keys >> 1) - 2 * (keys & 1)
    return np.array(_MOTIFS)[keys & 1] >> (8 * text.bases[at] + text.bases[at + 1]) & 1 == 1


@kernel
def _motifs(bases: Bases, near: Junctions, distance: int) -> Keys:
    """No branches: hits are too frequent and too irregular to predict."""
    keys, count = np.empty(2 * len(bases) + 1, np.int64), np.uint64(0)
    donors, acceptors = _MOTIFS
    done = 2
    for junction in near:
        end = max(min(junction + distance, len(bases) - 1), done)
        for at in range(max(junction - distance, done), end):
            after = 8 * bases[np.uint64(at)] + bases[np.uint64(at + 1)]
            before = 8 * bases[np.uint64(at - 2)] + bases[np.uint64(at - 1)]
            keys[count] = 2 * at + DONOR
            count += np.uint64(donors >> after & 1)
            keys[count] = 2 * at + ACCEPTOR
            count += np.uint64(acceptors >> before & 1)
        done = end
    return keys[:count]


@kernel
def _odds(
    words: NDArray, ends: NDArray, keys: Keys, placed: NDArray, spread: NDArray, bias: Floats
) -> Floats:
    odds = np.empty(len(keys), np.float32)
    sums = np.zeros((256, 2 * STRETCHES), np.int32)  # a ring of the latest running sums
    done = record = 0
    for row in range(len(keys)):
        junction, kind = keys[row] >> 1, np.uint64(keys[row] & 1)
        while ends[record + 1] < junction:
            record += 1
        low, high = ends[record] + 1, ends[record + 1]
        done = max(done, junction + EDGES[0])
        while done < min(junction + EDGES[-1], high):
            word, old, new = words[np.uint64(done)], np.uint8(done), np.uint8(done + 1)
            for lane in range(2 * STRETCHES):
                sums[new, lane] = sums[old, lane] + spread[word, lane]
            done += 1
        total = np.int64(0)
        for part in range(STRETCHES):
            first = np.uint8(min(max(junction + EDGES[part], low), high))
            last = np.uint8(min(max(junction + EDGES[part + 1], low), high))
            column = kind * np.uint64(STRETCHES) + np.uint64(part)
            total += np.int32(sums[last, column] - sums[first, column])
        for part in range(len(OFFSETS)):
            at = junction + OFFSETS[part]
            if low <= at < high:
                total += placed[kind, part, words[np.uint64(at)]]
        # Words that cover the core: 3 + 6 bases of a donor, or 20 + 3 of an acceptor.
        first, last = junction - 3 - 17 * np.int64(kind), junction - 3 * np.int64(kind)
        known = first >= low
        if known:
            inner = words[np.uint64(min(first + 6, last))] | words[np.uint64(min(first + 12, last))]
            known = (words[np.uint64(first)] | words[np.uint64(last)] | inner) < UNKNOWN
        odds[row] = total * GRAIN + bias[kind] if known else np.nan
    return odds
