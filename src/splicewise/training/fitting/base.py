"""What the short-window estimators share."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator

from splicewise.errors import DataError
from splicewise.formats.dna import Bases, N
from splicewise.genome.motifs import CORE, Site, Window
from splicewise.sites.models.tables.scorer import TableScorer
from splicewise.training.fitting.counts import Term
from splicewise.training.fitting.motif import CANONICAL, motif_terms, split_motif


class WindowModel(BaseEstimator):
    """A model of the flanks: the window without its GT or AG.

    A method is fitted to the flanks of canonical sites only. `motif_terms` then extends it to
    other dinucleotides, leaving canonical scores as they are. The fitted model is `scorer_`.
    """

    windows: ClassVar[dict[Site, Window]] = CORE
    # A canonical dinucleotide is 16 times as common at real sites as by chance.
    canonical_score: ClassVar[float] = 4.0

    def __init__(self, site: Site = "donor", window: Window | None = None) -> None:
        self.site = site
        self.window = window

    def fit(self, windows: Bases, labels: ArrayLike) -> Self:
        window = self.window or self.windows[self.site]
        if windows.shape[1] != window.length:
            raise DataError(f"Expected windows of {window.length} bases, not {windows.shape[1]}.")
        real, usable = np.asarray(labels, dtype=bool), (windows < N).all(axis=1)
        true = split_motif(windows[real & usable], self.site, window)
        false = split_motif(windows[~real & usable], self.site, window)
        flanks = true.flanks_of(CANONICAL[self.site]), false.flanks_of(CANONICAL[self.site])
        if not all(map(len, flanks)):
            raise DataError(
                f"Fitting needs true and false {self.site}s with {CANONICAL[self.site]} and no N, "
                f"but there are {len(flanks[0])} true and {len(flanks[1])} false."
            )
        terms = self.flank_terms(*flanks)
        bit = self.units_per_bit(terms, *flanks)
        placed = [(true.flank_positions[list(where)].tolist(), table) for where, table in terms]
        placed += [(where, table * bit) for where, table in motif_terms(self.site, true, false)]
        self.scorer_ = TableScorer.from_terms(window, placed, self.canonical_score)
        return self

    def decision_function(self, windows: Bases) -> NDArray[np.floating]:
        """Score each window; higher is more real, and NaN marks a window with N."""
        return self.scorer_.score_windows(windows)

    def flank_terms(self, true: Bases, false: Bases) -> list[Term]:
        """The method itself: tables over the columns of the flanks."""
        raise NotImplementedError

    def units_per_bit(self, terms: list[Term], true: Bases, false: Bases) -> float:
        """The change of score that doubles the odds of a real site."""
        return 1.0


class LikelihoodRatio(WindowModel):
    """A method that fits one distribution to true flanks and another to false ones."""

    def flank_terms(self, true: Bases, false: Bases) -> list[Term]:
        pairs = zip(self.factors(true), self.factors(false), strict=True)
        return [(where, np.log2(real / decoy)) for (where, real), (_, decoy) in pairs]

    def factors(self, flanks: Bases) -> list[Term]:
        """Tables whose product is the probability of a flank."""
        raise NotImplementedError
