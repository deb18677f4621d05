"""The cheap first stage: a short-window model that rules out most candidates."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Junctions, Site, find_candidates
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.tables.scorer import TableScorer

FLOOR = -7.0  # the network's scores level off here, and those that fail the gate lie below


class Passed(NamedTuple):
    """Sorted candidates that passed a gate, with their scores."""

    junctions: Junctions
    scores: Floats


class Gate(NamedTuple):
    site: Site
    scorer: TableScorer
    cutoff: float

    def sift(self, bases: Bases, junctions: Junctions) -> tuple[Floats, NDArray[np.intp], Passed]:
        """The scores that failing would give, the rows that pass, and those candidates."""
        scores = self.scorer.score_at(bases, junctions).astype(np.float32, copy=False)
        rows = np.flatnonzero(scores >= self.cutoff)
        return scores + np.float32(FLOOR - self.cutoff), rows, Passed(junctions[rows], scores[rows])

    def passing(self, bases: Bases) -> Passed:
        return self.sift(bases, find_candidates(bases, self.site))[2]

    def to_arrays(self, prefix: str) -> dict[str, NDArray]:
        arrays = {**self.scorer.to_arrays(), "cutoff": np.array(self.cutoff)}
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, site: Site, arrays: Mapping[str, NDArray]) -> Self:
        return cls(site, TableScorer.from_arrays(arrays), float(arrays["cutoff"]))
