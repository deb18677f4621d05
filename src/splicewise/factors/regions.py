"""Stretches of biased composition: rich in RS dipeptides, or of low complexity."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, Packed

PLAIN, LOW_COMPLEXITY, RS_RICH = range(3)
KIND_NAMES = {LOW_COMPLEXITY: "low_complexity", RS_RICH: "rs_rich"}
WINDOW = 20
_LEAST_BITS, _LEAST_RS_PAIRS = 2.7, 6
_R, _S = map(AMINO_ACIDS.index, "RS")
# A window's entropy is log2(WINDOW) - sum(n log2 n) / WINDOW. Thousandths keep the sum exact.
_COUNTS = np.arange(WINDOW + 1)
_N_LOG_N = np.rint(1000 * _COUNTS * np.log2(np.maximum(_COUNTS, 1))).astype(np.int64)
_MOST_N_LOG_N = round(1000 * WINDOW * (np.log2(WINDOW) - _LEAST_BITS))


class Region(NamedTuple):
    """Residues `start:end` of the protein in row `protein`."""

    protein: int
    kind: str
    start: int
    end: int


def mark_bias(proteins: Packed) -> NDArray[np.uint8]:
    """Each residue's kind, by the windows that hold it. `RS_RICH` wins over `LOW_COMPLEXITY`."""
    marks = np.zeros(len(proteins.residues), np.uint8)
    _mark(*proteins, _N_LOG_N, np.zeros(UNKNOWN + 1, np.int64), marks)
    return marks


def biased_regions(proteins: Packed, most: int) -> list[Region]:
    """Of each kind, each protein's `most` longest regions that are at least a window long.

    >>> from splicewise.formats.proteins import pack
    >>> biased_regions(pack(["MKV", "Q" * 30]), most=3)
    [Region(protein=1, kind='low_complexity', start=0, end=30)]
    """
    marks, bounds = mark_bias(proteins), proteins.bounds
    edges = np.union1d(np.flatnonzero(marks[1:] != marks[:-1]) + 1, bounds)
    chosen = (marks[edges[:-1]] != PLAIN) & (np.diff(edges) >= WINDOW)
    starts, ends = edges[:-1][chosen], edges[1:][chosen]
    rows, kinds = np.searchsorted(bounds, starts, "right") - 1, marks[starts]
    groups = rows * (RS_RICH + 1) + kinds
    order = np.lexsort((starts - ends, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    found = np.column_stack([rows, kinds, starts - bounds[rows], ends - bounds[rows]])
    return [
        Region(row, KIND_NAMES[kind], start, end)
        for row, kind, start, end in found[order[ranks < most]].tolist()
    ]


@kernel
def _mark(
    residues: NDArray, bounds: NDArray, n_log_n: NDArray, counts: NDArray, marks: NDArray
) -> None:
    for row in range(len(bounds) - 1):
        first, total, pairs = bounds[row], 0, 0
        for letter in range(len(counts)):
            counts[letter] = 0
        for at in range(first, bounds[row + 1]):
            if at - WINDOW >= first:
                old, following = residues[at - WINDOW], residues[at - WINDOW + 1]
                total += n_log_n[counts[old] - 1] - n_log_n[counts[old]]
                counts[old] -= 1
                pairs -= (old == _R and following == _S) or (old == _S and following == _R)
            new = residues[at]
            total += n_log_n[counts[new] + 1] - n_log_n[counts[new]]
            counts[new] += 1
            if at > first:
                previous = residues[at - 1]
                pairs += (new == _R and previous == _S) or (new == _S and previous == _R)
            rich = pairs >= _LEAST_RS_PAIRS
            # A run of unknown residues is no evidence of low complexity.
            poor = total - n_log_n[counts[UNKNOWN]] > _MOST_N_LOG_N
            if at - WINDOW + 1 >= first and (rich or poor):
                for inside in range(at - WINDOW + 1, at + 1):
                    if rich or marks[inside] == PLAIN:
                        marks[inside] = RS_RICH if rich else LOW_COMPLEXITY
