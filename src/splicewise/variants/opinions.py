"""Two more opinions of the annotated sites, on which most answers turn."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import SITES
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model


@cache
def _companion(name: str) -> SiteModel:
    return load_model(name).for_edits()


def other_opinions(
    model: SiteModel, bases: Bases, odds: NDArray, keys: NDArray
) -> tuple[NDArray, NDArray]:
    """Two arrays like `odds`, which hold only the sorted sites `2 * junction + kind`.

    The first is the mean with the model's companion, a shipped model of the same genes that errs
    in other ways. The second is the model's simplest view. Without either, `odds` stands in.
    """
    blended, simple = np.zeros((2, *odds.shape), np.float32)
    for kind, site in enumerate(SITES):
        junctions = keys[keys & 1 == kind] >> 1
        own = blended[kind, junctions] = odds[kind, junctions]
        if model.metadata.get("companion") == "context":
            other = _companion("context")
            scores = other.score_at(site, bases, junctions)
            blended[kind, junctions] = (own + other.calibration[site].log_odds(scores)) / 2
        opinion = model.second_opinion(bases, site, junctions)
        simple[kind, junctions] = own if opinion is None else opinion
    return blended, simple
