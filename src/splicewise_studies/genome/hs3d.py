"""HS3D's own task: tell real from false sites in 140 nt, trained on HS3D alone."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from splicewise.evaluation.curves import auc_roc
from splicewise.genome.motifs import SITES, Site, cut_windows
from splicewise.sites.models.base import Scorer
from splicewise.training.examples import Examples
from splicewise.training.fit import check_method
from splicewise.training.fitting import WINDOWS, fit_scorer
from splicewise.training.overlap import link_groups
from splicewise_studies.common.human import Files, hs3d_examples


def score_fold(files: Files, fold: int, folds: int, seed: int) -> pd.DataFrame:
    """AUC-ROC on one fold. Loci that share a real site lie in the same fold."""
    check_method("context")
    from splicewise.training.context.fit import train_window_scorers

    examples = link_groups(hs3d_examples(files))
    held = examples.folds(folds, np.random.default_rng(seed)) == fold
    training, test = examples.subset(~held), examples.subset(held)
    methods: dict[str, Mapping[Site, Scorer]] = {
        "context, HS3D": train_window_scorers(training, seed),
        "maxent, HS3D": _maxent(training),
    }
    rows = []
    for method, scorers in methods.items():
        for site in SITES:
            true, false = test.true[site], test.false[site]
            scores = np.concatenate(
                [scorers[site].score_at(test.bases, at) for at in (true, false)]
            )
            real = np.arange(len(scores)) < len(true)
            area = auc_roc(real, np.where(np.isnan(scores), -np.inf, scores))
            rows.append((method, site, fold + 1, len(true), len(false), area))
    return pd.DataFrame(rows, columns=["model", "site", "fold", "real", "false", "auc_roc"])


def _maxent(examples: Examples) -> dict[Site, Scorer]:
    def fit(site: Site) -> Scorer:
        labels = examples.true[site], examples.false[site]
        true, false = (cut_windows(examples.bases, at, WINDOWS["maxent"][site]) for at in labels)
        return fit_scorer("maxent", site, true, false)

    return {site: fit(site) for site in SITES}
