"""Trains a scan's last stage, on genes that the model under it was not fitted to."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits

from splicewise.formats.dna import BREAK, Bases, reverse_complement
from splicewise.genome.motifs import EXON_SIDE, SITES, Site
from splicewise.sites.models.base import Calibration, Found
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.support import Plausible
from splicewise.training.examples import Examples
from splicewise.training.perceptron import export, one_cycle, perceptron

HIDDEN = (48, 16)
EPOCHS, LEAST_STEPS, MOST_STEPS, BATCH = 20, 400, 20_000, 512
RATE, DECAY, DROPOUT = 0.01, 0.3, 0.1
PIECE = (100, 20_000)  # the range of lengths into which genes are cut, to stand for short records
CUT_SHARE, ANTISENSE_SHARE = 0.3, 0.15  # of those sites that join the examples
REPORTED = 0.01  # the probability at a scan's default cut-off
Scan = Callable[[Bases], Found]


class Rows(NamedTuple):
    """Plausible sites with known labels, as the support network sees them."""

    features: Floats
    steps: NDArray[np.int64]
    scores: Floats
    real: NDArray[np.bool_]

    def take(self, chosen: NDArray) -> "Rows":
        return Rows(*(column[chosen] for column in self))


def support_rows(scan: Scan, genes: Examples, rng: np.random.Generator) -> list[Rows]:
    """The sites of the genes: whole, cut into pieces, and on the other strand."""
    cut = _rows(scan, _cut_up(genes.bases, rng), genes, whole=False)
    antisense = _rows(scan, reverse_complement(genes.bases), None)
    return [
        _rows(scan, genes.bases, genes),
        cut.take(rng.random(len(cut.real)) < CUT_SHARE),
        antisense.take(rng.random(len(antisense.real)) < ANTISENSE_SHARE),
    ]


def _rows(scan: Scan, bases: Bases, genes: Examples | None, whole: bool = True) -> Rows:
    """The labelled plausible sites in `bases`; without `genes`, all of them are false."""
    sites = Plausible.among(scan(bases))
    real, known = np.zeros(len(sites.rows), bool), np.full(len(sites.rows), genes is None)
    if genes is not None:
        for site in SITES:
            own = sites.steps == EXON_SIDE[site]
            real[own] = np.isin(sites.junctions[own], genes.true[site], kind="table")
            known[own] = real[own] | np.isin(sites.junctions[own], genes.false[site], kind="table")
    features = sites.describe(bases)
    if whole:
        features[:, neighbours.VISIBLE :] = 0  # in a genome, sequence goes on past a gene
    return Rows(features, sites.steps, sites.scores, real).take(known)


def _cut_up(bases: Bases, rng: np.random.Generator) -> Bases:
    low, high = np.log(PIECE)
    lengths = np.exp(rng.uniform(low, high, len(bases) // PIECE[0] + 1)).astype(int)
    # Short pieces hold few sites, so they are given more than their share.
    cuts = np.cumsum(lengths[rng.random(len(lengths)) < (PIECE[0] / lengths) ** 0.7])
    pieces = bases.copy()
    pieces[cuts[cuts < len(bases)]] = BREAK
    return pieces


def fit_support(
    parts: list[Rows], calibration: Mapping[Site, Calibration], rng: np.random.Generator
) -> Network:
    """The network whose bits, added to a score, best predict the labels under `calibration`."""
    rows = Rows(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    donor, (first, second) = rows.steps == EXON_SIDE["donor"], (calibration[s] for s in SITES)
    prior = np.where(donor, first.log_odds(rows.scores), second.log_odds(rows.scores))
    columns = rows.features, prior, np.where(donor, first.slope, second.slope), rows.real
    features, priors, slopes, labels = (torch.from_numpy(each).float() for each in columns)
    network = perceptron((neighbours.FEATURES, *HIDDEN, 1), DROPOUT)
    steps = int(np.clip(EPOCHS * len(labels) / BATCH, LEAST_STEPS, MOST_STEPS))
    descend = one_cycle(network.parameters(), steps, RATE, DECAY)
    for _ in range(steps):
        batch = torch.from_numpy(rng.integers(len(labels), size=BATCH))
        odds = slopes[batch] * network(features[batch])[:, 0] + priors[batch]
        descend(binary_cross_entropy_with_logits(odds, labels[batch]))
    return export(network)


def reporting_threshold(slope: float, intercept: float) -> float:
    """The score whose probability is `REPORTED`."""
    return (math.log(REPORTED / (1 - REPORTED)) - intercept) / slope
