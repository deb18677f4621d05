"""How well the shipped models rank factors, above ordinary proteins and above RNA-binding ones."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.curves import auc_pr, auc_roc
from splicewise.factors.classifier import Classifier
from splicewise.factors.evidence import PROBABILITIES, Pool, blend_fits
from splicewise.factors.family import CLASSES, FamilyModel
from splicewise.formats.proteins import pack
from splicewise_studies.common.uncertainty import auc_interval
from splicewise_studies.factors.sets import fixed_sample

_FACTOR, _BINDING, _OTHER = range(len(CLASSES))
_COMPARISONS = {
    "factors against others": (_FACTOR, _OTHER),
    "factors against RNA-binding": (_FACTOR, _BINDING),
    "RNA-binding against others": (_BINDING, _OTHER),
}


def predicted_fits(model: FamilyModel, sequences: list[str]) -> NDArray[np.float64]:
    """The class likelihoods that the command would start from."""
    kin = model.from_relatives(model.index.search(pack(sequences)), len(sequences))
    return model.fits(model.from_composition(sequences), kin)


def rankings(name: str, fits: NDArray, model: FamilyModel) -> dict[tuple[str, str], NDArray]:
    """The orders that a user can get, by model and column."""
    odds = Pool(model.metadata["prevalence"], model.metadata["rna_binding"]).log_odds(fits)
    return {(name, column): values for column, values in zip(PROBABILITIES, odds.T, strict=True)}


def embedded_sample(test: pd.DataFrame, others: int | None) -> pd.DataFrame:
    """The test proteins, with at most so many ordinary ones, since embedding them is slow."""
    ordinary = test["class"] == _OTHER
    return pd.concat([test[~ordinary], fixed_sample(test[ordinary], others)])


def esm_rankings(
    model: FamilyModel,
    binding: Classifier,
    esm: Classifier,
    sequences: list[str],
    embeddings: NDArray,
) -> dict[tuple[str, str], NDArray]:
    """`blend` beside the models that it is made of."""
    fits = predicted_fits(model, sequences)
    alone = {
        ("esm", "factor_if_rna"): binding.log_odds(embeddings),
        ("esm", "probability"): esm.log_odds(embeddings),
    }
    blended = rankings("blend", blend_fits(fits, np.column_stack([*alone.values()])), model)
    return rankings("family", fits, model) | alone | blended


def measure_rankings(
    data: str, classes: NDArray, scores: Mapping[tuple[str, str], NDArray]
) -> pd.DataFrame:
    """A row for each ranking and each pair of classes that has two or more proteins a side."""
    rows = []
    for (model, column), values in scores.items():
        for comparison, pair in _COMPARISONS.items():
            compared = np.isin(classes, pair)
            labels, ranked = classes[compared] == pair[0], values[compared]
            counts = int(labels.sum()), int((~labels).sum())
            if min(counts) >= 2:
                areas = auc_roc(labels, ranked), *auc_interval(labels, ranked)
                rows.append(
                    (data, model, column, comparison, *counts, *areas, auc_pr(labels, ranked))
                )
    names = "data model ranked_by comparison positives negatives auc_roc low high auc_pr"
    return pd.DataFrame(rows, columns=names.split())


def measure_family(model: FamilyModel, proteins: pd.DataFrame, held_out: NDArray) -> pd.DataFrame:
    """In cross-validation, and on the test with and without the homologues of training proteins."""
    train, test = (proteins[proteins["part"] == part] for part in ("train", "test"))
    tested = predicted_fits(model, test["sequence"].tolist())
    counted, unrelated = train["used"].to_numpy(), ~test["homologue"].to_numpy()
    parts = {
        "cross-validation": (train[counted], held_out[counted]),
        "independent": (test, tested),
        "independent, without homologues": (test[unrelated], tested[unrelated]),
    }
    return pd.concat(
        measure_rankings(data, rows["class"].to_numpy(), rankings("family", fits, model))
        for data, (rows, fits) in parts.items()
    )
