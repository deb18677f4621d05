"""GTF and GFF3: group exon rows into transcripts and genes."""

from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import polars as pl

from splicewise.formats.annotation.lines import (
    TEXT,
    data_lines,
    parse_span,
    parse_strand,
    require,
    split_fields,
)

FIELDS = ("contig", "origin", "type", "start", "end", "score", "strand", "phase", "attributes")
ATTRIBUTES = pl.col("attributes")
# GFF3 allows a Sequence Ontology term, one of its children, or its accession.
EXON = r"(?i)^(?:(?:\w*(?:coding|pseudogenic|interior)_)?exon|SO:0000147)$"
# A transcript without exon rows, as gene finders and protein aligners write it, is made of these.
EXON_PART = r"(?i)^(?:CDS|(?:\w+_|[35]'?-?)?UTR|(?:start|stop)_codon|SO:0000(?:316|20[345]))$"
PLACE = ("contig", "strand")


def gtf_value(key: str) -> pl.Expr:
    value = ATTRIBUTES.str.extract(rf'(?:^|[;\s]){key}\s+("[^"]*"|[^;\s]+)').str.strip_chars('"')
    return pl.when(value != "").then(value)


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


def parse_gtf(blocks: Iterable[pl.DataFrame], source: str) -> pl.DataFrame:
    pieces, genes = [], []
    for rows in feature_rows(blocks, source):
        rows = _exon_rows(rows, source).with_columns(name=gtf_value("transcript_id"))
        require(
            rows,
            pl.col("name").is_not_null(),
            source,
            'this {type} row has no transcript_id "..."; GTF needs one to join exons',
        )
        # Attributes repeat on every row of a transcript, so read the others only once.
        genes.append(
            rows.filter(pl.col("name").is_first_distinct()).select(
                "name", gene=gtf_value("gene_id"), gene_name=gtf_value("gene_name")
            )
        )
        pieces.append(rows.select(*PLACE, "start", "end", "line", "exon", "name", lone=False))
    return _group(pl.concat(pieces), pl.concat(genes))


def parse_gff3(blocks: Iterable[pl.DataFrame], source: str) -> pl.DataFrame:
    pieces, parents = [], []
    kind, parent = pl.col("type"), pl.col("parent")
    for rows in feature_rows(blocks, source):
        parents.append(
            rows.filter(~kind.str.contains(f"{EXON}|{EXON_PART}"))
            .with_columns(name=gff3_value("ID"))
            .drop_nulls("name")
            .select(
                "name",
                parent=gff3_value("Parent").str.split(",").list.first(),
                gene_id=gff3_value("gene(?:_id|ID)"),
                symbol=pl.coalesce(gff3_value("gene_name"), gff3_value("Name")),
            )
        )
        rows = _exon_rows(rows, source).with_columns(parent=gff3_parents())
        # Without a parent, an exon stands alone, and CDS rows that share an ID are one feature.
        own_name = pl.coalesce(gff3_value("ID"), pl.format("line{}", "line"))
        orphans = rows.filter(parent.is_null()).with_columns(name=own_name, lone="exon")
        children = rows.drop_nulls("parent").with_columns(name=parent.str.split(","), lone=False)
        pieces += [
            part.select(*PLACE, "start", "end", "line", "exon", "name", "lone")
            for part in (orphans, children.explode("name"))
        ]
    known = pl.concat(parents).unique("name", keep="first")
    symbols = known.select(parent="name", parent_symbol="symbol")
    genes = known.join(symbols, on="parent", how="left").select(
        "name",
        gene=pl.coalesce("parent", "gene_id"),
        gene_name=pl.when(parent.is_null()).then("symbol").otherwise("parent_symbol"),
    )
    grouped = _group(pl.concat(pieces), genes)
    return grouped.with_columns(
        unescape(grouped[column]) for column in ("contig", "name", "gene", "gene_name")
    )


def unescape(values: pl.Series) -> pl.Series:
    """Undo GFF3's percent-encoding, but for tabs and line breaks, which would split a table."""
    escaped = values.filter(values.str.contains("%", literal=True)).unique()
    plain = {value: unquote(value) for value in escaped}
    return values.replace({old: new for old, new in plain.items() if new.isprintable()})


def _exon_rows(rows: pl.DataFrame, source: str) -> pl.DataFrame:
    kind = pl.col("type")
    rows = rows.with_columns(exon=kind.str.contains(EXON))
    rows = rows.filter(pl.col("exon") | kind.str.contains(EXON_PART))
    return parse_strand(parse_span(rows, source, first=1), source)


def _group(pieces: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    """Number the transcripts, name their genes, and drop parts that exon rows already cover."""
    # A name may recur on another contig or strand, as the pseudoautosomal genes' do.
    transcript = (*PLACE, "name", pl.when("lone").then("line").otherwise(0))
    pieces = pieces.with_columns(covered=pl.col("exon").any().over(*transcript))
    # A CDS row may also name a protein as its parent, which is no second transcript.
    pieces = pieces.filter(pl.col("exon") | ~pl.col("covered").any().over("line"))
    pieces = pieces.sort("line", maintain_order=True).with_row_index("row")
    return (
        pieces.with_columns(key=pl.col("row").min().over(*transcript))
        .join(genes.unique("name", keep="first"), on="name", how="left")
        .with_columns(gene=pl.coalesce("gene", "name"))
    )
