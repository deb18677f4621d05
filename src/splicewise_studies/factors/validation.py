"""Nested cross-validation: whatever scores a protein was fitted, tuned and cut without it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from splicewise.evaluation.curves import Floats
from splicewise.evaluation.thresholds import balanced_threshold, confusion
from splicewise.formats.files import PathLike
from splicewise_studies.factors.study import NOT_TRAINED_ON, Rows

Merit = Callable[[NDArray[np.bool_], Floats], float]


class Learner(Protocol):
    """A family of models, which share work when they are fitted together."""

    @property
    def settings(self) -> Sequence[Any]:
        """The grid to search."""

    def scores(self, fit: Rows, scored: Rows, settings: Sequence[Any]) -> Floats:
        """A row of scores for each setting, from models that have seen only the rows `fit`."""


class Validated(NamedTuple):
    """What cross-validation gives, with NaN for proteins to which a field does not apply."""

    setting: Floats
    # Training proteins by the model of the other folds, and all others by the final model
    scores: Floats
    threshold: float
    # Each training protein's distance above a threshold; both were tuned without its fold
    margins: Floats
    # `inner[k]` is `scores` as it would be without fold k, but with fold k scored too
    inner: Floats


def balanced_accuracy(labels: NDArray[np.bool_], scores: Floats) -> float:
    """The mean of sensitivity and specificity, with scores above zero as positive calls."""
    calls = confusion(labels, scores > 0)
    return (calls.sensitivity + calls.specificity) / 2


def held_out_scores(learner: Learner, folds: Rows) -> Floats:
    """For each setting, every fold's scores by the model of the other folds."""
    scores = np.full((len(learner.settings), len(folds)), np.nan)
    for fold in range(folds.max() + 1):
        scores[:, folds == fold] = _without(learner, folds, [fold])
    return scores


def mean_merits(scores: Floats, labels: NDArray[np.bool_], folds: Rows, merit: Merit) -> Floats:
    """Each setting's merit, averaged over the folds as `GridSearchCV` does."""
    parts = [folds == fold for fold in np.unique(folds) if fold != NOT_TRAINED_ON]
    return np.array([np.mean([merit(labels[p], row[p]) for p in parts]) for row in scores])


def validate(
    learner: Learner, labels: NDArray[np.bool_], folds: Rows, others: Rows, merit: Merit
) -> Validated:
    """Tune the learner, estimate how well that does, and score the `others`."""
    count = folds.max() + 1
    held_out = held_out_scores(learner, folds)
    # The inner folds are the remaining outer ones, so each fit serves two outer folds.
    inner = np.repeat(held_out[None], count, axis=0)
    for pair in combinations(range(count), 2):
        scores, scored = _without(learner, folds, pair), np.isin(folds, pair)
        for outer, other in (pair, pair[::-1]):
            inner[outer][:, folds == other] = scores[:, folds[scored] == other]

    def best(scores: Floats, folds: Rows) -> int:
        return int(np.argmax(mean_merits(scores, labels, folds, merit)))

    chosen = [
        inner[fold, best(inner[fold], np.where(folds == fold, NOT_TRAINED_ON, folds))]
        for fold in range(count)
    ]
    final = best(held_out, folds)
    setting, scores = learner.settings[final], held_out[final]
    scores[others] = learner.scores(np.flatnonzero(folds != NOT_TRAINED_ON), others, [setting])[0]
    return with_thresholds(np.array(setting, ndmin=1), scores, np.array(chosen), labels, folds)


def with_thresholds(
    setting: Floats, scores: Floats, inner: Floats, labels: NDArray[np.bool_], folds: Rows
) -> Validated:
    """Add thresholds at which sensitivity meets specificity, as they do in the paper."""
    train, margins = folds != NOT_TRAINED_ON, np.full(len(folds), np.nan)
    for fold, row in enumerate(inner):
        rest = train & (folds != fold)
        margins[folds == fold] = row[folds == fold] - balanced_threshold(labels[rest], row[rest])
    threshold = balanced_threshold(labels[train], scores[train])
    return Validated(setting, scores, threshold, margins, inner)


def _without(learner: Learner, folds: Rows, left_out: Sequence[int]) -> Floats:
    scored = np.isin(folds, left_out)
    fit = np.flatnonzero(~scored & (folds != NOT_TRAINED_ON))
    return learner.scores(fit, np.flatnonzero(scored), learner.settings)


def save_validated(path: PathLike, models: Mapping[str, Validated]) -> None:
    """Write results by model name, in order."""
    fields = {
        field: np.array([getattr(model, field) for model in models.values()])
        for field in Validated._fields[1:]
    }
    settings = {f"setting{i}": model.setting for i, model in enumerate(models.values())}
    np.savez_compressed(path, allow_pickle=False, names=list(models), **fields, **settings)


def load_validated(path: PathLike) -> dict[str, Validated]:
    """Read what `save_validated` wrote."""
    with np.load(path) as saved:
        fields = zip(*(saved[field] for field in Validated._fields[1:]), strict=True)
        return {
            str(name): Validated(saved[f"setting{i}"], *values)
            for i, (name, values) in enumerate(zip(saved["names"], fields, strict=True))
        }
