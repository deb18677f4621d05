"""The sites around each edit, scored on both haplotypes, and the largest loss and gain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, kernel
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
    for kind, (junctions, _) in enumerate(model.glance(haplotypes.bases).values()):
        pair, side, offset = haplotypes.locate(junctions)
        listed[junctions[within(haplotypes, distance, pair, side, offset)], kind] = True
    if layout:
        pair, offset, kind = layout.sites()
        near = within(haplotypes, distance, pair, REFERENCE, offset)
        listed[haplotypes.at[REFERENCE, pair[near]] + offset[near], kind[near]] = True
    _list_touched(haplotypes, _WINDOWS, listed)

    keys = np.flatnonzero(listed)
    first = _firsts(haplotypes, keys)
    _list_readings(haplotypes, keys, first, listed)
    every = np.flatnonzero(listed)
    junctions = {site: every[every & 1 == kind] >> 1 for kind, site in enumerate(SITES)}
    odds = np.full((len(SITES), len(haplotypes.bases)), -np.inf, np.float32)
    for site, scores in model.score_both(haplotypes.bases, junctions).items():
        odds[SITES.index(site), junctions[site]] = model.calibration[site].log_odds(scores)
    others = odds, odds
    if layout:
        annotated = np.zeros_like(listed)
        own = np.unique(2 * (haplotypes.at[REFERENCE, pair[near]] + offset[near]) + kind[near])
        annotated.ravel()[own] = True
        _list_readings(haplotypes, own, _firsts(haplotypes, own), annotated)
        others = other_opinions(model, haplotypes.bases, odds, np.flatnonzero(annotated))
    return Changes(haplotypes, distance, odds, *others, keys, first)


def _firsts(haplotypes: Haplotypes, keys: NDArray) -> NDArray:
    starts = 2 * (haplotypes.at - haplotypes.before).T.ravel()
    return np.append(np.searchsorted(keys, starts), len(keys))


def within(
    haplotypes: Haplotypes, distance: int, pair: NDArray, side: NDArray | int, offset: NDArray
) -> NDArray[np.bool_]:
    before, after = (np.minimum(flank[pair], distance) for flank in haplotypes[-2:])
    return (offset >= -before) & (offset <= haplotypes.length[side, pair] + after)


@inline
def has_motif(bases: Bases, kind: int, junction: int) -> bool:
    if kind == 0:
        return bases[junction] == G and (bases[junction + 1] == T or bases[junction + 1] == C)
    return bases[junction - 1] == G and bases[junction - 2] == A


@kernel
def _list_touched(haplotypes: Haplotypes, windows: NDArray, listed: NDArray) -> None:
    """Add each candidate whose core an end of the edit lies in, however poor or unscorable."""
    for pair in range(len(haplotypes.before)):
        for side in range(2):
            at, length = haplotypes.at[side, pair], haplotypes.length[side, pair]
            for kind in range(2):
                for edge in (0, length):
                    low = max(
                        min(edge, max(length - 1, 0)) + 1 - windows[kind, 1],
                        -haplotypes.before[pair],
                    )
                    high = min(
                        max(edge, min(length, 1)) + windows[kind, 0],
                        length + haplotypes.after[pair] + 1,
                    )
                    for junction in range(at + low, at + high):
                        if has_motif(haplotypes.bases, kind, junction):
                            listed[junction, kind] = True


@kernel
def _list_readings(haplotypes: Haplotypes, keys: NDArray, first: NDArray, listed: NDArray) -> None:
    for record in range(len(first) - 1):
        pair, side = record >> 1, record & 1
        own, other = haplotypes.length[side, pair], haplotypes.length[1 - side, pair]
        for key in keys[first[record] : first[record + 1]]:
            for offset in readings((key >> 1) - haplotypes.at[side, pair], own, other):
                if offset != NOWHERE:
                    listed[haplotypes.at[1 - side, pair] + offset, key & 1] = True


@inline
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


@inline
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


def largest_changes(changes: Changes) -> Largest:
    pairs = len(changes.haplotypes.before)
    found, unscored = np.full((5, len(EVENTS), pairs), np.nan), np.zeros((2, pairs))
    found[0] = 0
    _largest(changes, found, unscored)
    return Largest(found[0], found[1], found[2], found[3], found[4], unscored.max(axis=0))


@kernel
def _largest(changes: Changes, found: NDArray, unscored: NDArray) -> None:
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
            change = probability(own) - probability(other)
            if change >= SMALLEST_CHANGE and change > found[0, event, pair]:
                values = found[:, event, pair]
                values[0], values[3 + side], values[4 - side] = change, own, other
                values[1], values[2] = offset if side == REFERENCE else there, np.nan
                if side == ALTERNATIVE and there == NOWHERE:
                    values[1], values[2] = 0, offset
        for kind in range(2):
            if hidden >> kind & 1 and found[0, 2 * kind + side, pair] < 0.5:
                found[:, 2 * kind + side, pair] = np.nan
