"""Spares the full model the edits in which a glance finds nothing.

Most variants of a genome lie deep in introns. One of those matters only if it touches a plausible
site, or lies in what could be an exon.
"""

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import N
from splicewise.genome.motifs import CORE, SITES
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits
from splicewise.variants.haplotypes import ALTERNATIVE, build_haplotypes
from splicewise.variants.layout import Layout

NEAR = 150  # an edit this close to an annotated site is always scored, as is one in an exon
# How far before and after a site an edit touches it; an acceptor's stretch has the branch point.
TOUCHED = {"donor": (3, 6), "acceptor": (40, 3)}
PLAUSIBLE_SITE, PLAUSIBLE_EXON = -3.6, -5.0  # log odds of one site, and the sum for an exon's two


def near_annotation(layout: Layout, edits: Edits, distance: int) -> NDArray[np.bool_]:
    """For each pair: is its edit near a site of its transcripts, or within reach in an exon?"""
    pair, offset, kind = layout.sites()
    length = (edits.end - edits.start + edits.slack)[pair]
    exon_side = np.where(kind == 0, offset > 0, offset < length)
    gap = np.maximum(-offset, offset - length)
    near = gap <= np.where(exon_side, distance, min(NEAR, distance))
    # Taking out or copying whole exons needs no site to change.
    return np.bincount(pair[near], minlength=len(edits.start)) > 0


def glance_at(model: SiteModel, edits: Edits, strand: NDArray) -> tuple[NDArray, NDArray]:
    """For each edit, the best log odds of a site that it touches, and of an exon around it."""
    haplotypes = build_haplotypes(edits, strand, NEAR + model.glance_reach)
    best_site = np.full(len(strand), -np.inf, np.float32)
    best_ends = np.full((len(SITES), len(strand)), -np.inf, np.float32)
    for kind, (site, (junctions, odds)) in enumerate(model.glance(haplotypes.bases).items()):
        pair, side, offset = haplotypes.locate(junctions)
        past = offset - haplotypes.length[side, pair]
        before, after = TOUCHED[site]
        touched = (offset > -after) & (past < before)
        np.maximum.at(best_site, pair[touched], odds[touched].astype(np.float32))
        # An exon around the edit has its donor after it, and its acceptor before.
        closes = (
            (offset >= 0) & (past <= NEAR) if site == "donor" else (past <= 0) & (offset >= -NEAR)
        )
        closes &= side == ALTERNATIVE
        np.maximum.at(best_ends[kind], pair[closes], odds[closes].astype(np.float32))
    # A glance passes over the sites that N hides, and the full model must report those.
    gaps = np.flatnonzero(haplotypes.bases >= N)
    at, margin = haplotypes.at[ALTERNATIVE], CORE["acceptor"].length
    ends = at + haplotypes.length[ALTERNATIVE]
    best_site[np.searchsorted(gaps, at - margin) < np.searchsorted(gaps, ends + margin)] = np.inf
    return best_site, best_ends.sum(axis=0)


def worth_scoring(model: SiteModel, edits: Edits, strand: NDArray) -> NDArray[np.bool_]:
    site, exon = glance_at(model, edits, strand)
    return (site > PLAUSIBLE_SITE) | (exon > PLAUSIBLE_EXON)
