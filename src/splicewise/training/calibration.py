"""Turns the scores of labelled candidates into probabilities and a default cut-off."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from splicewise.errors import DataError
from splicewise.genome.motifs import Scores
from splicewise.sites.models.base import Calibration

KEPT_PERCENT = 95  # of real sites, by the default cut-off
_BINS = 2000


def calibrate(true: Scores, false: Scores) -> Calibration:
    """Fit to the scores of all real and all false candidates of some genes.

    The genes should not be those that the scorer was fitted to. NaN scores are left out.

    >>> rng = np.random.default_rng(1)
    >>> fit = calibrate(rng.normal(2, 1, 5_000), rng.normal(0, 1, 495_000))
    >>> round(fit.slope), round(fit.threshold, 1), fit.background
    (2, 0.4, 0.01)
    """
    true, false = true[np.isfinite(true)], false[np.isfinite(false)]
    if not len(true) or not len(false) or true.mean() <= false.mean():
        raise DataError("the model cannot tell real sites from false ones; train it on more genes")
    # Millions of false scores carry no more than their histogram does.
    counts, edges = np.histogram(false, _BINS)
    scores = np.concatenate([true, (edges[:-1] + edges[1:]) / 2], dtype=np.float64)
    weights = np.concatenate([np.ones(len(true)), counts])
    fit = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(
        scores[:, None], np.arange(len(scores)) < len(true), weights
    )
    quantiles = np.percentile(true, range(101))
    return Calibration(
        slope=fit.coef_.item(),
        intercept=fit.intercept_.item(),
        threshold=quantiles[100 - KEPT_PERCENT],
        background=len(true) / (len(true) + len(false)),
        quantiles=quantiles.tolist(),
    )
