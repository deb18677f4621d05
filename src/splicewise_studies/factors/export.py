"""Turn a validated SVM into a calibrated model for `splicewise factors`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from splicewise.factors.classifier import Classifier
from splicewise.factors.rbf import standardise
from splicewise_studies.factors.study import Rows, Study
from splicewise_studies.factors.svm import Setting, SvmGrid
from splicewise_studies.factors.validation import Validated


def calibrate(held_out: NDArray, labels: NDArray[np.bool_]) -> tuple[float, float]:
    """Platt's slope and offset, with the training prevalence taken out."""
    fitted = LogisticRegression(C=100).fit(held_out[:, None], labels)
    prior_odds = labels.sum() / (~labels).sum()
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0] - np.log(prior_odds))


def export_svm(svms: SvmGrid, model: Validated, study: Study, **metadata: Any) -> Classifier:
    """The final model of `validate`, which has seen the training proteins only."""
    cost, gamma = model.setting.tolist()
    metadata["prevalence"] = study.prevalence
    return fit_classifier(
        svms, study.rows("train"), (cost, gamma), model.scores, "human proteins", **metadata
    )


def fit_classifier(
    svms: SvmGrid, train: Rows, setting: Setting, held_out: NDArray, others: str, **metadata: Any
) -> Classifier:
    """`held_out` has the scores to calibrate by, and `others` says what the negatives are."""
    values, labels = svms.features(train)[train], svms.labels[train]
    centre, scale = svms.scaling(values)
    known = standardise(values, centre, scale, svms.unit_length)
    with threadpool_limits(1):
        (coefficients,), (intercept,) = svms.solve(known, train, [setting])
    slope, offset = calibrate(held_out[train], labels)
    metadata |= {
        "cost": setting[0],
        "gamma": setting[1],
        "unit_length": svms.unit_length,
        "slope": slope,
        "offset": offset,
        "training": f"{labels.sum()} splicing factors and {(~labels).sum()} other {others}",
    }
    support = coefficients != 0
    return Classifier(metadata, centre, scale, known[support], coefficients[support], intercept)
