"""How well a score tells factors from other proteins, with 95% intervals."""

import numpy as np
from numpy.typing import NDArray

from splicewise.evaluation.curves import Floats, auc_pr, auc_roc
from splicewise.evaluation.thresholds import confusion
from splicewise_studies.common.uncertainty import auc_interval, bootstrap_interval, wilson_interval

RESAMPLES = 500


def measure(
    labels: NDArray[np.bool_], margins: Floats, prevalence: float, seed: int
) -> dict[str, float]:
    """Measure scores whose threshold is zero. Precision is for the given share of factors.

    Each measure `x` comes with `x_low` and `x_high`, if both classes have two or more proteins.
    """
    calls = confusion(labels, margins >= 0)
    true, false, rejected, missed = calls
    found: dict[str, float] = {"factors": true + missed, "others": false + rejected}

    def add(name: str, value: float, interval: tuple[float, ...]) -> None:
        found[name], found[f"{name}_low"], found[f"{name}_high"] = value, *interval

    add("sensitivity", calls.sensitivity, wilson_interval(true, true + missed))
    add("specificity", calls.specificity, wilson_interval(rejected, rejected + false))
    found["accuracy"] = calls.accuracy
    if min(found["factors"], found["others"]) < 2:
        return found

    def area_under_pr(rows: NDArray[np.intp]) -> float:
        one_class = labels[rows].all() or not labels[rows].any()
        return np.nan if one_class else auc_pr(labels[rows], margins[rows])

    add("auc_roc", auc_roc(labels, margins), auc_interval(labels, margins))
    spread = bootstrap_interval(area_under_pr, np.arange(len(labels)), seed, RESAMPLES)
    add("auc_pr", auc_pr(labels, margins), spread)
    # Resampling proteins comes to resampling the four counts.
    drawn = np.random.default_rng(seed).multinomial(
        len(labels), np.divide(calls, len(labels)), 5000
    )
    for name, values in _from_counts(np.vstack([calls, drawn]), prevalence).items():
        add(name, values[0], tuple(np.quantile(values[1:], [0.025, 0.975])))
    return found


def _from_counts(counts: NDArray, prevalence: float) -> dict[str, Floats]:
    """MCC and precision for each row of counts; zero where nothing is called or all is."""
    true, false, rejected, missed = counts.T.astype(float)
    totals = (true + false) * (true + missed) * (rejected + false) * (rejected + missed)
    right = prevalence * true / np.maximum(true + missed, 1)
    wrong = (1 - prevalence) * false / np.maximum(false + rejected, 1)
    return {
        "mcc": (true * rejected - false * missed) / np.sqrt(np.maximum(totals, 1)),
        "precision": right / np.maximum(right + wrong, 1e-300),
    }
