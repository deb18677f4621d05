"""Scores whole files, lists or tables of variants."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO, Literal, TypeAlias, TypeVar

import polars as pl

from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike
from splicewise.genome.builds import open_reference
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.parallel import ordered_map
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.variants.audit import Auditor, Summary
from splicewise.variants.inputs import Batch, Source, Variants, open_variants, placeholder
from splicewise.variants.output import TableFormat, VcfFormat, with_kept
from splicewise.variants.scorer import DISTANCE, Shown, VariantScorer
from splicewise.variants.table import column_names, tabulate

if TYPE_CHECKING:
    import pandas as pd

    from splicewise.formats import annotation as annotations

Genes: TypeAlias = "annotations.Source | annotations.Annotation | Transcripts | None"
Result = TypeVar("Result")


class Run:
    """One input on its way to rows."""

    def __init__(self, scorer: VariantScorer, source: Source, details: bool, threads: int) -> None:
        self.scorer, self.source, self.details, self.threads = scorer, source, details, threads
        self.names = column_names(scorer, details)
        self.summary = Summary()

    def results(self, finish: Callable[[pl.DataFrame, Batch], Result]) -> Iterator[Result]:
        """What `finish` makes of each batch's table, in order.

        Each is held back for one batch, so that a short file which is refused gives nothing.
        """

        def work(batch: Batch) -> tuple[pl.DataFrame, Result]:
            table = tabulate(self.scorer, self.scorer.score(batch.alleles), self.details)
            return table, finish(table, batch)

        auditor = Auditor(self.source, self.scorer.genome, self.summary)
        held: list[Result] = []
        for table, result in ordered_map(work, self.source.batches, self.threads):
            auditor.add(table)
            yield from held
            held = [result]
        auditor.finish()
        yield from held

    def parts(self) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        """Each batch's rows, and the `subjects` of those."""
        return self.results(
            lambda table, batch: (with_kept(table, self.source, self.names), subjects(table, batch))
        )

    def table(self) -> pl.DataFrame:
        parts = list(self.results(lambda table, _: with_kept(table, self.source, self.names)))
        if parts:
            return pl.concat(parts)
        scored = self.scorer.score(placeholder(self.scorer.genome))
        empty = tabulate(self.scorer, scored, self.details).clear()
        return with_kept(empty, self.source, self.names)

    def write(
        self,
        output: BinaryIO,
        format: Literal["tsv", "vcf"],
        watch: Callable[[pl.DataFrame, pl.DataFrame], None] | None = None,
    ) -> None:
        """`watch` is shown each batch in order: its rows, and the `subjects` of those."""
        source, names = self.source, self.names
        form = (
            VcfFormat(source, names, self.scorer.model.name)
            if format == "vcf"
            else TableFormat(source, names)
        )
        header = form.header
        for table, batch, text in self.results(
            lambda table, batch: (table, batch, form.format(table, batch.records))
        ):
            if watch:
                watch(with_kept(table, source, names), subjects(table, batch))
            output.write(header + text)
            header = b""
        output.write(header)


def subjects(table: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """For each row of a batch's table, its allele, which now asks for the row's transcript."""
    return batch.alleles[table["allele"]].with_columns(asked=table["transcript_index"])


@contextmanager
def open_run(
    variants: Variants,
    genome: Sequences | Genome,
    annotation: Genes = None,
    model: PathLike | SiteModel = "deep",
    *,
    transcripts: Shown = "main",
    details: bool = False,
    column: str | None = None,
    distance: int = DISTANCE,
    threads: int = 1,
) -> Iterator[Run]:
    loaded = load_model(model)
    opened, genes = open_reference(genome, annotation)
    scorer = VariantScorer(loaded, opened, genes, distance, transcripts)
    with open_variants(variants, opened, genes, scorer.flank, column) as source:
        yield Run(scorer, source, details, threads)


def write_variants(
    variants: Variants,
    output: BinaryIO,
    genome: Sequences | Genome,
    annotation: Genes = None,
    model: PathLike | SiteModel = "deep",
    *,
    format: Literal["tsv", "vcf"] = "tsv",
    transcripts: Shown = "main",
    details: bool = False,
    column: str | None = None,
    distance: int = DISTANCE,
    threads: int = 1,
) -> Summary:
    """Stream the rows of any number of variants to `output`. See `score_variants`."""
    with open_run(
        variants,
        genome,
        annotation,
        model,
        transcripts=transcripts,
        details=details,
        column=column,
        distance=distance,
        threads=threads,
    ) as run:
        run.write(output, format)
    return run.summary


def score_variants(
    variants: Variants,
    genome: Sequences | Genome,
    annotation: Genes = None,
    model: PathLike | SiteModel = "deep",
    distance: int = DISTANCE,
    threads: int = 1,
    *,
    transcripts: Shown = "main",
    details: bool = False,
    column: str | None = None,
) -> "pd.DataFrame":
    """The table of `splicewise variants`: a row for each allele and gene, with unrounded numbers.

    `variants` is a name or a list of names, a VCF, list or sheet (a path, or content as bytes), or
    a table with the columns `contig`, `position` (from 1), `ref` and `alt`. `genome` is a FASTA
    file, `{name: sequence}`, "GRCh38" or "GRCh37". `transcripts="all"` gives a row for each
    transcript, and `details` adds the sites behind the answer. Sites are sought within `distance`
    bases of each variant, on both strands unless a gene gives one.

    >>> genome = {"a": "A" * 40 + "CAGGTAAGT" + "A" * 40}
    >>> table = score_variants("a:g.44G>A", genome, model="maxent", details=True)
    >>> table[["status", "donor_loss_junction", "donor_loss_strand"]].values.tolist()
    [['scored', 43, '+']]
    """
    with open_run(
        variants,
        genome,
        annotation,
        model,
        transcripts=transcripts,
        details=details,
        column=column,
        distance=distance,
        threads=threads,
    ) as run:
        return _as_pandas(run.table())


def _as_pandas(table: pl.DataFrame) -> "pd.DataFrame":
    import pandas as pd

    def column(values: pl.Series) -> pd.Series:
        if values.dtype.is_float():
            return pd.Series(values.to_numpy(), dtype=float)
        if values.dtype.is_integer():
            plain = values.name == "position" and not values.has_nulls()
            return pd.Series(values.to_numpy(), dtype=int if plain else "Int64")
        return pd.Series(values.to_list(), dtype="str")

    return pd.DataFrame({values.name: column(values) for values in table})
