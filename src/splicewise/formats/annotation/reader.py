"""Recognise an annotation's format from its content, and read it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import polars as pl

from splicewise.errors import DataError
from splicewise.formats.annotation import mzef
from splicewise.formats.annotation.bed import BLOCKS, parse_bed
from splicewise.formats.annotation.features import Annotation, Format, assemble
from splicewise.formats.annotation.genepred import genepred_fields, parse_genepred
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
_STAR = re.compile(r"[^\t]+(\t\d[^\t]*){2}\t[012](\.0)?\t\d(\.0)?(\t\d[\d.e+]*){4}")
_BED = re.compile(r"[^\t]+\t-?\d[^\t]*\t-?\d")
_COLUMN_TITLES = r"(?i)^\D*start\D*(?:end|stop)(?:\D|name2)*$"
EXPECTED = "tab-separated rows of BED, GTF, GFF3, genePred or SJ.out.tab, or MZEF's output"

Parser = Callable[[Iterable[pl.DataFrame], str], tuple[pl.DataFrame, pl.DataFrame]]


def read_annotation(source: Source) -> Annotation:
    """Read transcripts from GTF, GFF3, BED or genePred, in any order, compressed or not.

    >>> from io import StringIO
    >>> genes = read_annotation(StringIO("chr1 100 400 tx 0 + 100 100 0 2 50,80 0,220"))
    >>> genes.transcripts, genes.introns.start, genes.introns.end
    (['tx'], array([150]), array([320]))
    """
    annotation = read_features(source)
    if annotation.format in ("star", "mzef"):
        raise DataError(
            f"{annotation.source} is {annotation.format.upper()} output, which has no transcripts; "
            "expected GTF, GFF3, BED12 or genePred"
        )
    return annotation


def read_features(source: Source) -> Annotation:
    """Read whatever `read_annotation` does, and also STAR's SJ.out.tab and MZEF's output."""
    name = source_name(source)
    blocks = _from_first_record(read_blocks(source))
    head = next(blocks, None)
    if head is None:
        raise DataError(f"{name} holds no features")
    format, parse = _recognise(data_lines(head), name)
    transcripts, pieces = parse(chain([head], blocks), name)
    # BED allows a row of no length, to mark a place between two bases.
    empty = pl.col("start") == pl.col("end")
    empty_rows = pieces.select(empty.sum()).item()
    if empty_rows == len(pieces):
        raise DataError(f"{name} holds no exon or CDS rows")
    return assemble(transcripts, pieces.filter(~empty), name, format, empty_rows)


def _by_line(parse: Callable[[pl.DataFrame, str], pl.DataFrame]) -> Parser:
    """A parser of files, for a format in which each line is a whole feature."""

    def parse_all(blocks: Iterable[pl.DataFrame], source: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        transcripts, pieces = [], []
        for block in blocks:
            rows = parse(data_lines(block), source)
            transcripts.append(rows.filter(pl.col("key").is_first_distinct()).drop("start", "end"))
            pieces.append(rows.select("key", "start", "end", "line"))
        return pl.concat(transcripts), pl.concat(pieces)

    return parse_all


def _from_first_record(blocks: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Skip leading comments and a row of column titles."""
    for block in blocks:
        first = data_lines(block.head(1000)).head(2)
        first = first if len(first) == 2 else data_lines(block).head(2)
        first = first.filter(~TEXT.str.contains(_COLUMN_TITLES))
        if len(first):
            yield block.filter(pl.col("line") >= first["line"][0])
            yield from blocks


def _recognise(lines: pl.DataFrame, source: str) -> tuple[Format, Parser]:
    number, text = lines.row(0)
    row = re.sub(" *\t *" if "\t" in text else " +", "\t", text[:100_000].replace('"', ""))
    if text.startswith("BAM\1"):
        raise DataError(f"{source} is a BAM file, which holds reads; expected {EXPECTED}")
    if fields := genepred_fields(row):
        return "genepred", _by_line(partial(parse_genepred, fields=fields))
    if _GFF.match(row):
        has_parents = lines["text"].str.contains(r"[\s;]Parent=").any()
        has_gtf_keys = lines["text"].str.contains(r'[\s;"](?:transcript|gene)_id\s').any()
        return ("gtf", parse_gtf) if has_gtf_keys and not has_parents else ("gff3", parse_gff3)
    if _STAR.match(row):
        return "star", _by_line(parse_star)
    if _BED.match(row) and not re.match(r"\d+\t-", row):
        return "bed", _by_line(partial(parse_bed, blocked=bool(BLOCKS.match(row))))
    if lines["text"].head(1).str.contains(f"{mzef.ROW}|{mzef.TITLE}").item():
        return "mzef", _by_line(mzef.parse_mzef)
    hint = "; this looks like FASTA, so check the order of the files" if text[0] == ">" else ""
    raise DataError(f"{source}, line {number}: found {text[:60]!r}; expected {EXPECTED}{hint}")
