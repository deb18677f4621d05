"""Models that go beyond the paper, on its split: single kinds of evidence and their blends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from splicewise.evaluation.curves import Floats, auc_roc
from splicewise.factors.descriptors import WEIGHTS, describe
from splicewise.factors.rbf import Matrix
from splicewise.parallel import ordered_map
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.relatives import Relatives
from splicewise_studies.factors.selection import domain_matrix
from splicewise_studies.factors.study import NOT_TRAINED_ON, Rows, Study
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import Learner, Validated, validate, with_thresholds

ANNOTATIONS = ("all domains", "homology")


@dataclass(frozen=True)
class LogisticGrid:
    """Class-weighted logistic regressions, whose settings are values of C."""

    features: Callable[[Rows], Any]
    labels: NDArray[np.bool_]
    settings: Sequence[float]

    def scores(self, fit: Rows, scored: Rows, settings: Sequence[float]) -> Floats:
        values = self.features(fit)
        models = (_logistic(values[fit], self.labels[fit], cost) for cost in settings)
        return np.array([model.decision_function(values[scored]) for model in models])


def sequence_svms(study: Study, embeddings: Matrix | None) -> dict[str, SvmGrid]:
    """The learners that need nothing but a protein's sequence, by their models' names."""
    descriptors = describe(study.proteins["sequence"].tolist())
    grid = partial(SvmGrid, labels=study.labels, costs=(0.25, 1, 4))
    svms = {
        "sequence": grid(lambda _: descriptors, gammas=(1, 2), weights=WEIGHTS, unit_length=True)
    }
    if embeddings is not None:
        svms["esm"] = grid(lambda _: embeddings, gammas=(0.25, 1))
    return svms


def validate_models(
    study: Study, hits: Hits, svms: Mapping[str, SvmGrid], threads: int = 1
) -> dict[str, Validated]:
    """Validate each kind of evidence, then blends of them. Only training labels are read."""
    domains, _ = domain_matrix(study.proteins["domains"])
    # A column of zeros keeps a table without domains workable.
    domains = csr_matrix(domains, shape=(domains.shape[0], domains.shape[1] + 1))
    learners: dict[str, Learner] = {
        **svms,
        "all domains": LogisticGrid(lambda _: domains, study.labels, (0.1, 1)),
        "homology": LogisticGrid(Relatives(hits, study).features, study.labels, (0.1, 1)),
    }
    others = np.flatnonzero(study.roles != "train")

    def run(learner: Learner) -> Validated:
        return validate(learner, study.labels, study.folds, others, auc_roc)

    with threadpool_limits(1):
        models = dict(zip(learners, ordered_map(run, learners.values(), threads), strict=True))
        extras = [(), *((name,) for name in ANNOTATIONS), ANNOTATIONS]
        bases = dict.fromkeys([*((name,) for name in svms), tuple(svms)])
        for names in (base + extra for base in bases for extra in extras):
            if len(names) > 1:
                models[" + ".join(names)] = blend([models[name] for name in names], study)
    return models


def blend(parts: Sequence[Validated], study: Study) -> Validated:
    """Weigh the parts by their held-out scores; for each fold, by scores that never saw it."""
    train = study.folds != NOT_TRAINED_ON

    def weigh(columns: list[Floats], fit: NDArray[np.bool_]) -> Floats:
        values = np.column_stack(columns)
        model = _logistic(values[fit], study.labels[fit], cost=1)
        return values @ model.coef_[0] + model.intercept_[0]

    inner = [
        weigh([part.inner[fold] for part in parts], train & (study.folds != fold))
        for fold in range(study.folds.max() + 1)
    ]
    scores = weigh([part.scores for part in parts], train)
    blended = with_thresholds(np.empty(0), scores, np.array(inner), study.labels, study.folds)
    for fold, row in enumerate(inner):  # these weights, too, must not have seen the protein
        scores[study.folds == fold] = row[study.folds == fold]
    return blended


def choose_best(models: Mapping[str, Validated], study: Study) -> str:
    """The model with the highest cross-validated AUC-ROC."""
    train = study.rows("train")
    return max(models, key=lambda name: auc_roc(study.labels[train], models[name].margins[train]))


def _logistic(values: Any, labels: NDArray[np.bool_], cost: float) -> LogisticRegression:
    return LogisticRegression(C=cost, class_weight="balanced", max_iter=1000).fit(values, labels)
