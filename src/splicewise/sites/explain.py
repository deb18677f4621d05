"""Why a site scores as it does: its score with each base around it changed in turn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, Bases, N, reverse_complement
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import Site
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model

FARTHEST = 300  # bases on each side; changes beyond are slight, and each costs a score


class Explanation(NamedTuple):
    """The bases that a model reads, on the site's own strand. An N has NaN for its changes."""

    score: float  # without the support of neighbouring sites, which a scan may add
    positions: NDArray[np.int64]  # ..., -2, -1 before the cut and 1, 2, ... after it
    bases: Bases
    changes: NDArray[np.float64]  # of the score, with A, C, G or T at each position

    @property
    def contributions(self) -> NDArray[np.float64]:
        """How much higher the score is with each base than with the other three, on average."""
        return -self.changes.sum(axis=1) / 3


def explain_site(
    bases: Bases,
    junction: int,
    site: Site,
    strand: str = "+",
    model: PathLike | SiteModel = "context",
) -> Explanation:
    """Try every substitution within the model's reach, up to `FARTHEST` bases from the site.

    >>> from splicewise.formats.dna import encode
    >>> why = explain_site(encode("TTCAGGTAAGTCC"), 5, "donor", model="maxent")
    >>> why.positions.tolist(), why.changes.shape, bool(why.contributions.min() > 0)
    ([-3, -2, -1, 1, 2, 3, 4, 5, 6], (9, 4), True)
    """
    scorer = load_model(model).scorers[site]
    if strand == "-":
        bases, junction = reverse_complement(bases), len(bases) - junction
    before, after = scorer.window if scorer.reach <= max(scorer.window) else (scorer.reach,) * 2
    start = max(junction - before, 0)
    excerpt, cut = bases[start : junction + after], junction - start

    score = float(scorer.score_at(excerpt, [cut])[0])
    if np.isnan(score):
        raise DataError(f"this {site} cannot be scored: it is too near an N or the sequence's end")
    index = np.arange(max(cut - FARTHEST, 0), min(cut + FARTHEST, len(excerpt)))
    row, base = np.nonzero(excerpt[index, None] != np.arange(4))
    copies = np.tile(np.append(excerpt, np.uint8(BREAK)), (len(row), 1))
    copies[np.arange(len(row)), index[row]] = base
    scores = scorer.score_at(copies.ravel(), cut + copies.shape[1] * np.arange(len(row)))
    changes = np.zeros((len(index), 4))
    changes[row, base] = scores.astype(np.float64) - score
    changes[excerpt[index] == N] = np.nan
    return Explanation(score, index - cut + (index >= cut), excerpt[index], changes)
