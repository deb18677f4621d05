"""The annotated exon nearest to each edit, and what the edit does to its two sites."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.genome.motifs import SITES, Scores, Site
from splicewise.genome.sequence import Genome
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits
from splicewise.variants.excerpts import fetch_excerpts
from splicewise.variants.haplotypes import (
    REFERENCE,
    Haplotypes,
    Sites,
    build_haplotypes,
    follow,
    influence,
)

if TYPE_CHECKING:  # reading annotations loads polars, which runs without one can spare
    from splicewise.variants.genes import GeneIndex


class AnnotatedSites:
    """A gene index, with the reference score of each site, worked out when it is first needed."""

    def __init__(self, genes: "GeneIndex", genome: Genome, model: SiteModel) -> None:
        self.genes, self.genome, self.model = genes, genome, model
        self._lengths = np.array([genome.lengths[name] for name in genes.contigs])
        self._scores = {site: np.full(len(genes.gene), np.inf) for site in SITES}

    def scores(self, site: Site, exons: NDArray) -> Scores:
        known = self._scores[site]
        if (missing := np.unique(exons[np.isposinf(known[exons])])).size:
            known[missing] = self._score(site, missing)
        return known[exons]

    def _score(self, site: Site, exons: NDArray) -> Scores:
        genes, reach = self.genes, self.model.reach
        gene, junction = genes.gene[exons], genes.junctions[site][exons]
        inside = junction <= self._lengths[genes.contig[gene]]
        gene, junction = gene[inside], junction[inside]
        contig, zero = genes.contig[gene], np.zeros_like(junction)
        bases, shift = fetch_excerpts(
            self.genome, genes.contigs, contig, junction - reach, junction + reach
        )
        same = Edits(
            bases, bases, junction, junction, zero, zero, zero, shift, self._lengths[contig]
        )
        haplotypes = build_haplotypes(same, genes.strand[gene], reach)
        scores = np.full(len(exons), np.nan)
        scores[inside] = self.model.score_at(site, haplotypes.bases, haplotypes.at[REFERENCE])
        return scores


class ExonSite(NamedTuple):
    """The donor or the acceptor of each pair's nearest exon; NaN where there is none."""

    junction: NDArray
    offset: NDArray
    ref: Scores
    near: NDArray[np.bool_]  # close enough for the edit to change its score


def locate_exon_sites(
    annotated: AnnotatedSites, edits: Edits, gene: NDArray, strand: NDArray
) -> dict[Site, ExonSite]:
    genes, end = annotated.genes, edits.end + edits.slack
    exon = genes.nearest_exon(gene, edits.start, end)
    found = {}
    for site in SITES:
        rows = np.flatnonzero(exon >= 0)
        rows = rows[genes.junctions[site][exon[rows]] >= 0]
        junction, ref = np.full((2, len(gene)), np.nan)
        junction[rows] = genes.junctions[site][exon[rows]]
        ref[rows] = annotated.scores(site, exon[rows])
        offset = np.where(strand > 0, junction - edits.start, end - junction)
        before, after = influence(annotated.model, site)
        near = (offset >= -before) & (offset <= end - edits.start + after)
        found[site] = ExonSite(junction, offset, ref, near & (junction <= edits.contig_length))
    return found


def follow_exon_sites(
    model: SiteModel, haplotypes: Haplotypes, exon: dict[Site, ExonSite]
) -> dict[Site, Sites]:
    """The exon's sites on both haplotypes, for the pairs where they are near the edit."""
    # Cutting out exactly an exon leaves AG|GT, which can score well but bounds nothing.
    first, last = exon["acceptor"].offset, exon["donor"].offset
    ref_length, alt_length = haplotypes.length
    deleted = (first >= 0) & (last <= ref_length) & (last - first <= ref_length - alt_length)
    followed = {}
    for site in SITES:
        pair = np.flatnonzero(exon[site].near)
        offset = exon[site].offset[pair].astype(np.int64)
        sites = follow(model, site, haplotypes, np.full_like(pair, REFERENCE), pair, offset)
        followed[site] = sites._replace(alt=np.where(deleted[pair], -np.inf, sites.alt))
    return followed
