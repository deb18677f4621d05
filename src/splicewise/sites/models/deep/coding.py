"""How much a stretch looks like protein code. Only the last round of the network is told.

The spliceosome does not read codons, so edits are judged by the rounds before it.
"""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.sites.models.deep.words import ACCEPTOR, DONOR, GRAIN, Floats, Keys, Text

LENGTHS = (18, 42, 75, 120, 200)  # of the exon side
MEASURES = 3
SITE_FEATURES = MEASURES * len(LENGTHS)


def frame_sums(text: Text, table: NDArray[np.int32]) -> NDArray[np.int32]:
    """Running sums over every third word: of its coding score, and of stop codons."""
    return _frame_sums(text.words, table)


@kernel
def _frame_sums(words: NDArray, table: NDArray) -> NDArray:
    sums = np.zeros((len(words) + 3, 2), np.int32)
    for at in range(len(words)):
        for lane in range(2):
            sums[np.uint64(at + 3), lane] = sums[at, lane] + table[words[at], lane]
    return sums


def of_sites(text: Text, sums: NDArray, keys: Keys) -> Floats:
    """The measures of several lengths of each site's exon side."""
    junctions = keys[:, None] >> 1
    record = np.searchsorted(text.ends, junctions)
    far = junctions + np.where(keys[:, None] & 1 == DONOR, -1, 1) * LENGTHS
    far = far.clip(text.ends[record - 1] + 1, text.ends[record])
    starts, ends = np.minimum(junctions, far).ravel(), np.maximum(junctions, far).ravel()
    return _measure(sums, starts, ends).reshape(len(keys), SITE_FEATURES)


def of_pairs(sums: NDArray, own: Keys, other: Keys) -> Floats:
    """The measures of the exon between two sites; zeros if they do not bound one."""
    first, last = np.minimum(own, other), np.maximum(own, other)
    exon = (first & 1 == ACCEPTOR) & (last & 1 == DONOR)
    return _measure(sums, first >> 1, np.where(exon, last, first) >> 1)


@kernel
def _measure(sums: NDArray, starts: NDArray, ends: NDArray) -> Floats:
    """The best frame's score, the same with stop codons counted against it, and being open."""
    measures = np.zeros((len(starts), MEASURES), np.float32)
    for row in range(len(starts)):
        length = ends[row] - starts[row]
        if length < 9:
            continue
        best = readable = -1e9
        for frame in range(3):
            first = starts[row] + frame
            last = first + (length - frame - 3) // 3 * 3
            score = np.int32(sums[last, 0] - sums[first, 0]) * GRAIN
            stops = np.int32(sums[last, 1] - sums[first, 1]) * GRAIN
            best, readable = max(best, score), max(readable, score - 8 * stops)
            if not stops:
                measures[row, 2] = min(length / 100, 2)
        scale = 2 / np.sqrt(length + 20)
        measures[row, 0], measures[row, 1] = best * scale, max(readable * scale, -3)
    return measures
