"""The whole context model: a scan rescores plausible sites in the light of each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.formats.model_file import below
from splicewise.genome.motifs import (
    EXON_SIDE,
    OTHER,
    SITES,
    Junctions,
    Site,
    as_bases,
    find_candidates,
)
from splicewise.sites.models.base import Calibration, Found, SiteModel
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.gate import Gate
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.scorer import ContextScorer

PLAUSIBLE = 0.0  # the score from which a site is rescored, and has a say


def score_locally(scorers: Mapping[Site, ContextScorer], bases: Bases) -> Found:
    """`score_at` for every candidate, with each gate run only once."""
    found: Found = {}
    rows, passed = {}, {}
    for site in SITES:
        junctions = find_candidates(bases, site)
        scores, rows[site], passed[site] = scorers[site].gate.sift(bases, junctions)
        found[site] = junctions, scores
    for site in SITES:
        found[site][1][rows[site]] = scorers[site].score_passed(
            bases, passed[site], passed[OTHER[site]]
        )
    return found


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


def _read_scorers(arrays: Mapping[str, NDArray]) -> dict[Site, ContextScorer]:
    gates = {site: Gate.from_arrays(site, below(arrays, f"{site}.gate")) for site in SITES}
    return {
        site: ContextScorer.from_arrays(below(arrays, site), gates[site], gates[OTHER[site]])
        for site in SITES
    }


@dataclass
class ContextModel(SiteModel):
    architecture = "context"

    scorers: Mapping[Site, ContextScorer]
    support: Network = field(kw_only=True)  # gives the bits to add to a plausible site's score
    frameless: SiteModel = field(kw_only=True)

    @property
    def scan_reach(self) -> int:
        return self.reach + neighbours.REACH

    def scan_strand(self, bases: Bases) -> Found:
        bases = as_bases(bases)
        found = score_locally(self.scorers, bases)
        plausible = Plausible.among(found)
        changes = self.support(plausible.describe(bases))
        for site, (_, scores) in found.items():
            own = plausible.steps == EXON_SIDE[site]
            scores[plausible.rows[own]] += changes[own]
        return found

    def for_edits(self) -> SiteModel:
        """Scorers that never learned reading frames.

        An open frame shows where an exon is, but the spliceosome does not read it. Scorers that
        use it would take a frameshift or a new stop codon for a loss of splicing.
        """
        return self.frameless

    def to_arrays(self) -> dict[str, NDArray]:
        frameless = self.frameless.to_arrays()
        for site, calibration in self.frameless.calibration.items():
            frameless[f"{site}.quantiles"] = np.array(calibration.quantiles)
        named = {f"frameless.{name}": array for name, array in frameless.items()}
        return super().to_arrays() | self.support.to_arrays("support") | named

    @classmethod
    def from_arrays(
        cls,
        name: str,
        arrays: Mapping[str, NDArray],
        calibration: Mapping[Site, Calibration],
        metadata: dict[str, Any],
    ) -> Self:
        support = Network.from_arrays(arrays, "support", neighbours.FEATURES)
        blind = below(arrays, "frameless")
        spread = {
            site: replace(calibration[site], quantiles=blind[f"{site}.quantiles"].tolist())
            for site in SITES
        }
        frameless = SiteModel(name, _read_scorers(blind), spread, metadata)
        return cls(
            name, _read_scorers(arrays), calibration, metadata, support=support, frameless=frameless
        )
