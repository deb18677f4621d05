"""Trains the context model.

A fit flatters its own sites. So calibration and the support network learn from genes that were
scored by scorers fitted to the other genes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, Bases, reverse_complement
from splicewise.genome.motifs import EXON_SIDE, SITES, Site
from splicewise.sites.models.base import Calibration
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.gate import FLOOR
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.model import ContextModel, LocalModel, score_locally
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.scorer import ContextScorer
from splicewise.sites.models.context.support import Plausible
from splicewise.training.calibration import calibrate
from splicewise.training.context.learning import AdamW, Pass, logistic_gradient, parameters
from splicewise.training.context.scorer_training import fit_gate, train_scorers
from splicewise.training.examples import Examples

FOLDS = 3
REPORTED = 0.01  # the probability at the default cut-off
HIDDEN = (48, 16)
EPOCHS, LEAST_STEPS, MOST_STEPS, BATCH = 20, 400, 20_000, 512
RATE, DECAY, DROPOUT = 0.01, 0.3, 0.1
PIECE = (100, 20_000)  # the range of lengths into which genes are cut, to stand for short records
CUT_SHARE, ANTISENSE_SHARE = 0.3, 0.15  # of those sites that join the support network's examples
Scorers = dict[Site, ContextScorer]


class _Rows(NamedTuple):
    """Plausible sites with known labels, as the support network sees them."""

    features: Floats
    steps: NDArray[np.int64]
    scores: Floats
    real: NDArray[np.bool_]

    def take(self, chosen: NDArray) -> "_Rows":
        return _Rows(*(column[chosen] for column in self))


def _stack(parts: list[_Rows]) -> _Rows:
    return _Rows(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def train_window_scorers(
    examples: Examples, seed: int | np.random.Generator = 1, frames: bool = True
) -> Scorers:
    """The scorers alone, uncalibrated. Unlike the whole model, they need no complete genes."""
    rng = np.random.default_rng(seed)
    with threadpool_limits(1):  # sums split over threads would round differently
        gates = {site: fit_gate(examples, site, rng) for site in SITES}
        return train_scorers(examples, gates, rng, frames)


def _calibrate(
    scorers: Scorers, genes: Examples, log_odds: dict[Site, float]
) -> dict[Site, Floats]:
    """Make the scorers score in bits, and return the scores of the real sites."""
    real = {}
    for site, scorer in scorers.items():
        true, false = (scorer.score_at(genes.bases, at[site]) for at in (genes.true, genes.false))
        fit = calibrate(true[true >= FLOOR], false[false >= FLOOR])
        scorer.to_bits = np.array(
            [fit.slope, fit.intercept - log_odds[site]], np.float32
        ) / math.log(2)
        real[site] = scorer.score_at(genes.bases, genes.true[site])
    return real


def _rows(scorers: Scorers, bases: Bases, genes: Examples | None, whole: bool = True) -> _Rows:
    """The labelled plausible sites in `bases`; without `genes`, all of them are false."""
    sites = Plausible.among(score_locally(scorers, bases))
    real, known = np.zeros(len(sites.rows), bool), np.full(len(sites.rows), genes is None)
    if genes is not None:
        for site in SITES:
            own = sites.steps == EXON_SIDE[site]
            real[own] = np.isin(sites.junctions[own], genes.true[site])
            known[own] = real[own] | np.isin(sites.junctions[own], genes.false[site])
    features = sites.describe(bases)
    if whole:
        features[:, neighbours.VISIBLE :] = 0  # in a genome, sequence goes on past a gene
    return _Rows(features, sites.steps, sites.scores, real).take(known)


def _cut_up(bases: Bases, rng: np.random.Generator) -> Bases:
    low, high = np.log(PIECE)
    lengths = np.exp(rng.uniform(low, high, len(bases) // PIECE[0] + 1)).astype(int)
    # Short pieces hold few sites, so they are given more than their share.
    cuts = np.cumsum(lengths[rng.random(len(lengths)) < (PIECE[0] / lengths) ** 0.7])
    pieces = bases.copy()
    pieces[cuts[cuts < len(bases)]] = BREAK
    return pieces


def _fit_support(rows: _Rows, log_odds: dict[Site, float], rng: np.random.Generator) -> Network:
    network = Network.random((neighbours.FEATURES, *HIDDEN, 1), rng)
    steps = int(np.clip(EPOCHS * len(rows.real) / BATCH, LEAST_STEPS, MOST_STEPS))
    optimiser = AdamW(parameters(network), steps, RATE, DECAY)
    background = np.where(rows.steps == EXON_SIDE["donor"], log_odds["donor"], log_odds["acceptor"])
    prior, labels = (
        (math.log(2) * rows.scores + background).astype(np.float32),
        rows.real.astype(np.float32),
    )
    for _ in range(steps):
        batch = rng.integers(len(labels), size=BATCH)
        forward = Pass(network, rows.features[batch], rng, DROPOUT)
        logits = math.log(2) * forward.outputs[:, 0] + prior[batch]
        optimiser.step(forward.backward(logistic_gradient(logits, labels[batch]))[0])
    return network


def _hold_out(examples: Examples, fold: NDArray[np.bool_]) -> tuple[Examples, Examples]:
    """What to fit to, and the fold's complete genes."""
    held = fold & examples.complete
    return examples.subset(~np.isin(examples.groups, examples.groups[held])), examples.subset(held)


def _calibration(
    real: list[dict[Site, Floats]], log_odds: dict[Site, float]
) -> dict[Site, Calibration]:
    """For scores in bits, given those of each fold's real sites."""
    return {
        site: Calibration(
            slope=math.log(2),
            intercept=odds,
            threshold=(math.log(REPORTED / (1 - REPORTED)) - odds) / math.log(2),
            background=1 / (1 + math.exp(-odds)),
            quantiles=np.nanpercentile(
                np.hstack([fold[site] for fold in real]), range(101)
            ).tolist(),
        )
        for site, odds in log_odds.items()
    }


def train_context(examples: Examples, seed: int = 1) -> ContextModel:
    """A calibrated model. It needs complete genes; windows around sites add to them."""
    rng = np.random.default_rng(seed)
    folds = examples.folds(FOLDS, rng)
    if len(np.unique(folds[examples.complete])) < FOLDS:
        raise DataError("too few genes to train the context model; a few hundred are best")
    log_odds = {}
    for site in SITES:
        true, false = (
            examples.count(at[site])[examples.complete].sum()
            for at in (examples.true, examples.false)
        )
        log_odds[site] = math.log(max(true, 1) / max(false, 1))

    fitted, real, rows = [], [], []
    for fold in range(FOLDS):
        others, genes = _hold_out(examples, folds == fold)
        scorers = train_window_scorers(others, rng)
        fitted.append(scorers)
        real.append(_calibrate(scorers, genes, log_odds))
        rows.append(_rows(scorers, genes.bases, genes))
        for extra, share in (
            (_rows(scorers, _cut_up(genes.bases, rng), genes, whole=False), CUT_SHARE),
            (_rows(scorers, reverse_complement(genes.bases), None), ANTISENSE_SHARE),
        ):
            rows.append(extra.take(rng.random(len(extra.real)) < share))
    with threadpool_limits(1):
        support = _fit_support(_stack(rows), log_odds, rng)

    scorers = train_window_scorers(examples, rng)
    for site in SITES:
        scorers[site].to_bits = np.mean([each[site].to_bits for each in fitted], axis=0)

    others, genes = _hold_out(examples, folds == 0)
    blind = train_window_scorers(others, rng, frames=False)
    frameless = LocalModel(
        "context", blind, _calibration([_calibrate(blind, genes, log_odds)], log_odds)
    )
    calibration = _calibration(real, log_odds)
    return ContextModel("context", scorers, calibration, support=support, frameless=frameless)
