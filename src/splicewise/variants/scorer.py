"""Scores a VCF chunk by chunk: a row for each ALT allele and gene."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import UsageError
from splicewise.formats.vcf import Records
from splicewise.genome.contigs import ContigMatcher
from splicewise.genome.sequence import Genome
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import Edits, Status, find_edits
from splicewise.variants.effects import Columns, Comparison, search_flank, widest_flank
from splicewise.variants.exons import AnnotatedSites
from splicewise.variants.vep import plugin_columns

if TYPE_CHECKING:
    from splicewise.formats.annotation import Annotation

BATCH_BASES = 1 << 20  # of haplotypes at a time, so that their scores stay in the cache


class Scored(NamedTuple):
    """The rows of one chunk, in the order of its alleles."""

    records: Records
    status: NDArray[np.int64]  # for each allele
    allele: NDArray[np.int64]
    gene: NDArray[np.int64]  # -1 for none
    columns: Columns


class VariantScorer:
    """Holds what all chunks share. `score` may be called from several threads."""

    def __init__(
        self, model: SiteModel, genome: Genome, annotation: "Annotation | None", distance: int
    ) -> None:
        if distance < 0:
            raise UsageError(f"the distance is {distance}; expected 0 or more bases")
        self.model, self.genome, self.distance = model, genome, distance
        self.plugin = model.name == "maxentscan"
        self._matcher = ContigMatcher(genome.lengths)
        self.annotated = None
        if annotation:
            from splicewise.variants.genes import GeneIndex

            self.annotated = AnnotatedSites(GeneIndex(annotation, genome), genome, model)

    def score(self, records: Records) -> Scored:
        names = [self._matcher.find(name) or "" for name in records.contigs]
        edits, status = find_edits(records, self.genome, names, widest_flank(self.model))
        allele = np.flatnonzero(status == Status.SCORED)
        gene, strand = np.full_like(allele, -1), np.zeros_like(allele)
        if self.annotated:
            genes, valid = self.annotated.genes, edits[allele]
            codes = np.array([genes.contig_codes.get(name, -1) for name in names])
            contig = codes[records.contig[records.record[allele]]]
            touching, gene = genes.overlapping(contig, valid.start, valid.end + valid.slack)
            status[allele] = Status.NO_GENE
            allele, strand = allele[touching], genes.strand[gene]
            status[allele] = Status.SCORED
        batches = list(self._score_batches(edits[allele], strand, gene))

        # Each allele that was not scored gets one row, with missing values.
        rows = np.repeat(np.arange(len(status)), np.bincount(allele, minlength=len(status)).clip(1))
        scored = status[rows] == Status.SCORED
        columns = {}
        for name in batches[0] if batches else ():
            columns[name] = np.full(len(rows), np.nan)
            columns[name][scored] = np.concatenate([batch[name] for batch in batches])
        row_genes = np.full(len(rows), -1)
        row_genes[scored] = gene
        return Scored(records, status, rows, row_genes, columns)

    def _score_batches(self, edits: Edits, strand: NDArray, gene: NDArray) -> Iterator[Columns]:
        sizes = edits.end - edits.start + edits.inserted_length + 2 * edits.slack
        sizes = (sizes + 4 * search_flank(self.model, self.distance)) * (1 + (strand == 0))
        starts = np.flatnonzero(np.diff(sizes.cumsum() // BATCH_BASES, prepend=-1))
        for first, last in pairwise([*starts, len(sizes)]):
            rows = slice(first, last)
            comparison = Comparison(
                self.model, edits[rows], strand[rows], self.distance, self.annotated, gene[rows]
            )
            yield comparison.columns() | (plugin_columns(comparison) if self.plugin else {})
