"""The support vector machines behind `sequence` and `esm`, and their files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splicewise.factors.rbf import Matrix, rbf_kernel, squared_distances, standardise
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import save_arrays

KIND = "factors"
NAMES = ("sequence", "esm")
_LEVELS = 127  # support vectors are kept as bytes, in a quarter of the room


@dataclass(frozen=True)
class Classifier:
    """An RBF SVM with a logistic calibration.

    `metadata` holds `features` (the descriptors' name, or `esm` with `esm_model`), `gamma`,
    `unit_length`, `slope`, `offset` (the log odds at a score of zero, were half of all proteins
    factors), `prevalence` and `training`.
    """

    metadata: dict[str, Any]
    centre: Matrix
    scale: Matrix
    support: Matrix
    coefficients: Matrix
    intercept: float

    def scores(self, features: NDArray) -> NDArray[np.float32]:
        """The SVM's decision values."""
        scaled = standardise(features, self.centre, self.scale, self.metadata["unit_length"])
        distances = squared_distances(scaled, self.support)
        return rbf_kernel(distances, self.metadata["gamma"]) @ self.coefficients + self.intercept

    def log_odds(self, features: NDArray) -> NDArray[np.float64]:
        """Of being a factor, were half of all proteins factors."""
        scores = self.scores(features).astype(np.float64)
        return self.metadata["slope"] * scores + self.metadata["offset"]

    def save(self, path: PathLike) -> None:
        step = np.maximum(np.abs(self.support).max(axis=0), 1e-12) / _LEVELS
        arrays = {
            "centre": self.centre,
            "scale": self.scale,
            "step": step,
            "support": np.rint(self.support / step).astype(np.int8),
            "coefficients": self.coefficients,
            "intercept": np.array(self.intercept),
        }
        save_arrays(path, KIND, self.metadata, arrays)

    @classmethod
    def from_arrays(cls, metadata: dict[str, Any], arrays: Mapping[str, NDArray]) -> "Classifier":
        support = arrays["support"] * arrays["step"]
        parts = arrays["centre"], arrays["scale"], support, arrays["coefficients"]
        return cls(metadata, *parts, float(arrays["intercept"]))


def probabilities(
    scores: NDArray, slope: float, offset: float, prevalence: float
) -> NDArray[np.float64]:
    """The chance of being a factor, for a protein from a pool with this share of factors.

    >>> probabilities(np.array([0.0]), slope=2, offset=0, prevalence=0.2).round(3).tolist()
    [0.2]
    """
    log_odds = slope * scores.astype(np.float64) + offset + np.log(prevalence / (1 - prevalence))
    return np.exp(-np.logaddexp(0, -log_odds))
