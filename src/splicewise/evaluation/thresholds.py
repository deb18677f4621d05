"""Choosing a threshold, and what follows from it. A score at the threshold is a positive call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from splicewise.evaluation.curves import operating_points


def balanced_threshold(labels: ArrayLike, scores: ArrayLike) -> float:
    """The threshold at which sensitivity comes closest to specificity.

    It lies midway between the lowest score accepted and the highest rejected.

    >>> balanced_threshold([1, 1, 0, 0], [9, 6, 4, 1])
    5.0
    """
    thresholds, hits, alarms = operating_points(labels, scores)
    gap = np.abs(hits / hits[-1] - (1 - alarms / alarms[-1]))
    best = 1 + int(np.argmin(gap[1:]))
    around = thresholds[best : best + 2]
    return float(around.mean() if np.isfinite(around).all() else around[0])


class Confusion(NamedTuple):
    """Calls against the truth. A rate with nothing to divide by is NaN."""

    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int

    @property
    def sensitivity(self) -> float:
        return _share(self.true_positives, self.false_negatives)

    @property
    def specificity(self) -> float:
        return _share(self.true_negatives, self.false_positives)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.false_positives)

    @property
    def accuracy(self) -> float:
        right = self.true_positives + self.true_negatives
        return _share(right, sum(self) - right)


def _share(part: int, rest: int) -> float:
    return part / (part + rest) if part + rest else float("nan")


def confusion(labels: ArrayLike, calls: ArrayLike) -> Confusion:
    """Count the four outcomes of yes-or-no calls, such as `scores >= threshold`.

    >>> confusion([1, 1, 0, 0], [1, 0, 0, 0]).sensitivity
    0.5
    """
    real, called = np.asarray(labels, dtype=bool), np.asarray(calls, dtype=bool)
    outcomes = (real & called, ~real & called, ~real & ~called, real & ~called)
    return Confusion(*(int(outcome.sum()) for outcome in outcomes))
