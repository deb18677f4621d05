"""How well scores, verdicts and consequences match the labels. Intervals resample genes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.variants.score import VERDICTS, verdicts
from splicewise_studies.common.uncertainty import bootstrap_interval, wilson_interval

OUTCOMES = {
    "skip": "exon_skipping",
    "alternative donor": "donor_shift",
    "alternative acceptor": "acceptor_shift",
}
Statistic = Callable[[NDArray], float]


def _with_interval(
    name: str, statistic: Statistic, genes: pd.Series, resamples: int, seed: int
) -> dict[str, float]:
    low, high = bootstrap_interval(statistic, genes.to_numpy(str), seed, resamples)
    return {name: statistic(np.arange(len(genes))), f"{name}_low": low, f"{name}_high": high}


def _precision(positive: NDArray, values: NDArray) -> Statistic:
    """Average precision of any resample of the rows, without sorting again for each."""
    level = np.unique(-values, return_inverse=True)[1]

    def of(rows: NDArray) -> float:
        hits = np.bincount(level[rows], positive[rows])
        calls = np.bincount(level[rows]).cumsum().clip(1)
        return float(hits @ (hits.cumsum() / calls) / hits.sum()) if hits.any() else np.nan

    return of


def _lead(ours: Statistic, other: Statistic, rows: NDArray) -> float:
    return ours(rows) - other(rows)


def precision_table(
    answers: pd.DataFrame, predictors: Sequence[str], resamples: int, seed: int
) -> pd.DataFrame:
    """Average precision for each set and predictor, and the first predictor's lead over it.

    A variant that a tool did not score ranks last.
    """
    rows = []
    for name, part in answers.groupby("set", sort=False):
        positive, genes = part["positive"].to_numpy(), part["gene"]
        statistics = {
            predictor: _precision(positive, part[predictor].fillna(-np.inf).to_numpy())
            for predictor in predictors
            if part[predictor].notna().any()
        }
        for predictor, own in statistics.items():
            row = {"set": name, "variants": len(part), "positive": positive.sum()}
            lead = partial(_lead, next(iter(statistics.values())), own)
            row |= {"predictor": predictor} | _with_interval(
                "precision", own, genes, resamples, seed
            )
            rows.append(row | _with_interval("lead", lead, genes, resamples, seed))
    return pd.DataFrame(rows)


def verdict_table(answers: pd.DataFrame, column: str, resamples: int, seed: int) -> pd.DataFrame:
    """For each verdict: how much likelier it is if a variant alters splicing than if not."""
    positive, given = answers["positive"].to_numpy() == 1, verdicts(answers[column].to_numpy())

    def ratio(verdict: int, rows: NDArray) -> float:
        own, real = given[rows] == verdict, positive[rows]
        return own[real].mean() / max(own[~real].mean(), 0.5 / (~real).sum())

    rows = []
    for verdict, name in reversed(list(enumerate(VERDICTS))):
        own = given == verdict
        row = {
            "verdict": name,
            "altering": (own & positive).sum(),
            "harmless": (own & ~positive).sum(),
            "share": own.mean(),
        }
        rows.append(
            row | _with_interval("ratio", partial(ratio, verdict), answers["gene"], resamples, seed)
        )
    return pd.DataFrame(rows)


def consequence_table(answers: pd.DataFrame) -> pd.DataFrame:
    """For variants that skip an exon or shift a site: how often the prediction is right.

    An `unlikely` variant has none, which counts as wrong.
    """
    known = answers[answers["observed"].isin(OUTCOMES) & (answers["positive"] == 1)]
    right = known["consequence"] == known["observed"].map(OUTCOMES)
    rows = []
    for name, own in [*right.groupby(known["observed"].map(OUTCOMES)), ("all", right)]:
        rows.append((name, len(own), own.mean(), *wilson_interval(own.sum(), len(own))))
    return pd.DataFrame(rows, columns=["observed", "variants", "right", "right_low", "right_high"])
