"""A fitted splicing-factor model, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splicewise.assets import SHIPPED
from splicewise.errors import DataError, UsageError
from splicewise.factors.rbf import Matrix, rbf_kernel, squared_distances, standardise
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays, save_arrays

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


def load_classifier(model: PathLike) -> Classifier:
    """A shipped model by name, or a file that the workflow wrote."""
    path = SHIPPED / f"{KIND}_{model}.npz" if model in NAMES else Path(model)
    if model not in NAMES and not path.exists():
        raise UsageError(f"there is no model {model}; expected {', '.join(NAMES)} or a model file")
    metadata, arrays = load_arrays(path, KIND)
    try:
        support = arrays["support"] * arrays["step"]
        parts = arrays["centre"], arrays["scale"], support, arrays["coefficients"]
        return Classifier(metadata, *parts, float(arrays["intercept"]))
    except (KeyError, ValueError) as error:
        raise DataError(f"the model {path} is damaged ({error})") from error


def probabilities(
    scores: NDArray, slope: float, offset: float, prevalence: float
) -> NDArray[np.float64]:
    """The chance of being a factor, for a protein from a pool with this share of factors.

    >>> probabilities(np.array([0.0]), slope=2, offset=0, prevalence=0.2).round(3).tolist()
    [0.2]
    """
    log_odds = slope * scores.astype(np.float64) + offset + np.log(prevalence / (1 - prevalence))
    return np.exp(-np.logaddexp(0, -log_odds))
