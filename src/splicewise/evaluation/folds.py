"""Cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.errors import DataError

Seed = int | np.random.Generator


def assign_folds(
    labels: ArrayLike, count: int, seed: Seed, groups: ArrayLike | None = None
) -> NDArray[np.intp]:
    """Give each row a fold from 0 to `count - 1`, spreading both classes evenly.

    Rows of one group (a gene, a protein family) stay in one fold.

    >>> np.bincount(assign_folds([True] * 4 + [False] * 8, 4, seed=1)).tolist()
    [3, 3, 3, 3]
    """
    positive = np.asarray(labels, dtype=bool)
    rng = np.random.default_rng(seed)
    if groups is not None:
        return _grouped_folds(positive, np.asarray(groups), count, rng)
    _require_enough(positive.sum(), (~positive).sum(), count, "examples")
    order = np.lexsort((rng.random(len(positive)), positive))
    folds = np.empty(len(positive), dtype=np.intp)
    folds[order] = np.arange(len(positive)) % count
    return folds


def _grouped_folds(
    positive: NDArray[np.bool_], groups: NDArray[Any], count: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    names, group_of = np.unique(groups, return_inverse=True)
    sizes = np.column_stack(
        [np.bincount(group_of[rows], minlength=len(names)) for rows in (positive, ~positive)]
    )
    _require_enough((sizes[:, 0] > 0).sum(), (sizes[:, 1] > 0).sum(), count, "groups")
    shares = sizes / sizes.sum(axis=0)
    loads = np.zeros((count, 2))
    fold_of = np.empty(len(names), dtype=np.intp)
    # Largest group first, each to the fold that has least of what the group brings.
    for group in np.lexsort((rng.random(len(names)), -shares.sum(axis=1))):
        fold_of[group] = np.argmin(loads @ shares[group])
        loads[fold_of[group]] += shares[group]
    return fold_of[group_of]


def _require_enough(positives: int, negatives: int, count: int, unit: str) -> None:
    if min(positives, negatives) < count:
        raise DataError(
            f"{count} folds need at least {count} {unit} of each class, but there are {positives} "
            f"positive and {negatives} negative. Use more data or fewer folds."
        )


def split_folds(folds: NDArray[np.intp]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Yield the training and test rows of each fold, as scikit-learn's `cv=` takes them."""
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def cross_validate(
    estimator: Any, features: NDArray[Any], labels: ArrayLike, folds: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Score each row with a copy of the estimator that was fitted to the other folds."""
    from sklearn.base import clone

    labels = np.asarray(labels)
    scores = np.empty(len(labels))
    for train, test in split_folds(folds):
        fitted = clone(estimator).fit(features[train], labels[train])
        scores[test] = fitted.decision_function(features[test])
    return scores
