"""Sequence as overlapping hexamers, and sites as sortable keys."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import Bases, N
from splicewise.genome.motifs import as_bases
from splicewise.sites.models.context.records import record_ends

WORD = 6
UNKNOWN = 4**WORD  # the code of a word with N, or past the end of its record
# Tables hold whole multiples of this, so a running sum is exact wherever it began.
GRAIN = 2.0**-10
DONOR, ACCEPTOR = 0, 1
Keys = NDArray[np.int64]  # 2 * junction + DONOR or ACCEPTOR
Floats = NDArray[np.float32]


class Text(NamedTuple):
    bases: Bases
    words: NDArray[np.uint16]  # the word that starts at each base
    ends: NDArray[np.int64]  # the index before the first record, then the index after each

    @classmethod
    def of(cls, bases: Bases) -> Self:
        bases = as_bases(bases)
        return cls(bases, _words(bases), record_ends(bases))


@kernel
def _words(bases: Bases) -> NDArray[np.uint16]:
    words = np.full(len(bases) + 1, UNKNOWN, np.uint16)
    for at in range(len(bases) - WORD + 1):
        word = seen = np.uint16(0)
        for offset in range(WORD):
            base = bases[np.uint64(at + offset)]
            word, seen = np.uint16(word << 2 | base), np.uint16(seen | base)
        words[at] = word if seen < N else UNKNOWN
    return words


def word_letters() -> NDArray[np.int64]:
    """A row of six bases for each word."""
    return np.arange(UNKNOWN)[:, None] >> 2 * np.arange(WORD)[::-1] & 3


def in_grains(table: NDArray) -> NDArray[np.int32]:
    """A table by word in whole grains, with a last row of zeros for unknown words."""
    grains = np.round(table / GRAIN).astype(np.int32)
    return np.concatenate([grains, np.zeros_like(grains[:1])])
