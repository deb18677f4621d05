"""A site model: a scorer and a calibration for donors and for acceptors, and its file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.formats.dna import Bases
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import save_arrays
from splicewise.genome.motifs import SITES, Junctions, Scores, Site, Window, find_candidates

Found = dict[Site, tuple[Junctions, Scores]]
IMPLAUSIBLE = -8.0  # log odds whose probability prints as 0.000


class Scorer(Protocol):
    """Scores one kind of site. `window` must be free of N; `reach` bases each side are read."""

    window: Window
    reach: int

    def score_at(self, bases: Bases, junctions: ArrayLike) -> Scores: ...

    def to_arrays(self) -> dict[str, NDArray]: ...


@dataclass(frozen=True)
class Calibration:
    """What the scores of one kind of site mean."""

    slope: float  # the natural log odds of a real site are slope * score + intercept
    intercept: float
    threshold: float  # the default cut-off, as a score
    background: float  # the share of candidates that are real
    quantiles: Sequence[float] = ()  # percentiles 0 to 100 of `score_at` over real sites

    def __post_init__(self) -> None:
        # Plain floats, so that a calibration equals the one read back from its file.
        for key, value in asdict(self).items():
            plain = tuple(map(float, value)) if key == "quantiles" else float(value)
            object.__setattr__(self, key, plain)

    def log_odds(self, scores: Scores) -> Scores:
        return self.slope * scores + self.intercept

    def probability(self, scores: Scores) -> Scores:
        return 0.5 + 0.5 * np.tanh(0.5 * self.log_odds(scores))


@dataclass
class SiteModel:
    """Scores donors and acceptors on the forward strand of packed sequence.

    An architecture is a subclass with `architecture` and `from_arrays`, listed in the registry.
    """

    architecture: ClassVar[str]

    name: str
    scorers: Mapping[Site, Scorer]
    calibration: Mapping[Site, Calibration]
    metadata: dict[str, Any] = field(default_factory=dict)
    # What each hexamer of an exon adds to the log odds of its inclusion, where that was measured
    enhancers: Scores | None = field(default=None, kw_only=True, compare=False)

    @property
    def reach(self) -> int:
        """The bases on each side of a junction that `score_at` reads."""
        return max(scorer.reach for scorer in self.scorers.values())

    @property
    def scan_reach(self) -> int:
        """The bases on each side of a junction that can change its score in `scan_strand`."""
        return self.reach

    def score_at(self, site: Site, bases: Bases, junctions: ArrayLike) -> Scores:
        """Scores of the given junctions, whatever their dinucleotide; NaN if unscorable."""
        return self.scorers[site].score_at(bases, junctions)

    def score_both(self, bases: Bases, junctions: Mapping[Site, ArrayLike]) -> dict[Site, Scores]:
        """`score_at` for each kind, which is quicker where the two share their work."""
        return {site: self.score_at(site, bases, at) for site, at in junctions.items()}

    @property
    def glance_reach(self) -> int:
        """The bases on each side of a junction that `glance` reads."""
        return self.reach

    def glance(self, bases: Bases) -> Found:
        """The sites that the cheapest stage finds plausible, in order, with its log odds."""
        found: Found = {}
        for site, (junctions, scores) in self.scan_strand(bases).items():
            odds = self.calibration[site].log_odds(scores)
            found[site] = junctions[odds > IMPLAUSIBLE], odds[odds > IMPLAUSIBLE]
        return found

    def second_opinion(self, bases: Bases, site: Site, junctions: Junctions) -> Scores | None:
        """Log odds of sorted junctions by a simpler method, which errs in other ways, if any."""
        return None

    def scan_strand(self, bases: Bases) -> Found:
        """Every candidate on the forward strand, in order, with its score."""
        found: Found = {}
        for site in SITES:
            junctions = find_candidates(bases, site)
            found[site] = junctions, self.score_at(site, bases, junctions)
        return found

    def for_edits(self) -> "SiteModel":
        """The model by which to compare a sequence with an edited copy."""
        return self

    def to_arrays(self) -> dict[str, NDArray]:
        return {
            f"{site}.{key}": array
            for site in SITES
            for key, array in self.scorers[site].to_arrays().items()
        }

    @classmethod
    def from_arrays(
        cls,
        name: str,
        arrays: Mapping[str, NDArray],
        calibration: Mapping[Site, Calibration],
        metadata: dict[str, Any],
    ) -> Self:
        """The model whose `to_arrays` gave `arrays`."""
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        """Write a file that `load_model` and `--model` take."""
        header = {
            "name": self.name,
            "architecture": self.architecture,
            "calibration": {site: asdict(self.calibration[site]) for site in SITES},
            "about": self.metadata,
        }
        save_arrays(path, "sites", header, self.to_arrays())
