"""A grid of RBF support vector machines that share their distances and kernels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import sklearn
from numpy.typing import NDArray
from sklearn.svm import SVC

from splicewise.evaluation.curves import Floats
from splicewise.factors.rbf import Matrix, rbf_kernel, squared_distances, standardise
from splicewise_studies.factors.study import Rows

Setting = tuple[float, float]
_STRIP = 16  # rows of a kernel that stay in the processor's cache


@dataclass(frozen=True)
class SvmGrid:
    """Class-weighted SVMs on standardised features, for each cost and gamma.

    `features(fit)` gives the features of all proteins, chosen by looking at the rows `fit` alone.
    `weights` multiply the standardised columns. A gamma is relative: it is divided by the sum of
    the squared weights, which by default is the number of features.
    """

    features: Callable[[Rows], Matrix]
    labels: NDArray[np.bool_]
    costs: Sequence[float]
    gammas: Sequence[float]
    weights: Matrix | None = None
    unit_length: bool = False

    @property
    def settings(self) -> list[Setting]:
        return list(product(self.costs, self.gammas))

    def scores(self, fit: Rows, scored: Rows, settings: Sequence[Setting]) -> Floats:
        values = self.features(fit)
        centre, scale = self.scaling(values[fit])
        known = standardise(values[fit], centre, scale, self.unit_length)
        coefficients, intercepts = self.solve(known, fit, settings)
        support = coefficients.any(axis=0)
        # Rounding would break the ties between equal rows, which are common among domains.
        twins = pd.factorize(np.array([row.tobytes() for row in values[scored]], dtype=object))[0]
        distinct = scored[np.unique(twins, return_index=True)[1]]
        unknown = standardise(values[distinct], centre, scale, self.unit_length)
        distances = squared_distances(known[support], unknown)
        scores = np.empty((len(settings), len(distinct)))
        for gamma, rows in _by_gamma(settings).items():
            scores[rows] = coefficients[rows][:, support] @ rbf_kernel(distances, gamma)
        return scores[:, twins] + intercepts[:, None]

    def scaling(self, values: Matrix) -> tuple[Matrix, Matrix]:
        """What to subtract from each column, and then multiply it by."""
        weights = np.ones(values.shape[1]) if self.weights is None else self.weights
        spread = values.std(axis=0, dtype=np.float64)
        scale = weights / np.linalg.norm(weights) / np.where(spread > 1e-9, spread, 1)
        return values.mean(axis=0, dtype=np.float64).astype(np.float32), scale.astype(np.float32)

    def solve(self, known: Matrix, fit: Rows, settings: Sequence[Setting]) -> tuple[Matrix, Floats]:
        """For each setting, a coefficient for each of the scaled rows `known`, and an intercept."""
        distances = squared_distances(known, known)
        coefficients = np.zeros((len(settings), len(fit)), np.float32)
        intercepts = np.empty(len(settings))
        kernel = np.empty(distances.shape)
        for gamma, rows in _by_gamma(settings).items():
            for first in range(0, len(fit), _STRIP):
                kernel[first : first + _STRIP] = rbf_kernel(
                    distances[first : first + _STRIP], gamma
                )
            for row in rows:
                svm = SVC(C=settings[row][0], kernel="precomputed", class_weight="balanced")
                with sklearn.config_context(assume_finite=True):
                    svm.fit(kernel, self.labels[fit])
                coefficients[row, svm.support_] = svm.dual_coef_[0]
                intercepts[row] = svm.intercept_[0]
        return coefficients, intercepts


def _by_gamma(settings: Sequence[Setting]) -> dict[float, list[int]]:
    rows: dict[float, list[int]] = {}
    for row, (_, gamma) in enumerate(settings):
        rows.setdefault(gamma, []).append(row)
    return rows
