"""The sum of absolute errors (Meher et al. 2014)."""

from itertools import combinations
from typing import ClassVar

import numpy as np

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import CORE, Site, Window
from splicewise.training.fitting.base import WindowModel
from splicewise.training.fitting.counts import Table, Term, pair_counts


class SumOfAbsoluteErrors(WindowModel):
    """SAE: how much better each base predicts every other in true sites than in false ones.

    The score is the sum over i != j of p_true(s_i | t_j) - p_false(s_i | t_j). That is the scale
    of the paper's thresholds, with the sign of its web server: higher is more real.
    """

    windows: ClassVar[dict[Site, Window]] = {"donor": Window(3, 8), "acceptor": CORE["acceptor"]}
    canonical_score = 0.0

    def flank_terms(self, true: Bases, false: Bases) -> list[Term]:
        gain = _both_conditionals(true) - _both_conditionals(false)
        return [(pair, gain[pair]) for pair in combinations(range(len(gain)), 2)]

    def units_per_bit(self, terms: list[Term], true: Bases, false: Bases) -> float:
        # SAE is no likelihood ratio, so take the slope of a linear discriminant on its scores.
        real, decoy = _sample_scores(terms, true), _sample_scores(terms, false)
        gap = real.mean() - decoy.mean()
        return float((real.var() + decoy.var()) / 2 / gap * np.log(2)) if gap > 0 else 1.0


def _both_conditionals(flanks: Bases) -> Table:
    """p(s_i | t_j) + p(t_j | s_i) as [i, j, s, t]; a base that was never seen predicts nothing."""
    counts = pair_counts(flanks)
    seen = [np.maximum(counts.sum(axis=axis, keepdims=True), 1) for axis in (2, 3)]
    return counts / seen[0] + counts / seen[1]


def _sample_scores(terms: list[Term], flanks: Bases) -> Table:
    sample = flanks[:: 1 + len(flanks) // 1000]
    return np.sum([table[tuple(sample[:, where].T)] for where, table in terms], axis=0)
