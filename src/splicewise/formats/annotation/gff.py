"""GTF and GFF3: group exon rows into transcripts and genes."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import polars as pl

from splicewise.formats.annotation.labels import read_tags
from splicewise.formats.annotation.lines import TEXT, data_lines, require, split_fields
from splicewise.formats.annotation.pieces import IS_PIECE, ROLE, Pieces, with_roles

FIELDS = ("contig", "origin", "type", "start", "end", "score", "strand", "phase", "attributes")
ATTRIBUTES = pl.col("attributes")
NAME, PARENT = pl.col("name"), pl.col("parent")


def _gtf_text(key: str) -> pl.Expr:
    # An ASCII word boundary lets the search skip ahead to the key.
    return ATTRIBUTES.str.extract(rf'(?-u:\b){key}\s+("[^"]*"|[^;\s"][^;\s]*)').str.strip_chars('"')


def gtf_value(key: str) -> pl.Expr:
    return _gtf_text(key).replace("", None)


def gtf_transcript(gene: pl.Expr) -> pl.Expr:
    """`transcript_id`, or the gene's where NCBI has left it empty or put a placeholder."""
    name = _gtf_text("transcript_id")
    return pl.when(name.is_in(["", "unknown_transcript_1"])).then(gene).otherwise(name)


def gff3_value(key: str) -> pl.Expr:
    return ATTRIBUTES.str.extract(rf"(?:^|;)\s*{key}=([^;\t]+)").str.strip_chars()


def gff3_parents() -> pl.Expr:
    """`Parent`, or what older files group rows by: a transcript_id or GFF2's bare group name."""
    group = ATTRIBUTES.str.extract(r"^([^=;.][^=;]*)(?:;|$)")
    return pl.coalesce(gff3_value("Parent"), gff3_value("transcript_id"), group)


def feature_rows(blocks: Iterable[pl.DataFrame], source: str) -> Iterator[pl.DataFrame]:
    """Split feature lines into their nine fields, stopping where GFF3's sequences begin."""
    for block in blocks:
        fasta = block.filter(TEXT.str.starts_with("##FASTA") | TEXT.str.starts_with(">"))
        if len(fasta):
            block = block.filter(pl.col("line") < fasta["line"][0])
        rows = split_fields(data_lines(block), FIELDS)
        require(rows, pl.col("phase").is_not_null(), source, "expected 9 tab-separated columns")
        yield rows
        if len(fasta):
            return


def parse_gtf(blocks: Iterable[pl.DataFrame], source: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The transcripts and their pieces, as `assemble` takes them."""
    pieces = Pieces(
        source,
        gene_name=pl.coalesce(gtf_value("gene_name"), gtf_value("gene")),
        version=gtf_value("transcript_version"),
    )
    for rows in feature_rows(blocks, source):
        rows = with_roles(rows).drop_nulls("role").with_columns(gene=gtf_value("gene_id"))
        rows = rows.with_columns(name=gtf_transcript(pl.col("gene")), lone=False)
        require(
            rows,
            NAME.is_not_null() | ~IS_PIECE,
            source,
            'this {type} row has no transcript_id "..."; GTF needs one to join exons',
        )
        pieces.add(rows.drop_nulls("name"))
    return pieces.group()


def parse_gff3(blocks: Iterable[pl.DataFrame], source: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The transcripts and their pieces, as `assemble` takes them."""
    gene_id = gff3_value("gene(?:_id|ID)")
    symbol = pl.coalesce(gff3_value("gene_name"), gff3_value("gene"))
    pieces, parents = Pieces(source, gene_id=gene_id, gene_name=symbol), []
    for rows in feature_rows(blocks, source):
        rows = with_roles(rows)
        parents.append(
            rows.filter(ROLE.is_null() | ~IS_PIECE)
            .with_columns(name=gff3_value("ID"))
            .drop_nulls("name")
            .select(
                "name",
                parent=gff3_value("Parent").str.split(",").list.first(),
                label=gff3_value("transcript_id"),
                version=gff3_value("version"),
                stated_id=gene_id,
                symbol=symbol,
                title=gff3_value("Name"),
                own_tags=read_tags(ATTRIBUTES),
            )
        )
        rows = rows.filter(IS_PIECE).with_columns(parent=gff3_parents())
        # Without a parent, an exon stands alone, and CDS rows that share an ID are one feature.
        orphans = rows.filter(PARENT.is_null()).with_columns(
            name=pl.coalesce(gff3_value("ID"), pl.format("line{}", "line")), lone=ROLE == "exon"
        )
        children = rows.drop_nulls("parent").with_columns(name=PARENT.str.split(","), lone=False)
        rows = pl.concat([orphans, children.explode("name")]).sort("line", maintain_order=True)
        pieces.add(rows.with_columns(gene=pl.lit(None, pl.String)))
    transcripts, parts = pieces.group()
    transcripts = _with_ancestors(transcripts, pl.concat(parents).unique("name", keep="first"))
    escaped = ("contig", "name", "label", "gene", "gene_name")
    return transcripts.with_columns(unescape(transcripts[name]) for name in escaped), parts


def _with_ancestors(transcripts: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Add what each transcript's own row and its gene's row say."""
    links = known.select(parent="name", above="parent")
    genes = known.select(top="name", top_id="stated_id", top_symbol=pl.coalesce("symbol", "title"))
    # The gene may be two steps up (a miRNA's is), or none (a pseudogene holds its own exons).
    rows = (
        transcripts.join(known, on="name", how="left", maintain_order="left")
        .join(links, on="parent", how="left", maintain_order="left")
        .with_columns(top=pl.coalesce("above", "parent", "name"))
        .join(genes, on="top", how="left", maintain_order="left")
    )
    # Ensembl and NCBI put the kind of a feature in front of its ID.
    prefix = r"^(?:gene:|transcript:|gene-([A-Za-z])|rna-([A-Za-z]))"
    top, name = (pl.col(column).str.replace(prefix, "${1}${2}") for column in ("top", "name"))
    stated = pl.when(PARENT.is_null()).then(pl.coalesce("stated_id", "gene_id"))
    return rows.with_columns(
        label=pl.coalesce("label", name),
        gene=pl.coalesce(stated, "top_id", top),
        gene_name=pl.coalesce("symbol", "gene_name", "top_symbol"),
        tags=pl.concat_list("tags", pl.col("own_tags").fill_null([])),
    )


def unescape(values: pl.Series) -> pl.Series:
    """Undo GFF3's percent-encoding, but for tabs and line breaks, which would split a table."""
    escaped = values.filter(values.str.contains("%", literal=True)).unique()
    plain = {value: unquote(value) for value in escaped}
    return values.replace({old: new for old, new in plain.items() if new.isprintable()})
