"""Trains the context model.

A fit flatters its own sites. So calibration and the support network learn from genes that were
scored by scorers fitted to the other genes.
"""

import math

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.genome.motifs import SITES, Site
from splicewise.sites.models.base import Calibration
from splicewise.sites.models.context.gate import FLOOR
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.model import ContextModel, LocalModel
from splicewise.training.calibration import calibrate
from splicewise.training.context.scorer_training import Scorers, Trainer, count_steps
from splicewise.training.examples import Examples
from splicewise.training.perceptron import seeded
from splicewise.training.progress import Progress, counter
from splicewise.training.support import fit_support, reporting_threshold, support_rows

ENOUGH = 6000  # real donors for the calibration and the support network
FOLDS = 3  # that take turns to be kept back, if there are too few sites to spare so many


def train_window_scorers(examples: Examples, seed: int = 1) -> Scorers:
    """The scorers alone, uncalibrated. Unlike the whole model, they need no complete genes."""
    with seeded(seed):
        return Trainer(examples, np.random.default_rng(seed)).fit(count_steps(examples))


def train_context(
    examples: Examples, seed: int = 1, progress: Progress | None = None
) -> ContextModel:
    """A calibrated model. It needs complete genes; windows around sites add to them."""
    rng = np.random.default_rng(seed)
    counts = {
        site: [examples.count(at[site])[examples.complete].sum() for at in labels]
        for labels in [(examples.true, examples.false)]
        for site in SITES
    }
    odds = {site: math.log(max(true, 1) / max(false, 1)) for site, (true, false) in counts.items()}
    count = max(counts["donor"][0] // ENOUGH, FOLDS)
    folds, turns = examples.folds(count, rng), FOLDS if count == FOLDS else 1
    if not np.isin(range(turns), folds[examples.complete]).all():
        raise DataError("too few genes to train the context model; a few hundred are best")
    steps = count_steps(examples)
    tick = counter(progress, steps * (1 + turns + (turns > 1)))

    fitted, real, rows = [], [], []
    with seeded(seed):
        for fold in range(turns):
            others, genes = _keep_back(examples, folds == fold)
            trainer = Trainer(others, rng, tick)
            if fold == 0:
                blind = trainer.fit(steps, frames=False)
                calibration = _calibration([_to_bits(blind, genes, odds)], odds)
                frameless = LocalModel("context", blind, calibration)
            scorers = trainer.fit(steps, guide=blind)
            del trainer  # it holds a copy of the sequence
            fitted.append(scorers)
            real.append(_to_bits(scorers, genes, odds))
            scan = LocalModel("context", scorers, {}).scan_strand
            rows += support_rows(scan, genes, rng)
        if turns == 1:  # so large a fit flatters little, and more examples help the support
            half = others.complete & (np.arange(len(others)) % 2 == 0)
            rows += support_rows(scan, others.subset(half), rng)
        calibration = _calibration(real, odds)
        support = fit_support(rows, calibration, rng)
        if turns > 1:
            scorers = Trainer(examples, rng, tick).fit(steps, guide=blind)
            for site in SITES:
                scorers[site].to_bits = np.mean([each[site].to_bits for each in fitted], axis=0)
    return ContextModel("context", scorers, calibration, support=support, frameless=frameless)


def _keep_back(examples: Examples, fold: NDArray[np.bool_]) -> tuple[Examples, Examples]:
    """What to fit to, and the fold's complete genes."""
    held = fold & examples.complete
    return examples.subset(~np.isin(examples.groups, examples.groups[held])), examples.subset(held)


def _to_bits(scorers: Scorers, genes: Examples, log_odds: dict[Site, float]) -> dict[Site, Floats]:
    """Make the scorers score in bits, and return the scores of the real sites."""
    real = {}
    for site, scorer in scorers.items():
        true, false = (scorer.score_at(genes.bases, at[site]) for at in (genes.true, genes.false))
        fit = calibrate(true[true >= FLOOR], false[false >= FLOOR])
        line = [fit.slope, fit.intercept - log_odds[site]]
        scorer.to_bits = np.array(line, np.float32) / math.log(2)
        real[site] = scorer.score_at(genes.bases, genes.true[site])
    return real


def _calibration(
    real: list[dict[Site, Floats]], log_odds: dict[Site, float]
) -> dict[Site, Calibration]:
    """For scores in bits, given those of each fold's real sites."""
    return {
        site: Calibration(
            slope=math.log(2),
            intercept=odds,
            threshold=reporting_threshold(math.log(2), odds),
            background=1 / (1 + math.exp(-odds)),
            quantiles=np.nanpercentile(np.hstack([f[site] for f in real]), range(101)).tolist(),
        )
        for site, odds in log_odds.items()
    }
