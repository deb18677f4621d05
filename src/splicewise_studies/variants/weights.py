"""Fits the few weights that turn evidence into a score, to the clinical variants and MFASS."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import least_squares, minimize

from splicewise.evaluation.folds import assign_folds, split_folds
from splicewise.variants import score
from splicewise.variants.evidence import Evidence
from splicewise.variants.score import EffectWeights, Weights

FOLDS = 5
CLINICAL_WEIGHT = 3.0  # MFASS has six times the variants, but is not what users bring
NOISE = 0.002  # the share of labels that no sequence explains
START = Weights(-4, 0, 0, 2, 0, 0)


def _evidence(answers: pd.DataFrame) -> Evidence:
    return Evidence(*answers[list(Evidence._fields)].to_numpy(float).T)


def fit_weights(answers: pd.DataFrame) -> Weights:
    """By maximum likelihood, on both sets at once."""
    evidence, positive = _evidence(answers), answers["positive"].to_numpy() == 1
    counts = np.where(answers["set"] == "clinical", CLINICAL_WEIGHT, 1)

    def cost(values: NDArray) -> float:
        chance = NOISE + (1 - 2 * NOISE) * score.combine(evidence, Weights(*values))
        return -counts @ np.log(np.where(positive, chance, 1 - chance))

    return Weights(*minimize(cost, START, method="L-BFGS-B").x.tolist())


def fit_effect(answers: pd.DataFrame) -> EffectWeights:
    """By least squares to MFASS's change in inclusion."""
    mfass = answers[answers["set"] == "mfass"]
    evidence, measured = _evidence(mfass), mfass["measured"].to_numpy()
    fit = least_squares(lambda x: score.effect(evidence, EffectWeights(*x)) - measured, [0.2, 0])
    return EffectWeights(*fit.x.tolist())


def out_of_fold(answers: pd.DataFrame, seed: int) -> NDArray:
    """Each variant's score by weights that were fitted to other genes."""
    folds = assign_folds(answers["positive"], FOLDS, seed, answers["gene"].to_numpy(str))
    scores = np.empty(len(answers))
    for training, test in split_folds(folds):
        scores[test] = score.combine(
            _evidence(answers.iloc[test]), fit_weights(answers.iloc[training])
        )
    return scores
