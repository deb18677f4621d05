"""Turn a validated SVM into a calibrated model for `splicewise factors`."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from splicewise.factors.classifier import Classifier
from splicewise.factors.rbf import standardise
from splicewise_studies.factors.study import Study
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import Validated


def calibrate(model: Validated, study: Study) -> tuple[float, float]:
    """Platt's slope and offset, from held-out scores, with the training prevalence taken out."""
    train = study.rows("train")
    labels = study.labels[train]
    fitted = LogisticRegression(C=100).fit(model.scores[train, None], labels)
    prior_odds = labels.sum() / (~labels).sum()
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0] - np.log(prior_odds))


def export_svm(svms: SvmGrid, model: Validated, study: Study, **metadata: Any) -> Classifier:
    """The final model of `validate`, which has seen the training proteins only."""
    train, (cost, gamma) = study.rows("train"), model.setting.tolist()
    values = svms.features(train)[train]
    centre, scale = svms.scaling(values)
    known = standardise(values, centre, scale, svms.unit_length)
    with threadpool_limits(1):
        (coefficients,), (intercept,) = svms.solve(known, train, [(cost, gamma)])
    slope, offset = calibrate(model, study)
    factors = int(study.labels[train].sum())
    metadata |= {
        "cost": cost,
        "gamma": gamma,
        "unit_length": svms.unit_length,
        "slope": slope,
        "offset": offset,
        "prevalence": study.prevalence,
        "training": f"{factors} splicing factors and {len(train) - factors} other human proteins",
    }
    support = coefficients != 0
    return Classifier(metadata, centre, scale, known[support], coefficients[support], intercept)
