"""Maximal dependence decomposition (Burge and Karlin 1997)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Site, Window
from splicewise.sites.models.tables.scorer import MERGED_POSITIONS
from splicewise.training.fitting.base import WindowModel
from splicewise.training.fitting.counts import (
    Table,
    Term,
    base_counts,
    base_frequencies,
    pair_counts,
)

_SIGNIFICANT = 16.27  # Chi-square with three degrees of freedom at P = 0.001.
_CONSENSUS_SHARE = 0.3
# Every table spans all the positions that are split on, so long flanks can afford only a few.
_SPLIT_POSITIONS_OF_LONG_FLANKS = 3


class _Node(NamedTuple):
    flanks: Bases
    allowed: NDArray[np.bool_]  # [position, base]: the bases that lead here.


class DependenceTree(WindowModel):
    """MDD: a tree of splits on consensus bases, with a weight matrix in each leaf.

    Leaves keep at least `min_leaf` true sites. False sites get a single weight matrix.
    """

    def __init__(
        self, site: Site = "donor", window: Window | None = None, min_leaf: int = 175
    ) -> None:
        super().__init__(site, window)
        self.min_leaf = min_leaf

    def flank_terms(self, true: Bases, false: Bases) -> list[Term]:
        leaves, used = _grow(true, self.min_leaf)
        counts = np.array([(base_counts(leaf.flanks) + 0.5) * leaf.allowed for leaf in leaves])
        bits = np.log2(
            counts / counts.sum(axis=2, keepdims=True) / base_frequencies(false),
            out=np.zeros_like(counts),
            where=counts > 0,
        )
        leaf_of = np.empty((4,) * len(used), dtype=np.intp)
        for number, leaf in enumerate(leaves):
            leaf_of[np.ix_(*leaf.allowed[used])] = number
        path = np.log2([len(leaf.flanks) / len(true) for leaf in leaves])[leaf_of]
        for position, base in zip(used, np.indices(leaf_of.shape, sparse=True), strict=True):
            path = path + bits[leaf_of, position, base]
        terms: list[Term] = [(used, path)] if used else []
        for position in sorted(set(range(true.shape[1])) - set(used)):
            where = sorted([*used, position])
            terms.append((where, np.moveaxis(bits[leaf_of, position], -1, where.index(position))))
        return terms


def _grow(flanks: Bases, min_leaf: int) -> tuple[list[_Node], list[int]]:
    """Split breadth first; return the leaves and the positions that were split on."""
    length = flanks.shape[1]
    most_used = length if length <= MERGED_POSITIONS else _SPLIT_POSITIONS_OF_LONG_FLANKS
    shares = base_frequencies(flanks)
    consensus = shares >= np.minimum(shares.max(axis=1, keepdims=True), _CONSENSUS_SHARE)
    used = np.zeros(length, dtype=bool)
    waiting, leaves = [_Node(flanks, np.ones((length, 4), dtype=bool))], []
    while waiting:
        node = waiting.pop(0)
        matches = (base_counts(node.flanks) * consensus).sum(axis=1)
        chi_square = _chi_squares(node.flanks, consensus)
        eligible = (
            (np.minimum(matches, len(node.flanks) - matches) >= min_leaf)
            & (chi_square.max(axis=1) > _SIGNIFICANT)
            & (used | (used.sum() < most_used))
        )
        if not eligible.any():
            leaves.append(node)
            continue
        position = np.argmax(chi_square.sum(axis=1) * eligible)
        used[position] = True
        for side in (consensus[position], ~consensus[position]):
            allowed = node.allowed.copy()
            allowed[position] = side
            waiting.append(_Node(node.flanks[side[node.flanks[:, position]]], allowed))
    return leaves, np.flatnonzero(used).tolist()


def _chi_squares(flanks: Bases, consensus: NDArray[np.bool_]) -> Table:
    """[i, j]: the dependence of the base at j on whether position i has its consensus."""
    sides = np.stack([consensus, ~consensus], axis=1).astype(np.float64)
    observed = sides[:, None] @ pair_counts(flanks)
    expected = observed.sum(axis=3, keepdims=True) * observed.sum(axis=2, keepdims=True)
    expected /= len(flanks)
    statistic = ((observed - expected) ** 2 / np.maximum(expected, 1e-12)).sum(axis=(2, 3))
    np.fill_diagonal(statistic, 0)
    return statistic
