"""How well a model tells real sites from proximal false ones. Shares are in per cent."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.curves import roc_curve, thin_curve
from splicewise.evaluation.thresholds import confusion


def verdict_shares(real: NDArray[np.bool_], kept: NDArray[np.bool_]) -> dict[str, float]:
    """The paper's four figures. Its "specificity" is the precision of the positive rules."""
    counts = confusion(real, kept)
    return {
        "real_kept": 100 * counts.sensitivity,
        "false_removed": 100 * counts.specificity,
        "error_rate": 100 * (1 - confusion(~real, ~kept).precision),
        "precision": 100 * counts.precision,
    }


def at_same_share(
    real: NDArray[np.bool_], scores: NDArray, reference: NDArray[np.bool_]
) -> dict[str, float]:
    """The highest cut-off that keeps as many real sites as the calls in `reference`, or more."""
    kept = scores >= np.sort(scores[real])[-max(reference[real].sum(), 1)]
    return left_over(real, kept)


def left_over(real: NDArray[np.bool_], kept: NDArray[np.bool_]) -> dict[str, float]:
    return {
        "real": int(real.sum()),
        "real_kept": 100 * kept[real].mean(),
        "false": int((~real).sum()),
        "false_left": int(kept[~real].sum()),
        "false_left_share": 100 * kept[~real].mean(),
    }


def trade_off(real: NDArray[np.bool_], scores: NDArray) -> pd.DataFrame:
    left, kept = thin_curve(*roc_curve(real, scores), points=600)
    return pd.DataFrame({"false_left_share": 100 * left, "real_kept": 100 * kept})
