"""Finds the genes that an edit touches, and their nearest exon."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.annotation import Annotation
from splicewise.genome.contigs import match_contigs
from splicewise.genome.motifs import SITES, Site
from splicewise.genome.sequence import Genome
from splicewise.variants.excerpts import STRIDE

LONE_EXON_FLANK = 300  # a BED6 exon is taken to have this much intron on either side


class GeneIndex:
    """An annotation's genes and their splice sites, over all transcripts.

    Each site stands for one exon: of those that end in it, an internal one before a terminal one,
    then the one in most transcripts, then the shortest. `junctions[site][exon]` is that exon's
    donor or acceptor, or -1.
    """

    def __init__(self, annotation: Annotation, genome: Genome) -> None:
        matches = match_contigs(annotation.contigs, genome.lengths, annotation.source, genome.name)
        self.contigs = list(dict.fromkeys(matches.values()))
        self.contig_codes = {name: code for code, name in enumerate(self.contigs)}
        self.ids, self.names = annotation.genes, annotation.gene_names
        exons = annotation.exons
        gene, lone = annotation.gene[exons.transcript], annotation.lone[exons.transcript]
        codes = [self.contig_codes.get(matches.get(name, ""), -1) for name in annotation.contigs]
        self.contig, self.strand = np.zeros((2, len(self.ids)), np.int64)
        self.contig[gene], self.strand[gene] = np.array(codes)[exons.contig], exons.strand

        start, end = np.full(len(self.ids), STRIDE), np.zeros(len(self.ids), np.int64)
        np.minimum.at(start, gene, np.maximum(exons.start - lone * LONE_EXON_FLANK, 0))
        np.maximum.at(end, gene, exons.end + lone * LONE_EXON_FLANK)
        present = np.flatnonzero(self.contig >= 0)
        self._order = present[np.lexsort((start[present], self.contig[present]))]
        self._starts = (self.contig * STRIDE + start)[self._order]
        self._ends = (self.contig * STRIDE + end)[self._order]
        self._furthest = np.maximum.accumulate(self._ends)

        follows = np.diff(exons.transcript, prepend=-1) == 0
        left = np.where(follows | lone, exons.start, -1)
        right = np.where(np.append(follows[1:], False) | lone, exons.end, -1)
        plus = exons.strand > 0
        ends = {"donor": np.where(plus, right, left), "acceptor": np.where(plus, left, right)}
        frame = pl.DataFrame({"gene": gene, "strand": self.strand[gene], **ends})
        sites = _exon_of_each_site(frame.filter(exons.strand != 0))
        self.gene = sites["gene"].to_numpy()
        self.junctions = {site: sites[site].to_numpy() for site in SITES}
        self._keys = sites["key"].to_numpy()
        self._keys_of = {s: sites.filter(pl.col("site") == s)["key"].to_numpy() for s in SITES}

    def overlapping(self, contig: NDArray, start: NDArray, end: NDArray) -> tuple[NDArray, NDArray]:
        """Pairs of a range's index and a gene that it touches, in the order of the ranges."""
        low, high = contig * STRIDE + start, contig * STRIDE + end
        first = np.searchsorted(self._furthest, low, "right")
        last = np.searchsorted(self._starts, high)
        count = _overlaps(self._ends, low, first, last, np.empty((2, 0), np.int64))
        found = np.empty((2, count), np.int64)
        _overlaps(self._ends, low, first, last, found)
        return found[0], self._order[found[1]]

    def _key(self, gene: NDArray, junction: NDArray) -> NDArray:
        return gene * STRIDE + self.strand[gene] * junction

    def nearest_exon(self, gene: NDArray, start: NDArray, end: NDArray) -> NDArray:
        """The exon of the gene's site that is nearest to each range, or -1 if it has none."""
        if not len(self._keys):
            return np.full(len(gene), -1)
        low, high = np.sort([self._key(gene, start), self._key(gene, end)], axis=0)
        following = np.searchsorted(self._keys, low)
        options = np.clip([following - 1, following], 0, len(self._keys) - 1)
        distance = np.maximum(low - self._keys[options], self._keys[options] - high)
        exon = np.where(distance[0] <= distance[1], *options)
        return np.where(self.gene[exon] == gene, exon, -1)

    def site_near(
        self, site: Site, gene: NDArray, junction: NDArray, before: int = 0, after: int = 0
    ) -> NDArray:
        """How far downstream of each junction the gene has such a site, within the given bounds.

        The answer is NaN where it has none.
        """
        keys, key = np.append(self._keys_of[site], 1 << 62), self._key(gene, junction)
        distance = keys[np.searchsorted(keys, key - before)] - key
        return np.where(distance <= after, distance, np.nan)


def _exon_of_each_site(exons: pl.DataFrame) -> pl.DataFrame:
    """A row for each site, sorted by gene and then from 5' to 3'."""
    counted = exons.group_by(exons.columns).len()
    sites = pl.concat(
        counted.filter(pl.col(site) >= 0).with_columns(
            site=pl.lit(site), key=pl.col("gene") * STRIDE + pl.col("strand") * pl.col(site)
        )
        for site in SITES
    )
    terminal = pl.min_horizontal(*SITES) < 0
    size = (pl.col("donor") - pl.col("acceptor")).abs()
    ranked = sites.sort("key", "site", terminal, -pl.col("len").cast(pl.Int64), size)
    return ranked.unique(["key", "site"], keep="first", maintain_order=True)


@kernel
def _overlaps(ends: NDArray, low: NDArray, first: NDArray, last: NDArray, found: NDArray) -> int:
    """Counts the overlaps, and lists them if `found` has room."""
    count = 0
    for row in range(len(low)):
        for gene in range(first[row], last[row]):
            if ends[gene] > low[row]:
                if count < found.shape[1]:
                    found[0, count], found[1, count] = row, gene
                count += 1
    return count
