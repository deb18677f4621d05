import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_predict

from splicewise.errors import DataError
from splicewise.evaluation.folds import assign_folds, cross_validate, split_folds


def test_folds_are_stratified_and_seeded():
    labels = np.arange(103) < 23
    folds = assign_folds(labels, 10, seed=1)
    assert set(np.bincount(folds[labels])) == {2, 3}
    assert set(np.bincount(folds[~labels])) == {8}
    assert (folds == assign_folds(labels, 10, seed=1)).all()
    assert (folds != assign_folds(labels, 10, seed=2)).any()


def test_groups_stay_whole_while_both_classes_are_spread():
    rng = np.random.default_rng(0)
    groups = np.concatenate([rng.integers(200, size=1000), rng.integers(150, 250, size=9000)])
    labels = np.arange(len(groups)) < 1000
    folds = assign_folds(labels, 5, 0, groups.astype(str))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert np.bincount(folds[labels]) == pytest.approx([200] * 5, rel=0.1)
    assert np.bincount(folds[~labels]) == pytest.approx([1800] * 5, rel=0.1)


def test_too_few_groups_are_refused():
    with pytest.raises(DataError, match="3 folds need at least 3 groups"):
        assign_folds([1, 1, 1, 0, 0, 0], 3, 0, groups=list("aabcde"))


def test_cross_validation_agrees_with_scikit_learn():
    features = np.random.default_rng(0).normal(size=(60, 3))
    labels = features[:, 0] > 0
    folds = assign_folds(labels, 4, 0)
    expected = cross_val_predict(
        RidgeClassifier(), features, labels, cv=split_folds(folds), method="decision_function"
    )
    assert cross_validate(RidgeClassifier(), features, labels, folds) == pytest.approx(expected)
