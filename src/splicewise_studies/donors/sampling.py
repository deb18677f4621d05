"""The paper's data sets: unique or redundant sites, with false ones drawn at random."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.evaluation.folds import assign_folds
from splicewise.formats.dna import N
from splicewise.genome.motifs import CORE, Window
from splicewise.training.redundancy import unique_rows
from splicewise_studies.donors.site_sets import SiteSet


class Design(NamedTuple):
    """The settings that all experiments share."""

    seed: int
    draws: int
    folds: int

    def generator(self, draw: int, *purpose: object) -> np.random.Generator:
        """Random numbers that do not depend on what else is run, or in which order."""
        return np.random.default_rng([self.seed, draw, zlib.crc32(repr(purpose).encode())])


def paper_window(sides: Sequence[int]) -> Window:
    """The paper counts exon and intron bases without the GT.

    >>> paper_window([3, 6]), window_name(paper_window([3, 6]))
    (Window(before=3, after=8), '-3..+6')
    """
    return Window(sides[0], sides[1] + 2)


def window_name(window: Window) -> str:
    return f"-{window.before}..+{window.after - 2}"


def scorable(sites: SiteSet, window: Window) -> SiteSet:
    """The sites that have no N in `window`, nor in the one that SAE's baselines read."""
    span = Window(*map(max, window, CORE[sites.site]))
    kept = sites.take(sites.cut(span).max(axis=1) < N)
    if kept.labels.all() or not kept.labels.any():
        raise DataError(
            f"the study needs true and false {sites.site}s with {span.before} bases before the "
            f"junction and {span.after} after it, free of N, but {kept.labels.sum():,} true and "
            f"{(~kept.labels).sum():,} false ones have them; "
            "give longer sequences or shorter windows"
        )
    return kept


def unique(sites: SiteSet, window: Window) -> SiteSet:
    """The paper's redundancy check."""
    sites = scorable(sites, window)
    return sites.take(unique_rows(sites.flanks(window), sites.labels))


def false_count(true_count: int, ratio: float, rounding: int) -> int:
    """The false sites that a ratio asks for.

    The paper rounds all but the balanced count. Small counts, which that would distort, are kept.

    >>> [false_count(1966, ratio, 1000) for ratio in (1, 2.5, 5, 7.5)]
    [1966, 5000, 10000, 15000]
    >>> false_count(150, 5, 1000)
    750
    """
    exact = round(true_count * ratio)
    rounded = round(exact / rounding) * rounding
    return rounded if ratio != 1 and abs(rounded - exact) <= 0.05 * exact else exact


def draw_false(sites: SiteSet, count: int, rng: np.random.Generator) -> SiteSet:
    """All true sites and `count` false ones."""
    false = np.flatnonzero(~sites.labels)
    if count > len(false):
        raise DataError(
            f"the study asks for {count:,} false {sites.site}s but has only {len(false):,}; "
            "give more false sites (`most_false`, for a genome) or lower the ratios"
        )
    chosen = rng.choice(false, count, replace=False)
    return sites.take(np.concatenate([np.flatnonzero(sites.labels), chosen]))


def drawn_with_folds(
    pool: SiteSet, count: int, design: Design, draw: int
) -> tuple[SiteSet, NDArray[np.intp]]:
    """One draw of `count` false sites and its folds, the same in every experiment that asks."""
    rng = design.generator(draw, "cross-validation", count)
    sites = draw_false(pool, count, rng)
    return sites, assign_folds(sites.labels, design.folds, rng)
