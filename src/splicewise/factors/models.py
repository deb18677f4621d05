"""Factor models by name or file, as functions from sequences to the columns of the table."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from splicewise.assets import SHIPPED
from splicewise.errors import DataError, UsageError
from splicewise.factors.classifier import KIND, Classifier, probabilities
from splicewise.factors.descriptors import DESCRIPTORS, describe
from splicewise.factors.esm import Embedder
from splicewise.factors.evidence import Columns, Pool, explain
from splicewise.factors.family import FAMILY_FEATURES, FamilyModel
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays

NAMES = ("family", "blend", "sequence", "esm")
_BLENDED = ("esm_binding", "esm")  # factors against RNA-binding proteins, and against ordinary ones


class Predictor(NamedTuple):
    """`rna_binding` is None if the model does not know RNA-binding proteins."""

    columns: Callable[[list[str]], Columns]
    prevalence: float
    rna_binding: float | None


def load_model(model: PathLike) -> FamilyModel | Classifier:
    """What a shipped file or the user's holds. For `blend` that is `family`."""
    if model in NAMES:
        return _shipped("family" if model == "blend" else model)
    if not Path(model).exists():
        raise UsageError(f"there is no model {model}; expected {', '.join(NAMES)} or a model file")
    return _read(model)


@cache
def _shipped(name: PathLike) -> FamilyModel | Classifier:
    return _read(SHIPPED / f"{KIND}_{name}.npz")


def _read(path: PathLike) -> FamilyModel | Classifier:
    metadata, arrays = load_arrays(path, KIND)
    try:
        features = metadata["features"]
        if features == FAMILY_FEATURES:
            return FamilyModel.from_arrays(metadata, arrays)
        if features in (DESCRIPTORS, "esm"):
            return Classifier.from_arrays(metadata, arrays)
    except (KeyError, ValueError) as error:
        raise DataError(f"the model {path} is damaged ({error})") from error
    raise DataError(f"the model uses the features {features}; upgrade Splicewise to run it")


def load_predictor(
    model: PathLike, prevalence: float | None, rna_binding: float | None
) -> Predictor:
    """A share that is None is taken from the model, and so from the proteome that it learnt."""
    if prevalence is not None and not 0 < prevalence < 1:
        raise UsageError(f"the prevalence is {prevalence}; expected a fraction such as 0.02 for 2%")
    if rna_binding is not None and not 0 <= rna_binding <= 1:
        raise UsageError(
            f"the share of RNA-binding proteins is {rna_binding}; expected a fraction such as 0.8 "
            "for 80%"
        )
    fitted = load_model(model)
    assumed = prevalence or fitted.metadata["prevalence"]
    if isinstance(fitted, FamilyModel):
        pool = Pool(assumed, fitted.metadata["rna_binding"] if rna_binding is None else rna_binding)
        svms = (cast(Classifier, _shipped(name)) for name in _BLENDED)
        second = _log_odds(*svms) if model == "blend" else None
        return Predictor(partial(explain, fitted, pool=pool, second_opinion=second), *pool)
    if rna_binding is not None:
        raise UsageError(
            f"the model {model} does not know RNA-binding proteins, so it cannot use their share; "
            "choose family or blend"
        )
    log_odds = _log_odds(fitted)
    return Predictor(
        lambda sequences: {"probability": probabilities(log_odds(sequences)[:, 0], 1, 0, assumed)},
        assumed,
        None,
    )


def _log_odds(*svms: Classifier) -> Callable[[Sequence[str]], NDArray]:
    """A column for each SVM. They share their features, which are computed once."""
    about = svms[0].metadata
    features = Embedder(about["esm_model"]).embed if about["features"] == "esm" else describe

    def log_odds(sequences: Sequence[str]) -> NDArray:
        values = features(sequences)
        return np.column_stack([svm.log_odds(values) for svm in svms])

    return log_odds
