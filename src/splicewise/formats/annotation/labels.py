"""Accessions and tags, which each database spells in its own way."""

import polars as pl

from splicewise.formats.annotation.lines import tag_where

# Only in these is the number after the dot a version: AT1G01010.1 and AT1G01010.2 are two
# transcripts. The endings mark further copies, such as on Y or on an alternate contig.
ACCESSION = (
    r"^(?<id>[NX][MR]_\d+|ENS[A-Z]*T\d+|uc\d{3}[a-z]{3})"
    r"(?:\.(?<version>\d{1,9}))?(?:_dup\d+|_\d+)?(?:_PAR_Y)?$"
)
SYNONYMS = {
    "cds_start_nf": "cds_start_incomplete",
    "cds_end_nf": "cds_end_incomplete",
    "mrna_start_nf": "mrna_start_incomplete",
    "mrna_end_nf": "mrna_end_incomplete",
}
# RefSeq's two standard notes. Substitutions alone leave the numbering of bases as it is.
INDELS = (
    r"RefSeq (?:transcript|protein) (?:"
    r'(?:has|aligns) [^;"]*(?:indel|frameshift|coverage)|'
    r'was modified relative to [^"]*?\b(?:inserted|deleted|added|removed) \d)'
)


def split_accession(label: pl.Expr, version: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The `id` and the `version` (-1 for none), which a file may also give separately."""
    parts = label.str.extract_groups(ACCESSION)
    accession = parts.struct.field("id")
    stated = pl.coalesce(parts.struct.field("version"), version).cast(pl.UInt32, strict=False)
    return (
        pl.coalesce(accession, label).alias("id"),
        pl.when(accession.is_not_null()).then(stated.cast(pl.Int64)).otherwise(-1).alias("version"),
    )


def read_tags(attributes: pl.Expr) -> pl.Expr:
    """A list of the tags of a GTF or GFF3 row, and of what its notes say about the transcript."""
    stated = (
        attributes.str.extract_all(r'(?:^|[;\s])tag[ =]+(?:"[^"]*"|[^;]+)')
        .list.eval(pl.element().str.replace(r"^.?tag[ =]+", "").str.strip_chars('" '))
        .list.join(",")
        .str.to_lowercase()
        .str.replace_all(r"(?:%20|[^\w,])+", "_")
        .str.replace_many(SYNONYMS)
        .str.extract_all(r"[^,]+")
    )
    return pl.concat_list(
        stated.fill_null([]),
        tag_where(attributes.str.contains(INDELS), "differs_by_indels"),
        tag_where(attributes.str.contains(r'[;\s]partial[ =]"?true'), "partial"),
        tag_where(attributes.str.contains("ribosomal slippage"), "ribosomal_slippage"),
    ).list.drop_nulls()
