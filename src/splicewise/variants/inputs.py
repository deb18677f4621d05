"""Whatever the user gives, as batches of alleles.

A batch has a row for each allele: `record`, which counts within its chunk; `contig position id ref
alt` as given; `chromosome`, the genome's name for the contig or ""; `sv_type` and `sv_length`;
`asked`, the transcript that a name gives or -1; and `noted` and `reason`, for a name with a fault.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from os import PathLike as Pathname
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from splicewise.errors import DataError, UsageError
from splicewise.formats.files import PathLike
from splicewise.formats.rows import Spans, format_rows
from splicewise.formats.vcf import COLUMNS, ID, INFO, REF, Records, Vcf, open_vcf, read_vcf
from splicewise.genome.contigs import ContigMatcher
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.variants import symbolic
from splicewise.variants.edits import MAX_ALLELE, MAX_SHIFT
from splicewise.variants.names import is_vcf, read_names

if TYPE_CHECKING:
    import pandas as pd

Variants: TypeAlias = "PathLike | bytes | Sequence[PathLike | bytes] | pd.DataFrame"
_UNNAMED = {
    "asked": pl.lit(-1, pl.Int64),
    "noted": pl.lit(None, pl.String),
    "reason": pl.lit(None, pl.String),
}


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
    if hasattr(variants, "columns"):
        yield _from_vcf(
            read_vcf(BytesIO(_as_vcf(variants)), "the table of variants"), genome, flank
        )
        return
    inputs = [variants] if isinstance(variants, str | bytes | Pathname) else list(variants)
    if not any(map(is_vcf, inputs)):
        yield _from_names(read_names(inputs, column), genome, transcripts, flank)
    elif len(inputs) > 1:
        raise UsageError("give a VCF alone; `bcftools concat` joins several")
    elif isinstance(inputs[0], bytes):
        yield _from_vcf(read_vcf(BytesIO(inputs[0]), "the VCF text"), genome, flank)
    else:
        with open_vcf(inputs[0]) as vcf:
            yield _from_vcf(vcf, genome, flank)


BATCH_BASES = 1 << 23


def _slices(alleles: pl.DataFrame, flank: int) -> Iterator[pl.DataFrame]:
    """Whole records, with about BATCH_BASES of sequence to fetch."""
    ref, alt = (pl.col(name).str.len_bytes().fill_null(0).cast(pl.Int64) for name in ("ref", "alt"))
    symbol = pl.col("alt").str.starts_with("<") * pl.col("sv_length").clip(0, MAX_ALLELE)
    cost = 2 * flank + 3 * (ref + alt + symbol.fill_null(0)) + 2 * MAX_SHIFT * (ref != alt)
    part = (cost.cum_sum() // BATCH_BASES).first().over("record")
    starts = np.flatnonzero(np.diff(alleles.select(part).to_series().to_numpy(), prepend=-1))
    for first, last in zip(starts, [*starts[1:], len(alleles)], strict=False):
        yield alleles[first:last]


def _texts(spans: Spans) -> pl.Series:
    text = format_rows([spans, b"\n"]).decode(errors="replace")
    return pl.Series([text]).str.split("\n").explode().head(len(spans.starts))


def _from_vcf(vcf: Vcf, genome: Genome, flank: int) -> Source:
    matcher = ContigMatcher(genome.lengths, vcf.name, genome.name)

    def batches() -> Iterator[Batch]:
        for records in vcf.chunks:
            record = records.record
            contig = records.contig[record]
            alleles = pl.DataFrame(
                {
                    "record": record,
                    "contig": pl.Series(records.contigs).gather(contig),
                    "position": records.position[record],
                    "id": _texts(records.column(ID, record)),
                    "ref": _texts(records.column(REF, record)),
                    "alt": _texts(records.alts()),
                    "chromosome": pl.Series(
                        [matcher.find(n) or "" for n in records.contigs]
                    ).gather(contig),
                    "info": _texts(records.column(INFO, record)),
                }
            )
            alleles = alleles.with_columns(**symbolic.described(pl.col("info")), **_UNNAMED)
            for part in _slices(alleles.drop("info"), flank):
                yield Batch(part, records)

    return Source(vcf.name, vcf, pl.DataFrame(), batches())


def _from_names(
    table: pl.DataFrame, genome: Genome, transcripts: Transcripts | None, flank: int
) -> Source:
    from splicewise.genome.hgvs import resolve

    schema = {"contig": pl.String, "position": pl.Int64, "ref": pl.String, "alt": pl.String}
    schema |= {"asked": pl.Int64, "noted": pl.String, "reason": pl.String}

    def batches() -> Iterator[Batch]:
        for part in table.select(id="name").with_row_index("record").iter_slices(2000):
            found = [tuple(resolve(name, transcripts, genome)) for name in part["id"]]
            alleles = part.hstack(pl.DataFrame(found, schema, orient="row")).with_columns(
                pl.when(pl.col("position") > 0).then(pl.col("contig", "position", "ref", "alt")),
                pl.when(pl.col("noted") != "scored").then(pl.col("noted", "reason")),
                record=pl.col("record").cast(pl.Int64),
                chromosome="contig",
                sv_type=pl.lit(None, pl.String),
                sv_length=pl.lit(None, pl.Int64),
            )
            yield from (Batch(each, None) for each in _slices(alleles, flank))

    return Source("the list", None, table.drop("name"), batches())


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
