"""Spares the full comparison the edits in which two cheaper looks find nothing.

Most variants of a genome lie deep in introns. One of those matters only if it touches a plausible
site, or lies in what could be an exon.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import N
from splicewise.genome.motifs import CORE, SITES, Site
from splicewise.sites.models.base import Found, SiteModel
from splicewise.variants.edits import Edits
from splicewise.variants.haplotypes import ALTERNATIVE, Haplotypes, build_haplotypes
from splicewise.variants.layout import Layout

BESIDE = 80  # an edit this close to an annotated site is always scored, as is one in an exon
NEAR = 150  # how far from any other edit the ends of an exon are sought
# How far before and after a site an edit touches it; an acceptor's stretch has the branch point.
TOUCHED = {"donor": (3, 6), "acceptor": (40, 3)}


class Least(NamedTuple):
    """The log odds of a site that an edit touches, or the sum for an exon's two, that suffice."""

    site: float
    exon: float


GLANCE, LOOK = Least(-6.0, -10.0), Least(-3.5, -8.0)


def near_annotation(layout: Layout, edits: Edits, distance: int) -> NDArray[np.bool_]:
    """For each pair: is its edit near a site of its transcripts, or within reach in an exon?"""
    lengths = edits.end - edits.start + edits.slack
    pair, offset, kind = layout.sites(np.full_like(lengths, -distance), lengths + distance)
    length = lengths[pair]
    exon_side = np.where(kind == 0, offset > 0, offset < length)
    gap = np.maximum(-offset, offset - length)
    near = gap <= np.where(exon_side, distance, min(BESIDE, distance))
    return np.bincount(pair[near], minlength=len(edits.start)) > 0


def _best(haplotypes: Haplotypes, found: Found) -> tuple[NDArray, NDArray]:
    """For each edit, the best log odds of a site that it touches, and of an exon around it."""
    best_site = np.full(len(haplotypes.before), -np.inf, np.float32)
    best_ends = np.full((len(SITES), len(best_site)), -np.inf, np.float32)
    for kind, (site, (junctions, odds)) in enumerate(found.items()):
        pair, side, offset = haplotypes.locate(junctions)
        past, odds = offset - haplotypes.length[side, pair], np.nan_to_num(odds, nan=-99)
        before, after = TOUCHED[site]
        touched = (offset > -after) & (past < before)
        np.maximum.at(best_site, pair[touched], odds[touched].astype(np.float32))
        # An exon around the edit has its donor after it, and its acceptor before.
        low, high = (-TOUCHED[site][1], NEAR) if site == "donor" else (-NEAR, TOUCHED[site][0])
        closes = (offset > low) & (past < high) & (side == ALTERNATIVE)
        np.maximum.at(best_ends[kind], pair[closes], odds[closes].astype(np.float32))
    return best_site, best_ends.sum(axis=0)


def _beside_gap(haplotypes: Haplotypes) -> NDArray[np.bool_]:
    gaps = np.flatnonzero(haplotypes.bases >= N)
    at, margin = haplotypes.at[ALTERNATIVE], CORE["acceptor"].length
    ends = at + haplotypes.length[ALTERNATIVE]
    return np.searchsorted(gaps, at - margin) < np.searchsorted(gaps, ends + margin)


def _only_around(
    haplotypes: Haplotypes, wanted: dict[Site, NDArray]
) -> tuple[NDArray, dict[Site, NDArray]]:
    """The haplotypes that have a wanted site, packed again, so that the others cost nothing."""
    starts = (haplotypes.at - haplotypes.before).T.ravel()
    owners = {site: np.searchsorted(starts, at, "right") for site, at in wanted.items()}
    sizes = np.diff(starts, prepend=0, append=len(haplotypes.bases))  # the opening BREAK first
    kept = np.zeros(len(sizes), bool)
    kept[np.concatenate([[0], *owners.values()])] = True
    dropped = (sizes * ~kept).cumsum()
    moved = {site: at - dropped[owners[site]] for site, at in wanted.items()}
    return haplotypes.bases[np.repeat(kept, sizes)], moved


def worth_scoring(model: SiteModel, edits: Edits, strand: NDArray) -> NDArray[np.bool_]:
    """A glance, and then for what that leaves the model itself, on a short stretch."""
    haplotypes = build_haplotypes(edits, strand, NEAR + model.glance_reach)
    glanced = model.glance(haplotypes.bases)
    site, exon = _best(haplotypes, glanced)
    passed = (site > GLANCE.site) | (exon > GLANCE.exon)
    wanted = {}
    for name, (junctions, _) in glanced.items():
        pair, side, offset = haplotypes.locate(junctions)
        # A site that is lost lies on the reference, but matters only where the edit touches it.
        span = np.where(side == ALTERNATIVE, NEAR, np.where(site[pair] > LOOK.site, 10, -NEAR))
        near = np.maximum(-offset, offset - haplotypes.length[side, pair]) <= span
        wanted[name] = junctions[passed[pair] & near]
    scores = model.score_both(*_only_around(haplotypes, wanted))
    site, exon = _best(
        haplotypes, {s: (wanted[s], model.calibration[s].log_odds(scores[s])) for s in SITES}
    )
    # Sites that N hides are passed over here, and the full model must report those.
    return (site > LOOK.site) | (exon > LOOK.exon) | _beside_gap(haplotypes)
