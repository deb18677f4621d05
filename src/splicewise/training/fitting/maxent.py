"""The maximum entropy model (Yeo and Burge 2004)."""

import numpy as np

from splicewise.compiled import kernel
from splicewise.formats.dna import Bases
from splicewise.sites.models.tables.scorer import MERGED_POSITIONS
from splicewise.training.fitting.base import LikelihoodRatio
from splicewise.training.fitting.counts import Table, Term, pair_frequencies

_MAX_DISTANCE = 4
_PRIOR_WEIGHT = 200  # Chosen on held-out genes of human chrX and Arabidopsis.
_TOLERANCE = 1e-3
_MAX_SWEEPS = 100


class MaximumEntropy(LikelihoodRatio):
    """MEM: the flattest distribution that has the observed frequencies of pairs of bases.

    As in MaxEntScan, a donor's seven flanking positions are constrained in all pairs, and longer
    flanks in pairs up to four apart. That distribution is a Markov chain over overlapping words
    of five positions, so it is fitted exactly without listing its 4^21 outcomes.
    """

    def factors(self, flanks: Bases) -> list[Term]:
        length = flanks.shape[1]
        width = length if length <= MERGED_POSITIONS else _MAX_DISTANCE + 1
        words = _fit_words(pair_frequencies(flanks, _PRIOR_WEIGHT), width)
        tables = [words[0], *(word / word.sum(axis=-1, keepdims=True) for word in words[1:])]
        return [(range(start, start + width), table) for start, table in enumerate(tables)]


def _fit_words(pairs: Table, width: int) -> list[Table]:
    """The distribution of each word of `width` positions, by iterative proportional fitting."""
    words = [np.full((4,) * width, 0.25**width) for _ in range(len(pairs) - width + 1)]
    spans = [slice(start, start + width) for start in range(len(words))]
    targets = [np.ascontiguousarray(pairs[span, span]) for span in spans]
    for _ in range(_MAX_SWEEPS):
        worst = 0.0
        for index, word in enumerate(words):
            if index:
                word *= (words[index - 1].sum(axis=0) / word.sum(axis=-1))[..., None]
            worst = max(worst, _match_pairs(word.reshape(-1), targets[index]))
        # Carry the changes back, so that all words again describe one distribution.
        for index in range(len(words) - 2, -1, -1):
            words[index] *= words[index + 1].sum(axis=-1) / words[index].sum(axis=0)
        if worst < _TOLERANCE:
            break
    return words


@kernel
def _match_pairs(word: Table, targets: Table) -> float:
    """Scale `word` to each pair's target in turn; return the largest relative change."""
    width = len(targets)
    scale = np.empty(16)
    worst = 0.0
    for first in range(width):
        for second in range(first + 1, width):
            high, low = 2 * (width - 1 - first), 2 * (width - 1 - second)
            scale[:] = 0.0
            for cell in range(len(word)):
                scale[(cell >> high & 3) << 2 | cell >> low & 3] += word[cell]
            for pair in range(16):
                scale[pair] = targets[first, second, pair >> 2, pair & 3] / scale[pair]
                worst = max(worst, abs(scale[pair] - 1))
            for cell in range(len(word)):
                word[cell] *= scale[(cell >> high & 3) << 2 | cell >> low & 3]
    return worst
