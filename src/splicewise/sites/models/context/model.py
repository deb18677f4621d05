"""The whole context model: a scan rescores plausible sites in the light of each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.formats.model_file import below
from splicewise.genome.motifs import (
    OTHER,
    SITES,
    Site,
    as_bases,
    find_candidates,
)
from splicewise.sites.models.base import Calibration, Found, SiteModel
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.gate import Gate
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.scorer import ContextScorer
from splicewise.sites.models.context.support import add_support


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


def _read_scorers(arrays: Mapping[str, NDArray]) -> dict[Site, ContextScorer]:
    gates = {site: Gate.from_arrays(site, below(arrays, f"{site}.gate")) for site in SITES}
    return {
        site: ContextScorer.from_arrays(below(arrays, site), gates[site], gates[OTHER[site]])
        for site in SITES
    }


@dataclass
class LocalModel(SiteModel):
    """The scorers alone, without a scan's last stage."""

    scorers: Mapping[Site, ContextScorer]

    def scan_strand(self, bases: Bases) -> Found:
        return score_locally(self.scorers, as_bases(bases))

    @property
    def glance_reach(self) -> int:
        return max(max(scorer.window) for scorer in self.scorers.values())

    def glance(self, bases: Bases) -> Found:
        found: Found = {}
        for site, scorer in self.scorers.items():
            junctions, bits = scorer.gate.passing(bases)
            found[site] = junctions, self.calibration[site].log_odds(bits)
        return found


@dataclass
class ContextModel(LocalModel):
    architecture = "context"

    support: Network = field(kw_only=True)  # gives the bits to add to a plausible site's score
    frameless: SiteModel = field(kw_only=True)

    @property
    def scan_reach(self) -> int:
        return self.reach + neighbours.REACH

    def scan_strand(self, bases: Bases) -> Found:
        bases = as_bases(bases)
        return add_support(self.support, bases, score_locally(self.scorers, bases))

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
        frameless = LocalModel(name, _read_scorers(blind), spread, metadata)
        return cls(
            name, _read_scorers(arrays), calibration, metadata, support=support, frameless=frameless
        )
