"""A scan's last stage: the plausible sites of a strand support or contradict each other."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import EXON_SIDE, Junctions
from splicewise.sites.models.base import Found
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.network import Network

PLAUSIBLE = 0.0  # the score from which a site is rescored, and has a say


class Plausible(NamedTuple):
    """Plausible donors and acceptors in one order along the strand."""

    junctions: Junctions
    steps: NDArray[np.int64]
    scores: Floats
    rows: NDArray[np.intp]  # among the candidates of their kind

    @classmethod
    def among(cls, found: Found) -> Self:
        parts = []
        for site, (junctions, scores) in found.items():
            rows = np.flatnonzero(scores >= PLAUSIBLE)
            parts.append((junctions[rows], np.full(len(rows), EXON_SIDE[site]), scores[rows], rows))
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        return cls(*(column[order] for column in columns))

    def describe(self, bases: Bases) -> Floats:
        return neighbours.describe(bases, self.junctions, self.steps, self.scores)


def add_support(support: Network, bases: Bases, found: Found) -> Found:
    """Add the bits that `support` gives each plausible site to its score, in place."""
    plausible = Plausible.among(found)
    changes = support(plausible.describe(bases))
    for site, (_, scores) in found.items():
        own = plausible.steps == EXON_SIDE[site]
        scores[plausible.rows[own]] += changes[own]
    return found
