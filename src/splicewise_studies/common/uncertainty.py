"""Standard errors, 95% intervals and the paired test of two ROC curves."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.evaluation.curves import Floats, checked
from splicewise.evaluation.folds import Seed

Z_95 = 1.959964


class Interval(NamedTuple):
    low: float
    high: float


class PairedTest(NamedTuple):
    """The first AUC-ROC minus the second, with its standard error and two-sided P value."""

    difference: float
    standard_error: float
    p_value: float


def hanley_mcneil_se(area: float, positives: int, negatives: int) -> float:
    """The standard error of an area under a curve (Hanley and McNeil 1982).

    >>> round(hanley_mcneil_se(0.946, 1960, 1960), 4)
    0.0037
    """
    two_positives = area / (2 - area) - area**2
    two_negatives = 2 * area**2 / (1 + area) - area**2
    spread = area * (1 - area) + (positives - 1) * two_positives + (negatives - 1) * two_negatives
    return math.sqrt(max(spread, 0.0) / (positives * negatives))


def delong_test(labels: ArrayLike, first: ArrayLike, second: ArrayLike) -> PairedTest:
    """Test whether two scores of the same rows differ in AUC-ROC (DeLong et al. 1988)."""
    positives, negatives = (
        a - b for a, b in zip(_placements(labels, first), _placements(labels, second), strict=True)
    )
    difference, error = float(positives.mean()), _placement_error(positives, negatives)
    if error == 0:
        return PairedTest(difference, 0.0, float(difference == 0))
    return PairedTest(difference, error, math.erfc(abs(difference) / error / math.sqrt(2)))


def auc_interval(labels: ArrayLike, scores: ArrayLike) -> Interval:
    """DeLong's interval of the AUC-ROC."""
    positives, negatives = _placements(labels, scores)
    area, margin = float(positives.mean()), Z_95 * _placement_error(positives, negatives)
    return Interval(max(area - margin, 0.0), min(area + margin, 1.0))


def _placements(labels: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """For each positive and each negative, the share of the other class that it ranks rightly."""
    positive, values = checked(labels, scores)

    def share_below(own: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        twice = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
        return twice / (2 * len(others))

    true, false = values[positive], values[~positive]
    return share_below(true, false), 1 - share_below(false, true)


def _placement_error(positives: Floats, negatives: Floats) -> float:
    return math.sqrt(sum(side.var(ddof=1) / len(side) for side in (positives, negatives)))


def wilson_interval(successes: int, trials: int) -> Interval:
    """The interval of a proportion, sound near 0 and 1 too.

    >>> [round(limit, 2) for limit in wilson_interval(10, 10)]
    [0.72, 1.0]
    """
    if trials == 0:
        return Interval(0.0, 1.0)
    centre = successes + Z_95**2 / 2
    margin = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    total = trials + Z_95**2
    return Interval(max((centre - margin) / total, 0.0), min((centre + margin) / total, 1.0))


def bootstrap_interval(
    statistic: Callable[[NDArray[np.intp]], float],
    groups: ArrayLike,
    seed: Seed,
    resamples: int = 1000,
) -> Interval:
    """The percentile interval of `statistic(rows)` when whole groups of rows are resampled.

    `groups` names each row's group; `np.arange(n)` resamples single rows.
    """
    rng = np.random.default_rng(seed)
    names, group_of = np.unique(np.asarray(groups), return_inverse=True)
    rows = np.arange(len(group_of))
    values = []
    for _ in range(resamples):
        copies = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
        values.append(statistic(np.repeat(rows, copies[group_of])))
    return Interval(*np.nanquantile(values, [0.025, 0.975]).tolist())
