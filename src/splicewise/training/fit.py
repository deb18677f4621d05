"""Trains a site model of any kind on examples."""

from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from splicewise.errors import SplicewiseError, UsageError
from splicewise.evaluation.folds import assign_folds, cross_validate, split_folds
from splicewise.evaluation.thresholds import balanced_threshold
from splicewise.formats.dna import Bases, N, T
from splicewise.genome.motifs import SITES, Site, cut_windows
from splicewise.sites.models.base import Calibration, SiteModel
from splicewise.sites.models.registry import SHORT_MODELS
from splicewise.sites.models.tables.model import TableModel
from splicewise.sites.models.tables.scorer import TableScorer
from splicewise.training.calibration import calibrate
from splicewise.training.examples import Examples
from splicewise.training.fitting import ESTIMATORS, WINDOWS, fit_scorer
from splicewise.training.progress import Progress
from splicewise.training.redundancy import unique_rows

NETWORKS = ("deep", "context")
METHODS = (*NETWORKS, *SHORT_MODELS)
MOST_FALSE = 300_000  # windows in one fit; more change nothing
CALIBRATION_FOLDS = 4


def check_method(method: str) -> None:
    if method not in METHODS:
        raise UsageError(f"cannot train '{method}': give one of {', '.join(METHODS)}")
    if method in NETWORKS and not find_spec("torch"):
        raise SplicewiseError(
            f"training {method} needs PyTorch; install Splicewise with its extra, splicewise[train]"
        )


def train_model(
    examples: Examples,
    method: str,
    seed: int = 1,
    threads: int = 1,
    progress: Progress | None = None,
    **options: Any,
) -> SiteModel:
    """A calibrated model. Calibration needs whole genes, so windows alone are not enough.

    Only `deep` uses `threads`, and takes the `options` of `train_deep`.
    """
    check_method(method)
    model: SiteModel
    if method == "deep":
        from splicewise.training.deep.fit import train_deep

        model = train_deep(examples, seed, threads, progress, **options)
    elif method == "context":
        from splicewise.training.context.fit import train_context

        model = train_context(examples, seed, progress)
    else:
        rng = np.random.default_rng(seed)
        scorers, calibration = {}, {}
        for site in SITES:
            scorers[site], calibration[site] = _train_short(examples, method, site, rng)
        model = TableModel(method, scorers, calibration)
    model.metadata |= {"seed": seed, "trained_on": describe(examples)}
    return model


def describe(examples: Examples) -> dict[str, dict[str, int]]:
    """The records, bases and real sites of each source."""
    columns = {"records": np.ones(len(examples), int), "bases": examples.lengths}
    columns |= {f"{site}s": examples.count(examples.true[site]) for site in SITES}
    return {
        str(source): {name: int(c[examples.sources == source].sum()) for name, c in columns.items()}
        for source in np.unique(examples.sources)
    }


def _train_short(
    examples: Examples, method: str, site: Site, rng: np.random.Generator
) -> tuple[TableScorer, Calibration]:
    true, false = examples.true[site], examples.false[site]
    decoys = np.sort(rng.choice(false, min(len(false), MOST_FALSE), replace=False))
    real, decoy = (cut_windows(examples.bases, at, WINDOWS[method][site]) for at in (true, decoys))

    # Each gene is scored by a fit to other genes, since a fit flatters its own sites.
    folds = examples.folds(CALIBRATION_FOLDS, rng)
    held_true, held_false = [], []
    for fold in np.unique(folds[examples.complete]):
        others, genes = folds != fold, (folds == fold) & examples.complete
        scorer = fit_scorer(
            method,
            site,
            real[examples.within(others, true)],
            decoy[examples.within(others, decoys)],
        )
        held_true.append(scorer.score_at(examples.bases, true[examples.within(genes, true)]))
        held_false.append(scorer.score_at(examples.bases, false[examples.within(genes, false)]))
    calibration = calibrate(np.concatenate(held_true), np.concatenate(held_false))
    if method == "sae":
        calibration = replace(calibration, threshold=_sae_threshold(site, real, decoy, rng))
    return fit_scorer(method, site, real, decoy), calibration


def _sae_threshold(site: Site, real: Bases, decoy: Bases, rng: np.random.Generator) -> float:
    """Where sensitivity equals specificity, as Meher et al. 2014 estimate it.

    That is the mean over ten folds of a balanced 60% sample of the distinct windows.
    """
    windows = np.vstack([real, decoy])
    labels = np.arange(len(windows)) < len(real)
    usable = (windows < N).all(axis=1)
    if site == "donor":
        usable &= windows[:, WINDOWS["sae"][site].before + 1] == T
    windows, labels = windows[usable], labels[usable]
    distinct = unique_rows(windows, labels)
    classes = distinct[labels[distinct]], distinct[~labels[distinct]]
    size = round(0.6 * min(map(len, classes)))
    sample = np.concatenate([rng.choice(rows, size, replace=False) for rows in classes])
    windows, labels = windows[sample], labels[sample]
    folds = assign_folds(labels, 10, rng)
    scores = cross_validate(ESTIMATORS["sae"](site), windows, labels, folds)
    return float(np.mean([balanced_threshold(labels[t], scores[t]) for _, t in split_folds(folds)]))
