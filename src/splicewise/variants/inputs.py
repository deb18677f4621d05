"""Whatever the user gives, as batches of alleles.

A batch has a row for each allele: `record`, which counts within its chunk; `contig position id ref
alt` as given; `chromosome`, the genome's name for the contig or ""; `sv_type` and `sv_length`;
`asked`, the transcript that a name gives or -1; and `noted` and `reason`, for a name with a fault.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from os import PathLike as Pathname
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.errors import DataError, UsageError
from splicewise.formats.files import PathLike
from splicewise.formats.rows import Spans, format_rows
from splicewise.formats.vcf import COLUMNS, ID, INFO, REF, Records, Vcf, open_vcf, read_vcf
from splicewise.genome.contigs import ContigMatcher
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.variants import symbolic
from splicewise.variants.edits import MAX_ALLELE, MAX_SHIFT
from splicewise.variants.excerpts import STRIDE
from splicewise.variants.layout import contig_codes
from splicewise.variants.names import is_vcf, read_names

if TYPE_CHECKING:
    import pandas as pd

Variants: TypeAlias = "PathLike | bytes | Sequence[PathLike | bytes] | pd.DataFrame"
BATCH_BASES = 1 << 23
_ROW_BASES = 50  # a row for one transcript takes about as much memory as fetching these
_NAMES_AT_ONCE = 2000
_UNNAMED = {
    "asked": pl.lit(-1, pl.Int64),
    "noted": pl.lit(None, pl.String),
    "reason": pl.lit(None, pl.String),
}
_TEXT, _WHOLE = pl.String(), pl.Int64()
_RESOLVED = {"contig": _TEXT, "position": _WHOLE, "ref": _TEXT, "alt": _TEXT}
_RESOLVED |= {"asked": _WHOLE, "noted": _TEXT, "reason": _TEXT}


class Batch(NamedTuple):
    alleles: pl.DataFrame
    records: Records | None  # of a VCF: the lines that the alleles come from


class Source(NamedTuple):
    name: str
    vcf: Vcf | None
    kept: pl.DataFrame  # a sheet's other columns, with a row for each `record`
    batches: Iterator[Batch]


@contextmanager
def open_variants(
    variants: Variants,
    genome: Genome,
    transcripts: Transcripts | None,
    flank: int,
    column: str | None = None,
) -> Iterator[Source]:
    """`flank` is how much sequence each allele needs on either side, which sets a batch's size."""
    slicer = _Slicer(transcripts, flank)
    if hasattr(variants, "columns"):
        text = BytesIO(_as_vcf(cast("pd.DataFrame", variants)))
        yield _from_vcf(read_vcf(text, "the table of variants"), genome, slicer)
        return
    inputs = [variants] if isinstance(variants, str | bytes | Pathname) else list(variants)
    if not any(map(is_vcf, inputs)):
        yield _from_names(read_names(inputs, column), genome, transcripts, slicer)
    elif len(inputs) > 1:
        raise UsageError("give a VCF alone; `bcftools concat` joins several")
    elif isinstance(inputs[0], bytes):
        yield _from_vcf(read_vcf(BytesIO(inputs[0]), "the VCF text"), genome, slicer)
    else:
        with open_vcf(inputs[0]) as vcf:
            yield _from_vcf(vcf, genome, slicer)


class _Slicer:
    """Cuts alleles into batches of whole records, each with about as much to hold in memory."""

    def __init__(self, transcripts: Transcripts | None, flank: int) -> None:
        self._genes, self._flank = transcripts, flank

    def __call__(self, alleles: pl.DataFrame) -> Iterator[pl.DataFrame]:
        ref, alt = (pl.col(name).str.len_bytes().cast(pl.Int64) for name in ("ref", "alt"))
        symbol = pl.col("sv_length").clip(0, MAX_ALLELE) * pl.col("alt").str.starts_with("<")
        sizes = alleles.select("position", ref, alt, symbol).fill_null(0).to_numpy()
        position, old, new, spelt = sizes.T
        cost = 2 * self._flank + 3 * (old + new + spelt) + 2 * MAX_SHIFT * (old != new)
        if self._genes is not None and len(alleles) > 1:
            contig = contig_codes(self._genes, alleles["chromosome"]) * STRIDE
            (starts, opened), (ends, closed) = self._loads
            cost += opened[np.searchsorted(starts, contig + position + old + spelt)]
            cost -= closed[np.searchsorted(ends, contig + position)]
        opens = np.flatnonzero(np.diff(alleles["record"].to_numpy(), prepend=-1))
        firsts = opens[np.diff((cost.cumsum() - cost)[opens] // BATCH_BASES, prepend=-1) > 0]
        return (alleles[first:last] for first, last in pairwise([*firsts.tolist(), len(alleles)]))

    @cached_property
    def _loads(self) -> list[tuple[NDArray, NDArray]]:
        """The sorted starts and ends of the transcripts, with running sums of what each costs."""
        genes, found = self._genes, []
        assert genes is not None
        load = _ROW_BASES + np.diff(genes.first_exon)
        for edge in (genes.start, genes.end):
            places = genes.contig.astype(np.int64) * STRIDE + edge
            order = np.argsort(places)
            found.append((places[order], np.append(0, load[order].cumsum())))
        return found


def _texts(spans: Spans) -> pl.Series:
    text = format_rows([spans, b"\n"]).decode(errors="replace")
    return pl.Series([text]).str.split("\n").explode().head(len(spans.starts))


def _from_vcf(vcf: Vcf, genome: Genome, slicer: _Slicer) -> Source:
    matcher = ContigMatcher(genome.lengths, vcf.name, genome.name)

    def batches() -> Iterator[Batch]:
        for records in vcf.chunks:
            record = records.record
            contig = records.contig[record]
            chromosomes = [matcher.find(name) or "" for name in records.contigs]
            alleles = pl.DataFrame(
                {
                    "record": record,
                    "contig": pl.Series(records.contigs).gather(contig),
                    "position": records.position[record],
                    "id": _texts(records.column(ID, record)),
                    "ref": _texts(records.column(REF, record)),
                    "alt": _texts(records.alts()),
                    "chromosome": pl.Series(chromosomes).gather(contig),
                    "info": _texts(records.column(INFO, record)),
                }
            )
            alleles = alleles.with_columns(**symbolic.described(pl.col("info")), **_UNNAMED)
            for part in slicer(alleles.drop("info")):
                yield Batch(part, records)

    return Source(vcf.name, vcf, pl.DataFrame(), batches())


def _from_names(
    table: pl.DataFrame, genome: Genome, transcripts: Transcripts | None, slicer: _Slicer
) -> Source:
    from splicewise.genome.hgvs import resolve

    def batches() -> Iterator[Batch]:
        for part in table.select(id="name").with_row_index("record").iter_slices(_NAMES_AT_ONCE):
            found = [tuple(resolve(name, transcripts, genome)) for name in part["id"]]
            alleles = part.hstack(pl.DataFrame(found, _RESOLVED, orient="row")).with_columns(
                pl.when(pl.col("position") > 0).then(pl.col("contig", "position", "ref", "alt")),
                pl.when(pl.col("noted") != "scored").then(pl.col("noted", "reason")),
                record=pl.col("record").cast(pl.Int64),
                chromosome="contig",
                sv_type=pl.lit(None, pl.String),
                sv_length=pl.lit(None, pl.Int64),
            )
            yield from (Batch(each, None) for each in slicer(alleles))

    return Source("the list", None, table.drop("name"), batches())


def placeholder(genome: Genome) -> pl.DataFrame:
    """One allele that is never scored, from which an empty table takes its columns."""
    text = "\t".join(COLUMNS) + "\n.\t0\t.\tN\t.\t.\t.\t.\n"
    source = _from_vcf(read_vcf(BytesIO(text.encode()), ""), genome, _Slicer(None, 0))
    return next(source.batches).alleles


def _as_vcf(table: "pd.DataFrame") -> bytes:
    if missing := [name for name in ("contig", "position", "ref", "alt") if name not in table]:
        raise DataError(
            f"the table of variants lacks {', '.join(missing)}; "
            "expected the columns contig, position, ref and alt"
        )
    fixed = table.reindex(columns=["contig", "position", "id", "ref", "alt", *COLUMNS[5:]])
    return fixed.to_csv(
        sep="\t", na_rep=".", header=COLUMNS, index=False, float_format="%.15g"
    ).encode()
