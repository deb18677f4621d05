"""Recognise an annotation's format from its content, and read it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import polars as pl

from splicewise.errors import DataError
from splicewise.formats.annotation import mzef
from splicewise.formats.annotation.bed import parse_bed
from splicewise.formats.annotation.features import Annotation, Format, assemble
from splicewise.formats.annotation.gff import parse_gff3, parse_gtf
from splicewise.formats.annotation.lines import (
    TEXT,
    Source,
    data_lines,
    read_blocks,
    source_name,
)
from splicewise.formats.annotation.star import parse_star

# These describe a line whose fields are separated by single tabs.
_GFF = re.compile(r"([^\t]+\t){2}[^\t]*[^\d\t][^\t]*\t([^\t]*\d[^\t]*\t){2}[^\t]+\t[^\t]\t")
_STAR = re.compile(r"[^\t]+(\t\d[^\t]*){2}\t[012]\t\d(\t\d+){4}")
_BED = re.compile(r"[^\t]+\t-?\d[^\t]*\t-?\d")
_BLOCKS = re.compile(r"([^\t]*\t){9}\d+\t\d[\d, ]*\t\d")
_COLUMN_TITLES = r"(?i)^\D*start\D*(?:end|stop)\D*$"


def read_annotation(source: Source) -> Annotation:
    """Read transcripts from GTF, GFF3 or BED, in any order, compressed or not.

    >>> from io import StringIO
    >>> genes = read_annotation(StringIO("chr1 100 400 tx 0 + 100 100 0 2 50,80 0,220"))
    >>> genes.transcripts, genes.introns.start, genes.introns.end
    (['tx'], array([150]), array([320]))
    """
    annotation = read_features(source)
    if annotation.format in ("star", "mzef"):
        raise DataError(
            f"{annotation.source} is {annotation.format.upper()} output, which has no transcripts; "
            "expected GTF, GFF3 or BED12"
        )
    return annotation


def read_features(source: Source) -> Annotation:
    """Read whatever `read_annotation` does, and also STAR's SJ.out.tab and MZEF's output."""
    name = source_name(source)
    blocks = _from_first_record(read_blocks(source))
    head = next(blocks, None)
    if head is None:
        raise DataError(f"{name} holds no features")
    format, blocked = _recognise(data_lines(head), name)
    blocks = chain([head], blocks)
    if format in ("gtf", "gff3"):
        transcripts, pieces = (parse_gtf if format == "gtf" else parse_gff3)(blocks, name)
    else:
        parsers: dict[Format, Callable[[pl.DataFrame, str], pl.DataFrame]] = {
            "bed": partial(parse_bed, blocked=blocked),
            "star": parse_star,
            "mzef": mzef.parse_mzef,
        }
        pieces = pl.concat(parsers[format](data_lines(block), name) for block in blocks)
        transcripts = pieces.filter(pl.col("key").is_first_distinct()).drop("start", "end")
    if pieces.is_empty():
        raise DataError(f"{name} holds no exon or CDS rows")
    return assemble(transcripts, pieces, name, format)


def _from_first_record(blocks: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Skip leading comments and a row of column titles."""
    for block in blocks:
        first = data_lines(block.head(1000)).head(2)
        first = first if len(first) == 2 else data_lines(block).head(2)
        first = first.filter(~TEXT.str.contains(_COLUMN_TITLES))
        if len(first):
            yield block.filter(pl.col("line") >= first["line"][0])
            yield from blocks


def _recognise(lines: pl.DataFrame, source: str) -> tuple[Format, bool]:
    """The format, and whether its rows have BED12's blocks."""
    number, text = lines.row(0)
    row = re.sub(" *\t *" if "\t" in text else " +", "\t", text[:100_000].replace('"', ""))
    if _GFF.match(row):
        has_parents = lines["text"].str.contains(r"[\s;]Parent=").any()
        has_gtf_keys = lines["text"].str.contains(r'[\s;"](?:transcript|gene)_id\s').any()
        return "gtf" if has_gtf_keys and not has_parents else "gff3", False
    if _STAR.match(row):
        return "star", False
    if _BED.match(row) and not re.match(r"\d+\t-", row):
        return "bed", bool(_BLOCKS.match(row))
    if lines["text"].head(1).str.contains(f"{mzef.ROW}|{mzef.TITLE}").item():
        return "mzef", False
    hint = "; this looks like FASTA, so check the order of the files" if text[0] == ">" else ""
    raise DataError(
        f"{source}, line {number}: found {text[:60]!r}; expected a tab-separated row of BED, GTF, "
        f"GFF3 or SJ.out.tab, or MZEF's output{hint}"
    )
