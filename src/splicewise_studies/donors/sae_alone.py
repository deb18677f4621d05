"""SAE by itself: its threshold, and the choice of window (Table 1, Figure 3)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.evaluation.folds import assign_folds, cross_validate, split_folds
from splicewise.evaluation.thresholds import balanced_threshold, confusion
from splicewise.genome.motifs import Scores, Window
from splicewise.training.fitting.sae import SumOfAbsoluteErrors
from splicewise_studies.common.results import Tables
from splicewise_studies.donors.measures import SAE, Measures
from splicewise_studies.donors.sampling import (
    Design,
    draw_false,
    drawn_with_folds,
    false_count,
    unique,
    window_name,
)
from splicewise_studies.donors.site_sets import SiteSet


def compare_windows(donors: SiteSet, windows: Sequence[Window], design: Design) -> Tables:
    """Unique sites, and cross-validated areas on balanced data, for each window."""
    measures = Measures()
    for window in dict.fromkeys(windows):
        pool = unique(donors, window)
        keys = {"window": window_name(window), "unique_false": int((~pool.labels).sum())}
        for draw in range(design.draws):
            sites, folds = drawn_with_folds(pool, int(pool.labels.sum()), design, draw)
            measures.add(sites.labels, {SAE: _held_out(sites, window, folds)}, draw, **keys)
    return measures.tables()


def estimate_thresholds(
    donors: SiteSet,
    cases: Sequence[tuple[Window, float]],
    rounding: int,
    share: float,
    design: Design,
) -> pd.DataFrame:
    """Where sensitivity meets specificity in each fold of `share` of the data.

    A case is a window and a ratio of false to true sites.
    """
    rows = []
    for window, ratio in dict.fromkeys(cases):
        pool = unique(donors, window)
        count = false_count(int(pool.labels.sum()), ratio, rounding)
        for draw in range(design.draws):
            rng = design.generator(draw, "threshold", count)
            sites = draw_false(pool, count, rng)
            sites = sites.take(
                rng.permutation(len(sites.labels))[: round(share * len(sites.labels))]
            )
            folds = assign_folds(sites.labels, design.folds, rng)
            scores = _held_out(sites, window, folds)
            for fold, (_, test) in enumerate(split_folds(folds), 1):
                threshold = balanced_threshold(sites.labels[test], scores[test])
                calls = confusion(sites.labels[test], scores[test] >= threshold)
                case = window_name(window), ratio, draw, fold
                rows.append((*case, threshold, calls.sensitivity, calls.specificity))
    columns = ["window", "ratio", "draw", "fold", "threshold", "sensitivity", "specificity"]
    return pd.DataFrame(rows, columns=columns)


def _held_out(sites: SiteSet, window: Window, folds: NDArray[np.intp]) -> Scores:
    model = SumOfAbsoluteErrors("donor", window)
    return cross_validate(model, sites.cut(window), sites.labels, folds)
