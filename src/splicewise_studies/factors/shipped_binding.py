"""Fit the SVM on ESM-2 by which `blend` tells factors from other RNA-binding proteins."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.folds import assign_folds
from splicewise.factors.classifier import Classifier
from splicewise.factors.family import FACTOR
from splicewise_studies.factors.export import fit_classifier
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import held_out_scores

COST, GAMMA = 1, 1  # chosen by cross-validation in homology folds


def fit_binding(
    related: pd.DataFrame, embeddings: NDArray, esm_model: str, fold_count: int, seed: int
) -> Classifier:
    """`related` has the factors and RNA-binding proteins among `split_proteins`' training part."""
    labels, values = (related["class"] == FACTOR).to_numpy(), embeddings.astype(np.float32)
    svms = SvmGrid(lambda _: values, labels, [COST], [GAMMA])
    folds = assign_folds(labels, fold_count, seed, related["cluster"].to_numpy())
    (held_out,) = held_out_scores(svms, folds)
    return fit_classifier(
        svms,
        np.arange(len(labels)),
        (COST, GAMMA),
        held_out,
        "RNA-binding proteins",
        features="esm",
        esm_model=esm_model,
        prevalence=float(labels.mean()),
    )
