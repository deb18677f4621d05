"""Spells out the alleles that callers of structural variants write in short."""

import re

import polars as pl

from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome.sequence import Genome
from splicewise.variants.edits import MAX_ALLELE

# <DEL:ME> and <DUP:TANDEM> say no more than that; a dispersed copy's place is unknown.
_SYMBOL = re.compile(r"(?i)<(DEL(?::.*)?|DUP(?::TANDEM)?|INV)>")
_FIELD = r"(?:^|;){}=([^;]*)"


def described(info: pl.Expr) -> dict[str, pl.Expr]:
    """The columns `sv_type` and `sv_length`, from a record's INFO; the length needs `position`."""
    end, length = (
        info.str.extract(_FIELD.format(key)).cast(pl.Int64, strict=False)
        for key in ("END", "SVLEN")
    )
    span = end - pl.col("position")
    return {
        "sv_type": info.str.extract(_FIELD.format("SVTYPE")),
        "sv_length": pl.when(span > 0).then(span).otherwise(length.abs()),
    }


def spell_out(alleles: pl.DataFrame, genome: Genome) -> pl.DataFrame:
    """The alleles with plain bases, where `sv_type` and `sv_length` tell what they are."""
    short = alleles["sv_type"].is_not_null() | alleles["alt"].str.starts_with("<")
    if not short.any():
        return alleles
    names = ["position", "ref", "alt"]
    rows = alleles.filter(short).select("chromosome", *names, "sv_type", "sv_length").iter_rows()
    spelt = zip(*(_spell(genome, *row) for row in rows), strict=True)
    return alleles.with_columns(
        alleles[name].clone().scatter(short.arg_true(), values)
        for name, values in zip(names, spelt, strict=True)
    )


def _spell(
    genome: Genome, contig: str, at: int, ref: str, alt: str, kind: str | None, length: int | None
) -> tuple[int, str, str]:
    symbol = _SYMBOL.fullmatch(alt)
    if symbol and length and contig and len(ref) == 1:
        if length >= MAX_ALLELE:
            return at, ref, "N" * (MAX_ALLELE + 1)  # which is refused as too long
        # POS is the base before the stretch.
        bases = genome.fetch(contig, at, at + length)
        old = decode(bases).ljust(length, "N")
        new = {"DEL": "", "DUP": old * 2, "INV": decode(reverse_complement(bases))}
        if symbol[1].upper().startswith("DUP") and len(bases) == length:
            return at, ref, ref + old
        return at, ref + old, ref + new[symbol[1].upper()[:3]]
    # Sniffles leaves out the shared first base, and writes N for the side that has no bases.
    if kind == "INS" and ref.upper() == "N" and re.fullmatch("(?i)[ACGT][ACGTN]*", alt):
        return at, ref, ref + alt
    if kind == "DEL" and alt.upper() == "N" and re.fullmatch("(?i)[ACGT][ACGTN]+", ref):
        return at - 1, alt + ref, alt
    return at, ref, alt
