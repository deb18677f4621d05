"""An MZEF-style exon finder (after Zhang 1997): quadratic discriminant analysis of candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.assets import SHIPPED
from splicewise.compiled import kernel
from splicewise.errors import DataError
from splicewise.exons.signals import FEATURES, HEXAMERS, LONGEST, Signals
from splicewise.formats.dna import Bases
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import SITES, Junctions
from splicewise.sites.models.tables.scorer import TableScorer

DEFAULT_PRIOR = 0.02
_STRETCH, _CROWD = 512, 100  # bases, and more hits than start within them in any ordinary gene


class Hits(NamedTuple):
    start: Junctions
    end: Junctions
    phase: NDArray[np.int64]
    log_odds: NDArray[np.float64]

    def only(self, rows: NDArray) -> "Hits":
        return Hits(*(column[rows] for column in self))


@dataclass(frozen=True)
class ExonFinder:
    signals: Signals
    means: NDArray[np.float64]  # of the features of false candidates, then of real ones
    covariances: NDArray[np.float64]

    def find(self, bases: Bases, prior: float = DEFAULT_PRIOR, overlap: int = 0) -> Hits:
        """Candidates with a posterior above 0.5, on the forward strand of packed sequence.

        In a repeat that is crowded with them, those that far more than `overlap` better ones
        overlap are left out at once.
        """
        parts = []
        for start, end, phase, features in self.signals.batches(bases):
            log_odds = self.log_odds(features, prior)
            hits = Hits(start, end, phase, log_odds).only(log_odds > 0)
            parts.append(_thinned(hits, overlap))
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))

    def log_odds(self, features: NDArray, prior: float) -> NDArray[np.float64]:
        false, real = (
            _log_density(features, mean, covariance)
            for mean, covariance in zip(self.means, self.covariances, strict=True)
        )
        return real - false + np.log(prior / (1 - prior))

    def save(self, path: PathLike, about: Mapping[str, Any]) -> None:
        signals = self.signals
        arrays: dict[str, NDArray] = {
            "means": self.means,
            "covariances": self.covariances,
            "hexamers": signals.hexamers,
        }
        for site in SITES:
            arrays |= {
                f"{site}.{k}": array for k, array in signals.scorers[site].to_arrays().items()
            }
        save_arrays(path, "exons", {"floors": dict(signals.floors), "about": dict(about)}, arrays)


def _thinned(hits: Hits, overlap: int) -> Hits:
    stretch = hits.start // _STRETCH
    crowded = np.flatnonzero(np.bincount(stretch)[stretch] > _CROWD)
    if not len(crowded):
        return hits
    # One more than asked for is kept, in case the check rejects the best.
    crowd, allowed = hits.only(crowded), min(overlap, len(crowded)) + 1
    order = np.lexsort((-crowd.log_odds, crowd.start))
    rank = np.arange(len(order)) - np.searchsorted(crowd.start, crowd.start)
    leading = crowded[np.sort(order[rank <= allowed])]
    crowd, kept = hits.only(leading), np.ones(len(stretch), bool)
    best_first = np.argsort(-crowd.log_odds, kind="stable")
    kept[crowded] = False
    kept[leading] = limit_overlaps(crowd.start, crowd.end, best_first, allowed)
    return hits.only(kept)


def _log_density(features: NDArray, mean: NDArray, covariance: NDArray) -> NDArray[np.float64]:
    root = np.linalg.cholesky(covariance)
    white = (features - mean) @ np.linalg.inv(root).T
    return -0.5 * np.einsum("ij,ij->i", white, white) - np.log(root.diagonal()).sum()


def load_finder(finder: "PathLike | ExonFinder | None" = None) -> ExonFinder:
    """The shipped human finder, or one from a file."""
    if isinstance(finder, ExonFinder):
        return finder
    path = finder or SHIPPED / "exons.npz"
    header, arrays = load_arrays(path, "exons")
    try:
        scorers = {
            site: TableScorer.from_arrays(
                {key.removeprefix(f"{site}."): array for key, array in arrays.items()}
            )
            for site in SITES
        }
        signals = Signals(scorers, header["floors"], arrays["hexamers"].reshape(HEXAMERS + 1, 4))
        return ExonFinder(signals, arrays["means"].reshape(2, len(FEATURES)), arrays["covariances"])
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"the model {path} is damaged ({error!r})") from error


@kernel
def limit_overlaps(
    starts: Junctions, ends: Junctions, best_first: NDArray[np.intp], allowed: int
) -> NDArray[np.bool_]:
    """Keep each exon that overlaps at most `allowed` better ones kept. `starts` must be sorted."""
    kept = np.zeros(starts.size, np.bool_)
    for exon in best_first:
        other, overlaps = exon, 0
        while other > 0 and starts[other - 1] + LONGEST > starts[exon]:
            other -= 1
        while other < starts.size and starts[other] < ends[exon]:
            overlaps += kept[other] and ends[other] > starts[exon]
            other += 1
        kept[exon] = overlaps <= allowed
    return kept
