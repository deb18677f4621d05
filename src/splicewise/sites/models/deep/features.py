"""What the network is told about one site: its bases, and learned word sums on either side."""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import N
from splicewise.sites.models.deep.words import GRAIN, Floats, Keys, Text

CHANNELS = 16
# Where each stretch starts, for a donor and for an acceptor. They are narrow where place matters:
# at the site, and over the polypyrimidine tract and the branch point.
# fmt: off
EDGES = np.array([
    [-320, -224, -160, -120, -90, -66, -46, -30, -18, -10, -5, -2,
     1, 5, 11, 19, 30, 45, 65, 90, 120, 160, 224, 315],
    [-320, -224, -160, -120, -90, -68, -52, -42, -35, -29, -24, -19,
     -14, -9, -5, 0, 8, 20, 38, 62, 95, 140, 210, 315],
])
# fmt: on
REACH = 320
MIDDLE = -3  # the word that straddles the junction
SCALES = (1.5 * np.diff(EDGES) ** -0.6).astype(np.float32)
NEAR_STARTS, NEAR = (-8, -26), 32  # the bases that are given one by one
SUMMED = CHANNELS * (EDGES.shape[1] - 1)
FEATURES = SUMMED + 4 * NEAR + 1


def describe(
    text: Text, keys: Keys, odds: Floats, table: NDArray[np.int32], rows: NDArray, out: Floats
) -> NDArray[np.int32]:
    """Fill row `rows[i]` of `out` for each sorted site, and return the running sums at each."""
    describe_bases(text.bases, text.ends, keys, odds, rows, out, SUMMED)
    return _sum_words(text.words, text.ends, keys, table, EDGES, SCALES * GRAIN, rows, out)


@kernel
def describe_bases(
    bases: NDArray, ends: NDArray, keys: Keys, odds: Floats, rows: NDArray, out: Floats, column: int
) -> None:
    """From `column` on: a flag for each nearby base, then the gate's log odds."""
    record = 0
    for site in range(len(keys)):
        junction, row = keys[site] >> 1, out[rows[site], column:]
        while ends[record + 1] < junction:
            record += 1
        row[:] = 0
        start = junction + NEAR_STARTS[keys[site] & 1]
        for at in range(max(start, ends[record] + 1), min(start + NEAR, ends[record + 1])):
            if bases[at] < N:
                row[4 * (at - start) + bases[at]] = 1
        # The network never learned from sites far below the gate's cut-off.
        row[4 * NEAR] = max(odds[site], -9) / 3 + 1


@kernel
def _sum_words(
    words: NDArray,
    ends: NDArray,
    keys: Keys,
    table: NDArray,
    edges: NDArray,
    scales: Floats,
    rows: NDArray,
    out: Floats,
) -> NDArray:
    middles = np.empty((len(keys), CHANNELS), np.int32)
    sums, ring = np.zeros((1024, CHANNELS), np.int32), 1023
    total = np.zeros(CHANNELS, np.int32)
    done = record = 0
    for site in range(len(keys)):
        junction, kind, row = keys[site] >> 1, keys[site] & 1, out[rows[site]]
        while ends[record + 1] < junction:
            record += 1
        low, high = ends[record] + 1, ends[record + 1]
        done = max(done, junction - REACH)
        while done <= min(junction + REACH, high):
            word, at = words[np.uint64(done)], np.uint64(done & ring)
            for channel in range(CHANNELS):
                sums[at, channel] = total[channel]
                total[channel] += table[word, channel]
            done += 1
        middles[site] = sums[max(junction + MIDDLE, low) & ring]
        for part in range(edges.shape[1] - 1):
            first = np.uint64(min(max(junction + edges[kind, part], low), high) & ring)
            last = np.uint64(min(max(junction + edges[kind, part + 1], low), high) & ring)
            scale, column = scales[kind, part], np.uint64(part * CHANNELS)
            for channel in range(CHANNELS):
                inside = np.int32(sums[last, channel] - sums[first, channel])
                row[column + np.uint64(channel)] = np.float32(inside) * scale
    return middles
