"""The deep model as callers see it. Scores are log2 odds against the background rate of sites."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.formats.dna import Bases
from splicewise.formats.model_file import below
from splicewise.genome.motifs import (
    CORE,
    SITES,
    Junctions,
    Scores,
    Site,
    as_bases,
    as_junctions,
    find_candidates,
)
from splicewise.sites.models.base import Calibration, Found, SiteModel
from splicewise.sites.models.context import neighbours
from splicewise.sites.models.context.network import Network as SupportNetwork
from splicewise.sites.models.context.support import add_support
from splicewise.sites.models.deep import features, gate
from splicewise.sites.models.deep.gate import Gate
from splicewise.sites.models.deep.network import ROUNDS, Network
from splicewise.sites.models.deep.pairs import RANGE
from splicewise.sites.models.deep.words import UNKNOWN, Floats, Keys, Text

BACKGROUND = -6.0  # the log odds of a site among candidates, near enough for any species
PIECE = 1 << 17  # bases at a time, so that the work stays in the cache
_UNLISTED = -4.0  # the network rates a site just above the gate's cut-off about this much lower
# The network learns only from sites that have a motif, so it cannot know what lacking one costs.
_NO_MOTIF = -8.0


def as_bits(log_odds: Floats) -> Floats:
    return (log_odds - np.float32(BACKGROUND)) / np.float32(math.log(2))


class Reader(NamedTuple):
    """The gate and the network, stopped after so many rounds."""

    gate: Gate
    network: Network
    rounds: int

    @property
    def reach(self) -> int:
        return features.REACH + self.rounds * RANGE

    def _pieces(self, bases: Bases, junctions: Junctions) -> Iterator[tuple[slice, int, Text]]:
        """Runs of the sorted junctions, each with the text around it and where that starts."""
        first = 0
        while first < len(junctions):
            last = int(np.searchsorted(junctions, junctions[first] + PIECE))
            start = max(junctions[first] - self.reach, 0)
            yield (
                slice(first, last),
                start,
                Text.of(bases[start : junctions[last - 1] + self.reach]),
            )
            first = last

    def odds(self, bases: Bases, keys: Keys) -> Floats:
        """The network's log odds for distinct, sorted sites inside `bases`."""
        odds = np.full(len(keys), np.nan, np.float32)
        for rows, start, text in self._pieces(bases, keys >> 1):
            wanted = keys[rows] - 2 * start
            # Flags by key: NumPy's set functions are slower, and hold up other threads.
            is_wanted, is_listed = np.zeros((2, 2 * len(text.words)), bool)
            is_wanted[wanted] = True
            is_listed[self.gate.shortlist(text, wanted >> 1, self.rounds * RANGE)[0]] = True
            every = np.flatnonzero(is_wanted | is_listed)
            gate_odds = self.gate.odds(text, every)
            every, gate_odds = every[gate_odds > -np.inf], gate_odds[gate_odds > -np.inf]
            asked = np.flatnonzero(is_wanted[every])
            found = self.network(text, every, gate_odds, is_listed[every], asked, self.rounds)
            found += _NO_MOTIF * ~gate.has_motif(text, every[asked])
            odds[rows][np.searchsorted(wanted, every[asked])] = found
        return odds

    def scan(self, bases: Bases, keys: Keys) -> Floats:
        """The same, but the gate alone rates the sites that it rules out."""
        odds = np.empty(len(keys), np.float32)
        for rows, start, text in self._pieces(bases, keys >> 1):
            wanted = keys[rows] - 2 * start
            own = self.gate.odds(text, wanted)
            listed, gate_odds = self.gate.shortlist(text)
            passed = np.flatnonzero(own > gate.CUTOFF)
            asked, speaking = np.searchsorted(listed, wanted[passed]), np.ones(len(listed), bool)
            own += np.float32(_UNLISTED)
            own[passed] = self.network(text, listed, gate_odds, speaking, asked, self.rounds)
            odds[rows] = own
        return odds

    def score(self, bases: Bases, junctions: Mapping[Site, ArrayLike]) -> dict[Site, Scores]:
        keys = {site: 2 * as_junctions(at) + SITES.index(site) for site, at in junctions.items()}
        merged = np.sort(np.concatenate([*keys.values()]), kind="stable")  # quick on sorted runs
        distinct = merged[np.diff(merged, prepend=merged[:1] - 1) > 0]
        inside = (distinct >= 0) & (distinct >> 1 <= len(bases))
        scores = np.full(len(distinct), np.nan, np.float32)
        scores[inside] = as_bits(self.odds(as_bases(bases), distinct[inside]))
        return {site: scores[np.searchsorted(distinct, own)] for site, own in keys.items()}


class DeepScorer:
    def __init__(self, reader: Reader, site: Site) -> None:
        self.reader, self.site, self.window, self.reach = reader, site, CORE[site], reader.reach

    def score_at(self, bases: Bases, junctions: ArrayLike) -> Scores:
        return self.reader.score(bases, {self.site: junctions})[self.site]

    def to_arrays(self) -> dict[str, NDArray]:
        return {}  # the two kinds share every weight, so the model stores them


@dataclass
class LocalModel(SiteModel):
    """Scores a site from the sequence within its reach, without a scan's last stage."""

    reader: Reader = field(kw_only=True)

    @classmethod
    def of(cls, name: str, reader: Reader, *rest: Any, **named: Any) -> Self:
        scorers = {site: DeepScorer(reader, site) for site in SITES}
        return cls(name, scorers, *rest, reader=reader, **named)

    def score_both(self, bases: Bases, junctions: Mapping[Site, ArrayLike]) -> dict[Site, Scores]:
        return self.reader.score(bases, junctions)

    @property
    def glance_reach(self) -> int:
        return gate.REACH

    def glance(self, bases: Bases) -> Found:
        keys, odds = self.reader.gate.shortlist(Text.of(bases))
        own = [keys & 1 == kind for kind in range(len(SITES))]
        return {site: (keys[rows] >> 1, odds[rows]) for site, rows in zip(SITES, own, strict=True)}

    def second_opinion(self, bases: Bases, site: Site, junctions: Junctions) -> Scores:
        # Being linear, the gate still sees a change where the network is sure of a site.
        return self.reader.gate.odds(Text.of(bases), 2 * junctions + SITES.index(site))

    def scan_strand(self, bases: Bases) -> Found:
        bases = as_bases(bases)
        donors, acceptors = (find_candidates(bases, site) for site in SITES)
        keys = np.concatenate([2 * donors, 2 * acceptors + 1])
        keys.sort(kind="stable")  # merges the two sorted runs
        scores, acceptor = as_bits(self.reader.scan(bases, keys)), keys & 1 == 1
        return {"donor": (donors, scores[~acceptor]), "acceptor": (acceptors, scores[acceptor])}


@dataclass
class DeepModel(LocalModel):
    architecture = "deep"

    support: SupportNetwork = field(kw_only=True)
    frameless: LocalModel = field(kw_only=True)

    @property
    def scan_reach(self) -> int:
        return self.reach + neighbours.REACH

    def scan_strand(self, bases: Bases) -> Found:
        return add_support(self.support, as_bases(bases), super().scan_strand(bases))

    def for_edits(self) -> SiteModel:
        return self.frameless

    def to_arrays(self) -> dict[str, NDArray]:
        parts = {"gate": self.reader.gate._asdict(), "network": self.reader.network.arrays}
        for site, calibration in self.frameless.calibration.items():
            parts[f"frameless.{site}"] = {k: np.array(v) for k, v in asdict(calibration).items()}
        arrays = {f"{part}.{name}": a for part in parts for name, a in parts[part].items()}
        if self.frameless.enhancers is not None:
            arrays["enhancers"] = self.frameless.enhancers
        return arrays | self.support.to_arrays("support")

    @classmethod
    def from_arrays(
        cls,
        name: str,
        arrays: Mapping[str, NDArray],
        calibration: Mapping[Site, Calibration],
        metadata: dict[str, Any],
    ) -> Self:
        reader = Reader(
            Gate.from_arrays(below(arrays, "gate")), Network(below(arrays, "network")), ROUNDS
        )
        blind: dict[Site, Any] = {site: below(arrays, f"frameless.{site}") for site in SITES}
        frameless = LocalModel.of(
            name,
            reader._replace(rounds=ROUNDS - 1),
            {site: Calibration(**values) for site, values in blind.items()},
            metadata,
            enhancers=arrays["enhancers"].reshape(UNKNOWN) if "enhancers" in arrays else None,
        )
        support = SupportNetwork.from_arrays(arrays, "support", neighbours.FEATURES)
        return cls.of(name, reader, calibration, metadata, support=support, frameless=frameless)
