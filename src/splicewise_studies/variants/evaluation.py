"""The study's tables for a set of labelled variants."""

from collections.abc import Sequence

import pandas as pd

from splicewise.variants.score import EFFECT, WEIGHTS
from splicewise_studies.variants import ranking
from splicewise_studies.variants.weights import fit_effect, fit_weights, out_of_fold

FITTED_SETS = ("clinical", "mfass")
BY_GENE, SHIPPED = "score, in folds by gene", "score, as shipped"


def evaluate(
    answers: pd.DataFrame, peers: Sequence[str], resamples: int, seed: int
) -> dict[str, pd.DataFrame]:
    """`answers` comes from `labelled.answers`. Any set but the two fitted is only scored."""
    fitted = answers[answers["set"].isin(FITTED_SETS)]
    answers = answers.assign(**{SHIPPED: answers["score"]})
    answers.loc[fitted.index, BY_GENE] = out_of_fold(fitted, seed)
    clinical = answers[answers["set"] == "clinical"]
    return {
        "labelled": answers,
        "precision": ranking.precision_table(answers, [BY_GENE, SHIPPED, *peers], resamples, seed),
        "verdicts": ranking.verdict_table(clinical, BY_GENE, resamples, seed),
        "consequences": ranking.consequence_table(clinical),
    }


def weight_table(answers: pd.DataFrame) -> pd.DataFrame:
    """The shipped weights, beside those that these variants give."""
    return pd.DataFrame(
        {
            "weight": [*WEIGHTS._fields, *(f"effect {name}" for name in EFFECT._fields)],
            "shipped": [*WEIGHTS, *EFFECT],
            "fitted to this run": [*fit_weights(answers), *fit_effect(answers)],
        }
    )
