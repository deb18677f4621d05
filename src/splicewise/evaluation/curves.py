"""ROC and precision-recall curves, and the areas under them. Tied scores form one step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.errors import DataError

Floats = NDArray[np.float64]


class OperatingPoints(NamedTuple):
    """Rows at or above each distinct score, highest first, after a point that accepts nothing."""

    thresholds: Floats
    true_positives: NDArray[np.int64]
    false_positives: NDArray[np.int64]


def checked(labels: ArrayLike, scores: ArrayLike) -> tuple[NDArray[np.bool_], Floats]:
    """Return labels and scores as arrays, refusing those on which no curve is defined."""
    positive, values = np.asarray(labels, dtype=bool), np.asarray(scores, dtype=np.float64)
    if positive.shape != values.shape:
        raise DataError(f"There are {positive.size} labels but {values.size} scores.")
    if positive.all() or not positive.any():
        raise DataError("Evaluation needs both positive and negative examples.")
    if missing := np.isnan(values).sum():
        raise DataError(f"{missing} scores are missing. Drop those rows, or score them -inf.")
    return positive, values


def operating_points(labels: ArrayLike, scores: ArrayLike) -> OperatingPoints:
    """Count true and false positives at every threshold that changes them."""
    positive, values = checked(labels, scores)
    order = np.argsort(-values)
    values = values[order]
    last_of_tie = np.flatnonzero(np.append(values[1:] != values[:-1], True))
    hits = np.cumsum(positive[order])[last_of_tie]
    return OperatingPoints(
        np.append(np.inf, values[last_of_tie]),
        np.append(0, hits),
        np.append(0, last_of_tie + 1 - hits),
    )


def roc_curve(labels: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """Return false and true positive rates, from (0, 0) to (1, 1)."""
    _, hits, alarms = operating_points(labels, scores)
    return alarms / alarms[-1], hits / hits[-1]


def pr_curve(labels: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """Return recall and precision, interpolated as by Davis and Goadrich (2006).

    Within a tie, false positives grow in step with true ones, which bends precision; a straight
    line would overstate it. The curve starts at recall 0 with the precision of its first point.
    """
    _, hits, alarms = operating_points(labels, scores)
    steps = np.maximum(np.diff(hits), 1)
    taken = np.append(0, np.cumsum(steps))
    every_step = np.arange(1, taken[-1] + 1)
    true, false = np.interp(every_step, taken, hits), np.interp(every_step, taken, alarms)
    precision = true / (true + false)
    return np.append(0.0, true / hits[-1]), np.append(precision[0], precision)


def auc_roc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive outscores a negative, with ties counting half.

    >>> auc_roc([1, 1, 0, 0], [3, 2, 2, 1])
    0.875
    """
    false_rate, true_rate = roc_curve(labels, scores)
    return float(np.trapezoid(true_rate, false_rate))


def auc_pr(labels: ArrayLike, scores: ArrayLike) -> float:
    """The area under `pr_curve`. A score that says nothing earns the share of positives.

    >>> auc_pr([1, 0, 0, 0], [7, 7, 7, 7])
    0.25
    """
    recall, precision = pr_curve(labels, scores)
    return float(np.trapezoid(precision, recall))


def thin_curve(x: Floats, y: Floats, points: int = 300) -> tuple[Floats, Floats]:
    """Keep about `points` points, evenly spaced along the curve: enough to draw it."""
    travelled = np.append(0.0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
    keep = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], points)))
    return x[keep], y[keep]
