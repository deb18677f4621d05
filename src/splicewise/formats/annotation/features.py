"""What every annotation format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

Format = Literal["gtf", "gff3", "bed", "star", "mzef"]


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

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> "Intervals":
        wide = frame.with_columns(pl.col("contig", "transcript", "line").cast(pl.Int64))
        return cls(*(wide[field.name].to_numpy(writable=True) for field in fields(cls)))


@dataclass(frozen=True)
class Annotation:
    """Exons and introns, sorted by transcript (in the file's order) and then by start.

    An intron that several transcripts share appears once for each. A row that stands alone
    (a BED6 exon, one of STAR's junctions) counts as a transcript of its own.
    """

    source: str
    format: Format
    contigs: list[str]
    exons: Intervals
    introns: Intervals
    transcripts: list[str]
    gene: NDArray[np.int64]  # for each transcript, an index into `genes` and `gene_names`
    lone: NDArray[np.bool_]  # for each transcript: a single exon, with both ends spliced
    genes: list[str]  # identifiers; one that occurs on two contigs or strands is two genes
    gene_names: list[str]  # symbols, or the identifier where the file has none


def assemble(pieces: pl.DataFrame, source: str, format: Format) -> Annotation:
    """Build an annotation from a parser's rows.

    Each row has `contig start end strand line`, an integer `key` that the rows of one transcript
    share and that rises in the file's order, and `name gene gene_name lone`.
    """
    pieces = pieces.sort("key", "start").with_columns(transcript=pl.col("key").rle_id())
    contigs = pieces["contig"].unique(maintain_order=True)
    pieces = pieces.with_columns(pl.col("contig").cast(pl.Enum(contigs)).to_physical())
    transcripts = pieces.filter(pl.col("transcript").diff().ne_missing(0))
    # Numbering genes by their first transcript keeps the file's order.
    first = pl.col("transcript").first().over("contig", "strand", "gene")
    leader = transcripts.select(first).to_series().to_numpy()
    leads = leader == np.arange(len(leader))
    genes = transcripts.filter(leads)

    rows = Intervals.from_frame(pieces)
    exons = rows[:0] if format == "star" else _merge_touching(rows)
    return Annotation(
        source=source,
        format=format,
        contigs=contigs.to_list(),
        exons=exons,
        introns=rows if format == "star" else _gaps(exons),
        transcripts=transcripts["name"].to_list(),
        gene=(np.cumsum(leads) - 1)[leader],
        lone=transcripts["lone"].to_numpy(),
        genes=genes["gene"].to_list(),
        gene_names=genes["gene_name"].fill_null(genes["gene"]).to_list(),
    )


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
