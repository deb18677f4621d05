"""Markov chains of order 0 and 1."""

from splicewise.formats.dna import Bases
from splicewise.training.fitting.base import LikelihoodRatio
from splicewise.training.fitting.counts import Term, base_frequencies, pair_frequencies


class WeightMatrix(LikelihoodRatio):
    """WMM: positions are independent."""

    def factors(self, flanks: Bases) -> list[Term]:
        return [([position], row) for position, row in enumerate(base_frequencies(flanks))]


class MarkovChain(LikelihoodRatio):
    """MM1, the weight array model: a base depends on the one before it."""

    def factors(self, flanks: Bases) -> list[Term]:
        pairs = pair_frequencies(flanks, prior_weight=16)
        given_first = pairs / pairs.sum(axis=3, keepdims=True)
        steps: list[Term] = [([i, i + 1], given_first[i, i + 1]) for i in range(len(pairs) - 1)]
        return [([0], base_frequencies(flanks)[0]), *steps]
