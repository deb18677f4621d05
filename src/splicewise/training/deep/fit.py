"""Trains the deep model from end to end.

A fit flatters its own sites. So a share of the genes is kept from the gate and the network, and
gives the calibration and the support network.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.genome.motifs import SITES, Site
from splicewise.sites.models.base import Calibration
from splicewise.sites.models.deep.gate import Gate
from splicewise.sites.models.deep.model import DeepModel, LocalModel, Reader
from splicewise.sites.models.deep.network import ROUNDS, Network
from splicewise.training.calibration import calibrate
from splicewise.training.deep.coding import coding_table
from splicewise.training.deep.descent import BATCH, descend
from splicewise.training.deep.gate import fit_gate
from splicewise.training.deep.network import Learner
from splicewise.training.deep.tiles import Tiles
from splicewise.training.examples import KEPT_BACK, Examples
from splicewise.training.perceptron import seeded
from splicewise.training.progress import Progress
from splicewise.training.support import fit_support, reporting_threshold, support_rows

PASSES, LEAST_STEPS = 15, 300


def train_deep(
    examples: Examples,
    seed: int = 1,
    threads: int = 1,
    progress: Progress | None = None,
    *,
    steps: int | None = None,
    enhancers: NDArray | None = None,
    checkpoint: Path | None = None,
) -> DeepModel:
    """A calibrated model from the whole genes among `examples`, on a GPU if there is one."""
    fitted, kept = examples.subset(examples.complete).split(KEPT_BACK, seed)
    if not all(len(part.true[site]) for part in (fitted, kept) for site in SITES):
        raise DataError("too few genes to train the deep model; a thousand or more are best")
    with seeded(seed, threads):
        gate = fit_gate(fitted, np.random.default_rng(seed))
        learner = Learner(coding_table(fitted), enhancers)
        learner.to("cuda" if torch.cuda.is_available() else "cpu")
        tiles = Tiles(fitted, gate)
        steps = steps or max(round(PASSES * tiles.chances.sum() / BATCH), LEAST_STEPS)
        descend(learner, tiles, steps, seed, checkpoint, progress)
    model = finish(gate, learner.export(), kept, enhancers, seed)
    model.metadata |= {"steps": steps}
    return model


def finish(
    gate: Gate, network: Network, genes: Examples, enhancers: NDArray | None, seed: int
) -> DeepModel:
    """Add the calibration and the support network, from genes that `network` has not seen."""
    rng, about = np.random.default_rng(seed), dict[str, object]()
    local, frameless = (
        LocalModel.of("deep", Reader(gate, network, rounds), {}, about, enhancers=table)
        for rounds, table in ((ROUNDS, None), (ROUNDS - 1, enhancers))
    )
    for model in (local, frameless):
        model.calibration = _calibration(model, genes)
    with seeded(seed):
        support = fit_support(support_rows(local.scan_strand, genes, rng), local.calibration, rng)
    return DeepModel.of(
        "deep", local.reader, local.calibration, about, support=support, frameless=frameless
    )


def _calibration(model: LocalModel, genes: Examples) -> dict[Site, Calibration]:
    calibration = {}
    for site, (junctions, scores) in model.scan_strand(genes.bases).items():
        true, false = (
            scores[np.searchsorted(junctions, at[site])] for at in (genes.true, genes.false)
        )
        # The few real sites that the gate rules out would flatten the fit for all the others.
        fit = calibrate(true[true > 0], false[false > 0])
        calibration[site] = replace(
            fit,
            threshold=reporting_threshold(fit.slope, fit.intercept),
            background=len(true) / (len(true) + len(false)),
            quantiles=np.nanpercentile(true, range(101)).tolist(),
        )
    return calibration
