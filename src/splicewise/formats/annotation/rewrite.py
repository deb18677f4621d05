"""Write a file of features again, without some of them."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.formats.annotation.features import Annotation
from splicewise.formats.annotation.gff import (
    ATTRIBUTES,
    feature_rows,
    gff3_parents,
    gff3_value,
    gtf_transcript,
    gtf_value,
    unescape,
)
from splicewise.formats.annotation.lines import TEXT, Source, read_blocks

_PARTS = 8


def write_without(
    source: Source, features: Annotation, rejected: NDArray[np.bool_], stream: BinaryIO
) -> None:
    """Copy `source`, from which `features` were read, leaving out the rejected transcripts.

    In GTF and GFF3 a transcript takes all its rows along, and a gene goes with its last transcript.
    """
    spans = features.introns if features.format == "star" else features.exons
    spans = spans[rejected[spans.transcript]]
    dropped = pl.Series("line", spans.line, pl.UInt32)
    edits = pl.DataFrame(schema={"line": pl.UInt32, "gone": pl.List(pl.String)})
    if features.format in ("gtf", "gff3"):
        names = pl.DataFrame(
            {
                "contig": pl.Series(features.contigs).gather(spans.contig),
                "name": pl.Series(features.transcripts).gather(spans.transcript),
                "owner": pl.Series(features.genes).gather(features.gene[spans.transcript]),
            }
        ).unique()
        rows = feature_rows(read_blocks(source), features.source)
        if features.format == "gtf":
            dropped = _gtf_lines(rows, names)
        else:
            # An exon without a parent may have no ID either, and is known by its line.
            linked, edits = _gff3_lines(rows, names.drop("owner"), features.transcripts)
            dropped = pl.concat([dropped.filter(features.lone[spans.transcript]), linked])
    for block in read_blocks(source):
        kept = block.filter(~pl.col("line").is_in(dropped.implode()))
        shared = kept.with_row_index().join(edits, on="line")
        texts = kept["text"].scatter(
            shared["index"], list(map(_unlink, shared["text"], shared["gone"].to_list()))
        )
        stream.write(texts.to_frame().select((TEXT + "\n").str.join()).item().encode())


def _gtf_lines(blocks: Iterator[pl.DataFrame], names: pl.DataFrame) -> pl.Series:
    # AUGUSTUS gives its gene and transcript rows a bare identifier.
    bare = ATTRIBUTES.str.extract(r"^([^\s;]+);?$")
    is_gene = pl.col("type") == "gene"
    rows = pl.concat(
        block.select(
            "line",
            "contig",
            name=pl.when(~is_gene).then(pl.coalesce(gtf_transcript(gtf_value("gene_id")), bare)),
            gene=pl.coalesce(gtf_value("gene_id"), pl.when(is_gene).then(bare)),
        )
        .group_by("contig", "name", "gene")
        .agg("line")
        for block in blocks
    ).join(names.group_by("contig", "name").agg("owner"), on=["contig", "name"], how="left")
    # Several genes may use one transcript_id.
    owners, gene = pl.col("owner"), pl.col("gene")
    gone = owners.is_not_null() & (gene.is_null() | owners.list.contains(gene))
    named = pl.col("name").is_not_null()
    emptied = (gone.any() & (gone | ~named).all()).over("contig", "gene")
    return (
        rows.filter(gone | (emptied & pl.col("gene").is_not_null()))["line"].explode().drop_nulls()
    )


def _gff3_lines(
    blocks: Iterator[pl.DataFrame], names: pl.DataFrame, transcripts: list[str]
) -> tuple[pl.Series, pl.DataFrame]:
    """The lines to drop, and for lines that stay, the parents that they lose."""
    targets = pl.concat_str(
        gff3_parents(), gff3_value("Derives_from"), separator=",", ignore_nulls=True
    )
    rows = pl.concat(
        block.select("line", "contig", name=gff3_value("ID"), link=targets.str.split(","))
        for block in blocks
    ).explode("link")
    rows = rows.with_columns(pl.col("link").replace("", None), written="link")
    rows = rows.with_columns(unescape(rows[column]) for column in ("contig", "name", "link"))
    # A link to something that the file never defines keeps no row alive.
    defined = pl.concat([rows["name"].drop_nulls(), pl.Series(transcripts)]).implode()
    rows = rows.with_columns(loose=~pl.col("link").is_in(defined).fill_null(False))
    # Links stay within a contig, so a few contigs at a time give the same in less memory.
    part = pl.col("contig").hash() % _PARTS
    found = [_follow_links(rows.filter(part == n), names.filter(part == n)) for n in range(_PARTS)]
    return pl.concat(lines for lines, _ in found), pl.concat(edits for _, edits in found)


def _follow_links(rows: pl.DataFrame, names: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
    own, cut, linked = pl.col("own"), pl.col("cut"), pl.col("link").is_not_null()
    while True:
        marked = rows
        for column, flag in (("name", "own"), ("link", "cut")):
            gone = names.select("contig", pl.col("name").alias(column), pl.lit(True).alias(flag))
            marked = marked.join(gone, on=["contig", column], how="left")
        marked = marked.with_columns(pl.col("own", "cut").fill_null(False))
        marked = marked.with_columns(
            drop=own | (cut.any() & (cut | pl.col("loose")).all()).over("line")
        )
        childless = marked.filter(linked & pl.col("drop").all().over("contig", "link"))
        more = [
            marked.filter(pl.col("drop").all().over("contig", "name")).select("contig", "name"),
            childless.select("contig", name="link"),
        ]
        grown = pl.concat([names, *more]).drop_nulls().unique()
        if len(grown) == len(names):
            edits = marked.filter(cut & ~pl.col("drop")).group_by("line").agg(gone="written")
            return marked.filter("drop")["line"], edits
        names = grown


def _unlink(text: str, gone: list[str]) -> str:
    """Take departed features out of the links of a row that others still share."""

    def shorten(match: re.Match[str]) -> str:
        left = [target for target in match[2].split(",") if target.strip() not in gone]
        return f"{match[1]}={','.join(left)}{match[3]}" if left else ""

    return re.sub(r"(?<=[\s;])(Parent|Derives_from)=([^;]+)(;?)", shorten, text)
