"""Scores a VCF chunk by chunk: a row for each ALT allele and gene."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError, UsageError
from splicewise.formats.contigs import ContigMatcher, no_shared_contig
from splicewise.formats.genome import Genome
from splicewise.formats.vcf import POS, REF, Records, Vcf
from splicewise.sites.models import SiteModel
from splicewise.sites.variants.edits import STATUS_NAMES, Edits, Status, find_edits
from splicewise.sites.variants.effects import Columns, Comparison, search_flank, widest_flank
from splicewise.sites.variants.exons import AnnotatedSites
from splicewise.sites.variants.vep import plugin_columns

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


@dataclass
class Summary:
    """How many ALT alleles had each status."""

    records: int = 0
    alleles: Counter[str] = field(default_factory=Counter)
    near_gaps: int = 0  # rows with a site that could not be scored

    def __str__(self) -> str:
        counts = [f"{self.alleles[name]:,} {name}" for name in STATUS_NAMES if self.alleles[name]]
        text = f"{self.records:,} records, {self.alleles.total():,} ALT alleles"
        text += ": " * bool(counts) + ", ".join(counts)
        if self.near_gaps:
            text += f"; rows with a site left unscored by N or a contig's end: {self.near_gaps:,}"
        return text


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
            from splicewise.sites.variants.genes import GeneIndex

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


class Auditor:
    """Counts what became of each allele, and stops a run whose files do not belong together."""

    def __init__(self, vcf: Vcf, genome: Genome) -> None:
        self.source, self.genome, self.summary = vcf.name, genome, Summary()
        self._contigs: list[str] = []
        self._placed = self._differing = 0

    def add(self, scored: Scored) -> None:
        records, summary = scored.records, self.summary
        summary.records += len(records.position)
        counts = np.bincount(scored.status, minlength=len(Status)).tolist()
        summary.alleles += Counter(dict(zip(STATUS_NAMES, counts, strict=True)))
        summary.near_gaps += int(np.count_nonzero(scored.columns.get("unscored_sites", 0) > 0))
        self._contigs = self._contigs or sorted(records.contigs)

        status = scored.status[np.diff(records.record, prepend=-1) != 0]
        differs = np.isin(status, [Status.REF_MISMATCH, Status.OUTSIDE_CONTIG])
        self._placed += int(np.count_nonzero(status != Status.UNKNOWN_CONTIG))
        self._differing += int(np.count_nonzero(differs))
        # On another build, three in four differ. A few slips in a short list are no such sign.
        if differs.any() and self._differing >= 4 + self._placed / 5:
            first = int(differs.argmax())
            position, ref = (
                records.text[start : min(end, start + 20)].tobytes().decode(errors="replace")
                for _, start, end in (records.column(column, first) for column in (POS, REF))
            )
            raise DataError(
                f"{self.source}: REF differs from {self.genome.name} in {self._differing:,} of the "
                f"first {self._placed:,} records (such as {ref} at "
                f"{records.contigs[records.contig[first]]}:{position}); the VCF may be for another "
                "genome build, such as GRCh37 instead of GRCh38"
            )

    def finish(self) -> None:
        if self.summary.records and not self._placed:
            raise no_shared_contig(
                self._contigs, self.genome.lengths, self.source, self.genome.name
            )
