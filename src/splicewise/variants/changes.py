"""The sites around each edit, scored on both haplotypes, and the largest loss and gain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, tight
from splicewise.formats.dna import A, Bases, C, G, T
from splicewise.genome.motifs import CORE, SITES
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits
from splicewise.variants.haplotypes import (
    ALTERNATIVE,
    NOWHERE,
    REFERENCE,
    Haplotypes,
    build_haplotypes,
    readings,
)
from splicewise.variants.layout import Layout
from splicewise.variants.opinions import other_opinions

EVENTS = [f"{site}_{event}" for site in SITES for event in ("loss", "gain")]
SMALLEST_CHANGE = 0.0005  # in probability; anything less prints as 0.000
_WINDOWS = np.array([CORE[site] for site in SITES])


class Changes(NamedTuple):
    """A kind is 0 for a donor and 1 for an acceptor. Kernels take this whole."""

    haplotypes: Haplotypes
    distance: int  # how far from the edit sites are sought
    # [kind, junction of the haplotypes]: log odds; -inf if not looked at, NaN if unscorable
    odds: NDArray[np.float32]
    # The same for annotated sites alone, as `opinions` describes
    blended: NDArray[np.float32]
    simple: NDArray[np.float32]
    # Sites worth following, in order, as 2 * junction + kind; each reading of them has its odds.
    listed: NDArray[np.int64]
    first: NDArray[np.int64]  # haplotype 2 * pair + side has listed[first[i] : first[i + 1]]


def compare(
    model: SiteModel, edits: Edits, strand: NDArray, layout: Layout | None, distance: int
) -> Changes:
    """Score the plausible and the annotated sites within `distance` of each edit."""
    haplotypes = build_haplotypes(edits, strand, distance + model.reach)
    listed = np.zeros((len(haplotypes.bases), len(SITES)), bool)
    low = -np.minimum(haplotypes.before, distance)
    high = haplotypes.length + np.minimum(haplotypes.after, distance)
    for kind, (junctions, _) in enumerate(model.glance(haplotypes.bases).values()):
        _list_within(haplotypes.at + low, haplotypes.at + high, junctions, kind, listed)
    _list_touched(haplotypes, _WINDOWS, listed)
    if layout is None:
        return _score_listed(model, haplotypes, listed, distance)
    pair, offset, kinds = layout.sites(low, high[REFERENCE])
    annotated, junctions = np.zeros(listed.shape, bool), haplotypes.at[REFERENCE, pair] + offset
    annotated[junctions, kinds] = listed[junctions, kinds] = True
    changes = _score_listed(model, haplotypes, listed, distance)
    _add_readings(haplotypes, annotated)
    others = other_opinions(model, haplotypes.bases, changes.odds, np.flatnonzero(annotated))
    return changes._replace(blended=others[0], simple=others[1])


def compare_touched(model: SiteModel, edits: Edits, strand: NDArray) -> Changes:
    """Score only the sites whose window an end of the edit lies in."""
    windows = np.array([model.scorers[site].window for site in SITES])
    # A model that reads only its windows needs no more than their length.
    flank = (
        windows.sum(axis=1).max() if model.reach <= windows.max() else windows.max() + model.reach
    )
    haplotypes = build_haplotypes(edits, strand, int(flank))
    listed = np.zeros((len(haplotypes.bases), len(SITES)), bool)
    _list_touched(haplotypes, windows, listed)
    return _score_listed(model, haplotypes, listed, 0)


def _add_readings(haplotypes: Haplotypes, listed: NDArray) -> tuple[NDArray, NDArray]:
    """`listed` has a flag for each junction and kind. Returns `Changes.listed` and `first`."""
    keys, starts = np.flatnonzero(listed), 2 * (haplotypes.at - haplotypes.before).T.ravel()
    first = np.append(np.searchsorted(keys, starts), len(keys))
    _list_readings(haplotypes, keys, first, listed)
    return keys, first


def _score_listed(
    model: SiteModel, haplotypes: Haplotypes, listed: NDArray, distance: int
) -> Changes:
    keys, first = _add_readings(haplotypes, listed)
    every = np.flatnonzero(listed)
    junctions = {site: every.compress(every & 1 == kind) >> 1 for kind, site in enumerate(SITES)}
    odds = np.full((len(SITES), len(haplotypes.bases)), -np.inf, np.float32)
    for site, scores in model.score_both(haplotypes.bases, junctions).items():
        odds[SITES.index(site), junctions[site]] = model.calibration[site].log_odds(scores)
    return Changes(haplotypes, distance, odds, odds, odds, keys, first)


@tight
def _list_within(
    low: NDArray, high: NDArray, junctions: NDArray, kind: int, listed: NDArray
) -> None:
    """Add those of some sorted junctions that lie within the bounds of their haplotype."""
    row = 0
    for pair in range(low.shape[1]):
        for side in range(2):
            while row < len(junctions) and junctions[row] <= high[side, pair]:
                listed[junctions[row], kind] = junctions[row] >= low[side, pair]
                row += 1


@inline
def _has_motif(bases: Bases, kind: int, junction: int) -> bool:
    # No branches: hits are too frequent and too irregular to predict.
    first, second = bases[junction - 2 * kind], bases[junction - 2 * kind + 1]
    if kind == 0:
        return (first == G) & ((second == T) | (second == C))
    return (first == A) & (second == G)


@tight
def _list_touched(haplotypes: Haplotypes, windows: NDArray, listed: NDArray) -> None:
    """Add each candidate whose core an end of the edit lies in, however poor or unscorable."""
    for pair in range(len(haplotypes.before)):
        for side in range(2):
            at, length = haplotypes.at[side, pair], haplotypes.length[side, pair]
            first, last = at - haplotypes.before[pair], at + length + haplotypes.after[pair]
            for kind in range(2):
                before, after = windows[kind, 0], windows[kind, 1]
                for edge in range(1 + (length > 1)):
                    base = at + edge * (length - 1)  # the stretch's first or last
                    low, high = base + 1 - after, base + before + (length > 0)
                    for junction in range(max(low, first), min(high, last)):
                        listed[junction, kind] |= _has_motif(haplotypes.bases, kind, junction)


@tight
def _list_readings(haplotypes: Haplotypes, keys: NDArray, first: NDArray, listed: NDArray) -> None:
    for record in range(len(first) - 1):
        pair, side = record >> 1, record & 1
        own, other = haplotypes.length[side, pair], haplotypes.length[1 - side, pair]
        for key in keys[first[record] : first[record + 1]]:
            for offset in readings((key >> 1) - haplotypes.at[side, pair], own, other):
                if offset != NOWHERE:
                    listed[haplotypes.at[1 - side, pair] + offset, key & 1] = True


@tight
def counterpart(
    changes: Changes, pair: int, side: int, kind: int, offset: int
) -> tuple[int, float]:
    """A listed site's offset and log odds on the other haplotype.

    The better reading counts, so that a site which an indel merely moves is not lost.
    """
    length, at = changes.haplotypes.length, changes.haplotypes.at[1 - side, pair]
    one, other = readings(offset, length[side, pair], length[1 - side, pair])
    if one == NOWHERE:
        return NOWHERE, -np.inf
    first, second = changes.odds[kind, at + one], changes.odds[kind, at + other]
    return (other, second) if second > first or np.isnan(second) else (one, first)


@tight
def probability(odds: float) -> float:
    return 1 / (1 + np.exp(-odds))


class Largest(NamedTuple):
    """[event, pair], in the order of EVENTS. All but `change` are NaN where nothing changed."""

    change: NDArray  # in probability; NaN if N hides a site that could have changed more
    offset: NDArray  # on the reference; for a site in new bases, that of the edit
    inside: NDArray  # how far into the new bases such a site lies
    ref: NDArray  # log odds
    alt: NDArray
    unscored: NDArray  # [pair]: sites that N or a contig's end hides

    @classmethod
    def of_nothing(cls, pairs: int) -> "Largest":
        offset, inside, ref, alt = np.full((4, len(EVENTS), pairs), np.nan)
        return cls(np.zeros_like(ref), offset, inside, ref, alt, np.zeros(pairs))


def largest_changes(changes: Changes) -> Largest:
    pairs = len(changes.haplotypes.before)
    largest, unscored = Largest.of_nothing(pairs), np.zeros((2, pairs))
    _largest(changes, largest, unscored)
    return largest._replace(unscored=unscored.max(axis=0))


@tight
def _largest(changes: Changes, found: Largest, unscored: NDArray) -> None:
    for record in range(len(changes.first) - 1):
        pair, side = record >> 1, record & 1
        hidden = 0
        for key in changes.listed[changes.first[record] : changes.first[record + 1]]:
            kind, offset = key & 1, (key >> 1) - changes.haplotypes.at[side, pair]
            own, event = changes.odds[kind, key >> 1], 2 * kind + side
            there, other = counterpart(changes, pair, side, kind, offset)
            if np.isnan(own) or np.isnan(other):
                unscored[side, pair] += 1
                hidden |= 1 << kind
                continue
            change = probability(own) - probability(other) if own > other else 0.0
            if change >= SMALLEST_CHANGE and change > found.change[event, pair]:
                at, new = (event, pair), side == ALTERNATIVE and there == NOWHERE
                found.change[at] = change
                found.offset[at] = offset if side == REFERENCE else 0 if new else there
                found.inside[at] = offset if new else np.nan
                found.ref[at], found.alt[at] = (own, other) if side == REFERENCE else (other, own)
        for kind in range(2):
            at = 2 * kind + side, pair
            if hidden >> kind & 1 and found.change[at] < 0.5:
                found.change[at] = found.offset[at] = found.inside[at] = np.nan
                found.ref[at] = found.alt[at] = np.nan
