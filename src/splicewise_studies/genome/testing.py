"""Accuracy, calibration and speed of models on the test genes."""

import os
import time
from collections.abc import Mapping

import numpy as np
import pandas as pd

from splicewise.evaluation.curves import pr_curve, thin_curve
from splicewise.formats.files import PathLike
from splicewise.sites.models.base import Calibration, SiteModel
from splicewise.sites.scan import write_scan
from splicewise.training.accuracy import Labelled, accuracy, scan_examples
from splicewise.training.examples import Examples

PROBABILITY_BINS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9]


def evaluate(models: Mapping[str, SiteModel], test: Examples) -> dict[str, pd.DataFrame]:
    """The tables `accuracy`, `curves` and `calibration`."""
    tables: dict[str, list[pd.DataFrame]] = {"accuracy": [], "curves": [], "calibration": []}
    for name, model in models.items():
        for site, labelled in scan_examples(model, test).items():
            fit = model.calibration[site]
            recall, precision = thin_curve(*pr_curve(*labelled))
            # As a default scan leaves them: what it does not report ranks last.
            reported = np.where(labelled.scores >= fit.threshold, labelled.scores, -np.inf)
            cut = accuracy(Labelled(labelled.real, reported), fit.threshold).average_precision
            parts = (
                pd.DataFrame([accuracy(labelled, fit.threshold)]).assign(
                    average_precision_at_cutoff=cut, cutoff=fit.threshold
                ),
                pd.DataFrame({"recall": recall, "precision": precision}),
                _reliability(labelled, fit),
            )
            for frames, part in zip(tables.values(), parts, strict=True):
                frames.append(part.assign(model=name, site=site)[["model", "site", *part.columns]])
    return {name: pd.concat(frames) for name, frames in tables.items()}


def _reliability(labelled: Labelled, calibration: Calibration) -> pd.DataFrame:
    probability = calibration.probability(labelled.scores)
    bins = np.digitize(probability, PROBABILITY_BINS)
    counts = np.bincount(bins)
    used = counts > 0
    return pd.DataFrame(
        {
            "candidates": counts[used],
            "predicted": np.bincount(bins, probability)[used] / counts[used],
            "observed": np.bincount(bins, labelled.real)[used] / counts[used],
        }
    )


def training_data(models: Mapping[str, SiteModel]) -> pd.DataFrame:
    """What each model's file says that it learnt from."""
    return pd.DataFrame(
        {"model": name, "source": source, **counts}
        for name, model in models.items()
        if isinstance(sources := model.metadata.get("trained_on"), dict)
        for source, counts in sources.items()
    )


def scan_speed(models: Mapping[str, SiteModel], fasta: PathLike) -> pd.DataFrame:
    """CPU time of a default scan on one thread, from reading to writing, without start-up."""
    rows = []
    with open(os.devnull, "wb") as sink:
        for name, model in models.items():
            write_scan(fasta, sink, model, span=range(100_000))  # loads the compiled code
            start = time.process_time()
            tally = write_scan(fasta, sink, model)
            seconds, megabases = time.process_time() - start, tally.bases / 1e6
            rows.append((name, megabases, tally.reported, seconds, megabases / seconds))
    return pd.DataFrame(
        rows, columns=["model", "megabases", "sites_reported", "CPU_seconds", "Mb_a_second"]
    )
