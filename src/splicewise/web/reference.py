"""The genome and the genes in which a server looks variants up. No request can change them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from splicewise.formats.dna import Bases, N
from splicewise.genome.builds import open_reference
from splicewise.genome.contigs import chromosome_lengths
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts, read_transcripts
from splicewise.sites.models.base import SiteModel
from splicewise.variants.edits import MAX_ALLELE
from splicewise.variants.inputs import open_variants
from splicewise.variants.run import Run
from splicewise.variants.scorer import Shown, VariantScorer
from splicewise.web.refusals import Refusal

MAX_VARIANTS = 5000  # ALT alleles in a request
MAX_ALLELE_BASES = 5 * MAX_ALLELE
BUNDLED = Path(__file__).with_name("gene")
BUNDLED_NOTE = (
    "This server holds one gene, TSC2 on GRCh38, as in TSC2:c.976-15G>A or chr16-2060655-G-A. For "
    "all genes, and for names such as NM_000548.5, start it with: splicewise serve --genome GRCh38"
)


class Excerpt(Genome):
    """A stretch of a GRCh38 chromosome, named as in chr16:101-200, in its place among N."""

    def __init__(self, path: Path) -> None:
        stretch = Genome(path)
        (name,) = stretch.lengths
        contig, _, span = name.partition(":")
        self.name = "the bundled part of GRCh38"
        self.lengths = {contig: chromosome_lengths("GRCh38")[contig.removeprefix("chr")]}
        self._start, self._bases = int(span.partition("-")[0]) - 1, stretch.fetch(name)

    def fetch(self, contig: str, start: int = 0, end: int | None = None) -> Bases:
        start, end, _ = slice(max(start, 0), end if end is None else max(end, 0)).indices(
            self.lengths[contig]
        )
        bases = np.full(max(end - start, 0), N, np.uint8)
        known = self._bases[max(start - self._start, 0) : max(end - self._start, 0)]
        bases[max(self._start - start, 0) :][: len(known)] = known
        return bases


class Reference:
    def __init__(self, genome: Genome, transcripts: Transcripts | None, note: str = "") -> None:
        self.genome, self.transcripts, self.note = genome, transcripts, note
        self._scorers: dict[tuple[int, Shown], VariantScorer] = {}

    @classmethod
    def open(cls, genome: str, annotation: str | None = None) -> "Reference":
        opened, genes = open_reference(genome, annotation)
        # Messages name these files, and a visitor need not learn where they are.
        opened.name = Path(opened.name).name
        if genes is None:
            return cls(opened, None, "Start the server with --annotation to see the transcripts.")
        return cls(opened, replace(genes, source=Path(genes.source).name))

    @property
    def title(self) -> str:
        genes = "no genes" if self.transcripts is None else f"genes from {self.transcripts.source}"
        return f"{self.genome.name}, with {genes}"

    def warm_up(self) -> None:
        """Index the genes by name and by place. This reads no sequence, so it downloads none."""
        if self.transcripts is not None:
            self.transcripts.find("")
            self.transcripts.overlapping([-1], [0], [0])

    @contextmanager
    def run(self, text: str, model: SiteModel, shown: Shown = "main") -> Iterator[Run]:
        """`text` is a list, a table or a VCF. It goes on as bytes, which can never name a file."""
        content = text.encode(errors="replace")
        lines = pl.Series([content.decode()]).str.count_matches(r"(?:^|[\r\n])[^#\r\n]").item()
        _check_size(lines - 1, 0)  # before any name is worked out; one line may be a header
        if (key := (id(model), shown)) not in self._scorers:
            self._scorers[key] = VariantScorer(model, self.genome, self.transcripts, shown=shown)
        scorer = self._scorers[key]
        with open_variants(content, self.genome, self.transcripts, scorer.flank) as source:
            batches, alleles, bases = [], 0, 0
            for batch in source.batches:
                lengths = pl.col("ref", "alt").str.len_bytes(), pl.col("sv_length")
                size = pl.max_horizontal(*lengths).clip(0, MAX_ALLELE).sum()
                alleles, bases = (
                    alleles + len(batch.alleles),
                    bases + batch.alleles.select(size).item(),
                )
                _check_size(alleles, bases)
                batches.append(batch)
            yield Run(scorer, source._replace(batches=iter(batches)), details=False, threads=1)


def _check_size(alleles: int, bases: int) -> None:
    if alleles > MAX_VARIANTS:
        raise Refusal.too_large("too many variants", f"{MAX_VARIANTS:,}", "variants")
    if bases > MAX_ALLELE_BASES:
        limit = f"{MAX_ALLELE_BASES:,} bases in all"
        raise Refusal.too_large("too many long alleles", limit, "variants")


@cache
def bundled_gene() -> Reference:
    genes = replace(read_transcripts(BUNDLED / "TSC2.bed"), source="GENCODE v24 (TSC2 alone)")
    return Reference(Excerpt(BUNDLED / "TSC2.fa"), genes, BUNDLED_NOTE)
