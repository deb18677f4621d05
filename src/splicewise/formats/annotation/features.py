"""What every annotation format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.formats.annotation.coding import measure_coding, settle_coding
from splicewise.formats.annotation.labels import split_accession

Format = Literal["gtf", "gff3", "bed", "genepred", "star", "mzef"]


@dataclass(frozen=True)
class Intervals:
    """Parallel arrays of 0-based, half-open intervals, so both ends are junctions."""

    contig: NDArray[np.int64]  # index into Annotation.contigs
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    strand: NDArray[np.int8]  # 1, -1, or 0 where the file gives none
    transcript: NDArray[np.int64]  # index into Annotation.transcripts
    line: NDArray[np.int64]  # of the file, from 1

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: NDArray | slice) -> "Intervals":
        return Intervals(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def join(cls, parts: Sequence["Intervals"]) -> "Intervals":
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Annotation:
    """Exons and introns, sorted by transcript (in the file's order) and then by start.

    An intron that several transcripts share appears once for each. A row that stands alone
    (a BED6 exon, one of STAR's junctions) counts as a transcript of its own.
    """

    source: str
    format: Format
    empty_rows: int  # rows of BED that hold no base, and were left out
    contigs: list[str]
    exons: Intervals
    introns: Intervals
    transcripts: list[str]
    gene: NDArray[np.int64]  # for each transcript, an index into `genes` and `gene_names`
    lone: NDArray[np.bool_]  # for each transcript: a single exon, with both ends spliced
    genes: list[str]  # identifiers; one that occurs on two contigs or strands is two genes
    gene_names: list[str]  # symbols, or the identifier where the file has none
    # The rest have a value for each transcript.
    ids: list[str]  # as users write them, without a version; `transcripts` are the file's own keys
    version: NDArray[np.int64]  # -1 for none
    cds_start: NDArray[np.int64]  # junctions, around the stop codon too; -1 for none
    cds_end: NDArray[np.int64]
    cds_length: NDArray[np.int64]
    cds_phase: NDArray[np.int8]  # coding bases before the first whole codon
    tag_set: NDArray[np.int64]  # an index into `tag_sets`
    tag_sets: list[str]  # each is a set of tags, joined by commas


OPTIONAL: dict[str, pl.Expr] = {
    **dict.fromkeys(("label", "version", "gene", "gene_name"), pl.lit(None, pl.String)),
    **dict.fromkeys(("cds_start", "cds_end", "cds_phase"), pl.lit(None, pl.Int64)),
    "tags": pl.lit([], pl.List(pl.String)),
}


def assemble(
    transcripts: pl.DataFrame, pieces: pl.DataFrame, source: str, format: Format, empty_rows: int
) -> Annotation:
    """Build an annotation from a parser's rows.

    `transcripts` has `contig strand name lone`, any of the `OPTIONAL` columns, and an integer
    `key` that rises in the file's order. `pieces` has their `key start end line`.
    """
    pieces = pieces.select("key", "start", "end", "line").sort("key", "start")
    absent = {name: value for name, value in OPTIONAL.items() if name not in transcripts}
    transcripts = (
        transcripts.filter(pl.col("key").is_in(pieces["key"].unique().implode()))
        .sort("key")
        .with_columns(**absent)
        .with_columns(label=pl.coalesce("label", "name"))
        .with_columns(gene=pl.coalesce("gene", "gene_name", "label"))
    )
    contigs, contig = _number(transcripts["contig"])
    # Numbering genes by their first transcript keeps the file's order.
    gene_key = "contig", "strand", "gene"
    leader = transcripts.with_row_index().select(pl.col("index").first().over(gene_key))
    leaders, gene = np.unique(leader.to_series().to_numpy(), return_inverse=True)
    named = transcripts["gene_name"].is_not_null().arg_true().to_numpy()
    with_symbol, first = np.unique(gene[named], return_index=True)
    genes = transcripts["gene"].gather(leaders)
    symbols = genes.clone().scatter(with_symbol, transcripts["gene_name"].gather(named[first]))

    number = pieces["key"].rle_id().to_numpy().astype(np.int64)
    start, end, line = (
        pieces[name].cast(pl.Int64).to_numpy(writable=True) for name in ("start", "end", "line")
    )
    strand = transcripts["strand"].to_numpy()
    rows = Intervals(contig[number], start, end, strand[number], number, line)
    exons = rows[:0] if format == "star" else _merge_touching(rows)
    introns = rows if format == "star" else _gaps(exons)
    del pieces, rows, number, start, end, line  # a hundred megabytes, for RefSeq

    spans = introns if format == "star" else exons
    measured = measure_coding(transcripts, spans.transcript, spans.start, spans.end)
    transcripts = settle_coding(measured, shaded=format == "bed").with_columns(
        split_accession(pl.col("label"), pl.col("version"))
    )
    lists, tag_list = _number(transcripts["tags"])
    tag_sets, tag_set = _number(
        pl.Series([",".join(sorted({*t.split(",")} - {""})) for t in lists])
    )
    return Annotation(
        source=source,
        format=format,
        empty_rows=empty_rows,
        contigs=contigs,
        exons=exons,
        introns=introns,
        transcripts=transcripts["name"].to_list(),
        gene=gene,
        lone=transcripts["lone"].to_numpy(),
        genes=genes.to_list(),
        gene_names=symbols.to_list(),
        ids=transcripts["id"].to_list(),
        version=transcripts["version"].fill_null(-1).to_numpy(),
        cds_start=transcripts["cds_start"].to_numpy(),
        cds_end=transcripts["cds_end"].to_numpy(),
        cds_length=transcripts["cds_length"].to_numpy(),
        cds_phase=transcripts["cds_phase"].cast(pl.Int8).to_numpy(),
        tag_set=tag_set[tag_list],
        tag_sets=tag_sets,
    )


def _number(values: pl.Series) -> tuple[list[str], NDArray[np.int64]]:
    """The distinct values in order of appearance, and each value's place among them."""
    distinct = values.unique(maintain_order=True)
    return distinct.to_list(), values.cast(pl.Enum(distinct)).to_physical().cast(
        pl.Int64
    ).to_numpy()


def _merge_touching(rows: Intervals) -> Intervals:
    """Join a transcript's pieces that overlap or abut, such as a UTR and its CDS."""
    # Shifting each transcript past the one before lets one running maximum serve them all.
    shift = rows.transcript * (rows.end.max(initial=0) + 1)
    reach = np.maximum.accumulate(rows.end + shift)
    opens = np.ones(len(rows), bool)
    opens[1:] = (rows.start + shift)[1:] > reach[:-1]
    merged = rows[opens]
    merged.end[:] = (reach - shift)[np.roll(opens, -1)]
    return merged


def _gaps(exons: Intervals) -> Intervals:
    left = np.flatnonzero(exons.transcript[1:] == exons.transcript[:-1])
    introns = exons[left]
    introns.start[:] = exons.end[left]
    introns.end[:] = exons.start[left + 1]
    return introns
