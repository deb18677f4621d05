"""Output of features that come in any order, sorted where its name asks for what tabix takes."""

import mmap
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO

import numpy as np
import polars as pl

from splicewise.formats.files import PathLike, open_output
from splicewise.formats.rows import Spans, format_rows

_INDEXABLE = re.compile(r"\.(bed\d*|gff3?|gtf)\.b?gz$", re.IGNORECASE)
# The start is the second column of BED, and the fourth of GTF and GFF3.
_ROW = r"^(?P<contig>[^#\t][^\t]*)\t(?:(?P<bed>\d+)|[^\t]*\t[^\t]*\t(?P<gff>\d+))\t\d+\s"
_NOT_A_ROW = re.compile(rb"\s*(#|track\b|browser\b|$)")
_BLOCK = 1 << 16  # rows


@contextmanager
def open_sorted_output(path: PathLike | None) -> Iterator[BinaryIO]:
    """`open_output`, but whole lines written to x.bed.gz, x.gff3.gz or x.gtf.gz get sorted.

    Contigs keep the order in which they first appear, and so do rows with the same start.
    Headers move to the top as comments. GFF3's `###` lines and FASTA section are left out.
    """
    with open_output(path) as stream:
        if not _INDEXABLE.search(str(path)):
            yield stream
            return
        with TemporaryFile() as unsorted:
            yield unsorted
            if unsorted.tell():
                _write_sorted(unsorted, stream)


def _write_sorted(unsorted: BinaryIO, stream: BinaryIO) -> None:
    unsorted.seek(0)
    lines = pl.concat(_places(unsorted)).with_columns(end=pl.col("size").cum_sum())
    lines = lines.with_columns(begin=pl.col("end") - pl.col("size"))
    rows = lines.drop_nulls("start")
    text = mmap.mmap(unsorted.fileno(), 0, access=mmap.ACCESS_READ)
    others = lines.filter(pl.col("start").is_null()).select("begin", "end").iter_rows()
    headers = {begin: text[begin:end] for begin, end in others}
    # Only the first line may be a title. Rows that tabix could not read must not become comments.
    if rows.is_empty() or any(at and not _NOT_A_ROW.match(line) for at, line in headers.items()):
        unsorted.seek(0)
        shutil.copyfileobj(unsorted, stream)
        return
    kept = (line for line in headers.values() if line.strip() not in (b"", b"###"))
    stream.writelines(line if line.startswith(b"#") else b"#" + line for line in kept)
    rows = rows.sort(pl.col("begin").min().over("contig"), "start", "begin")
    for block in rows.iter_slices(_BLOCK):
        begins, ends = block["begin"].to_numpy(), block["end"].to_numpy()
        stream.write(format_rows([Spans(np.frombuffer(text, np.uint8), begins, ends)]))


def _places(unsorted: BinaryIO) -> Iterator[pl.DataFrame]:
    """Each line's size, and for a row its contig and start. The text itself stays on disk."""
    ended = False
    while not ended and (block := unsorted.readlines(1 << 23)):
        texts = pl.Series("text", block, pl.Binary).cast(pl.String)
        texts = texts.filter(texts.str.starts_with("##FASTA").cum_sum() == 0)
        ended = len(texts) < len(block)
        yield (
            texts.str.extract_groups(_ROW)
            .struct.unnest()
            .select(
                "contig",
                start=pl.coalesce("bed", "gff").cast(pl.Int64, strict=False),
                size=texts.str.len_bytes().cast(pl.Int64),
            )
        )
