"""How well a site model ranks the candidates of genes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.evaluation.curves import operating_points
from splicewise.formats.dna import C
from splicewise.genome.motifs import SITES, Scores, Site
from splicewise.sites.models.base import SiteModel
from splicewise.training.examples import Examples

_PIECE = 1 << 21


class Labelled(NamedTuple):
    real: NDArray[np.bool_]
    scores: Scores


class Accuracy(NamedTuple):
    candidates: int
    real: int
    average_precision: float
    top_k: float  # the share of real sites among as many top candidates as there are real sites
    false_at_90_recall: int
    recall_at_cutoff: float
    precision_at_cutoff: float


def scan_examples(model: SiteModel, examples: Examples) -> dict[Site, Labelled]:
    """What a scan gives each labelled GT and AG; one that cannot be scored ranks last."""
    cuts = np.unique(examples.starts[examples.record_of(np.arange(0, len(examples.bases), _PIECE))])
    found = [model.scan_strand(piece) for piece in np.split(examples.bases, cuts[1:])]
    labelled = {}
    for site in SITES:
        junctions = np.concatenate([f[site][0] + cut for f, cut in zip(found, cuts, strict=True)])
        scores = np.concatenate([each[site][1] for each in found])
        wanted = np.concatenate([examples.true[site], examples.false[site]])
        real = np.arange(len(wanted)) < len(examples.true[site])
        if site == "donor":
            canonical = examples.bases[wanted + 1] != C
            wanted, real = wanted[canonical], real[canonical]
        scores = scores[np.searchsorted(junctions, wanted)]
        labelled[site] = Labelled(real, np.where(np.isnan(scores), -np.inf, scores))
    return labelled


def accuracy(labelled: Labelled, cutoff: float) -> Accuracy:
    """Summarise a ranking.

    >>> accuracy(Labelled(np.array([True, False, True, False]), np.arange(4.0)[::-1]), 2.5)[2:]
    (0.8333333333333333, 0.5, 1, 0.5, 1.0)
    """
    _, hits, alarms = operating_points(*labelled)
    calls, real = hits + alarms, int(hits[-1])
    called = labelled.real[labelled.scores >= cutoff]
    return Accuracy(
        candidates=int(calls[-1]),
        real=real,
        average_precision=float(np.diff(hits) @ (hits[1:] / calls[1:]) / real),
        top_k=float(np.interp(real, calls, hits) / real),
        false_at_90_recall=int(alarms[np.searchsorted(hits, 0.9 * real)]),
        recall_at_cutoff=float(called.sum() / real),
        precision_at_cutoff=float(called.sum() / max(len(called), 1)),
    )


def model_accuracy(model: SiteModel, examples: Examples) -> dict[Site, Accuracy]:
    return {
        site: accuracy(labelled, model.calibration[site].threshold)
        for site, labelled in scan_examples(model, examples).items()
    }
