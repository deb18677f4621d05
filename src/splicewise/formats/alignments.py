"""The introns of spliced alignments in BAM, CRAM or SAM."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import polars as pl
from xopen import xopen

from splicewise.errors import DataError
from splicewise.formats.files import DAMAGED, PathLike

if TYPE_CHECKING:
    from pysam import AlignmentFile

_START = re.compile(rb"BAM\x01|CRAM[\x01-\x04]|@(?:HD|SQ|PG|RG|CO)\t")
_SKIPPED = 0x4 | 0x100 | 0x200 | 0x400  # unmapped, secondary, failed and duplicate
# Flag, contig, position and CIGAR. Without the bases, CRAM needs no reference and fetches none.
_NEEDED = f"required_fields={0x2 | 0x4 | 0x8 | 0x20}"
_BATCH = 1 << 20  # characters of CIGAR
_INTRON = ("contig", "start", "end")


def holds_alignments(path: PathLike) -> bool:
    try:
        with open(path, "rb") as raw, xopen(raw, "rb", threads=0) as stream:
            return bool(_START.match(stream.read(5)))
    except (OSError, *DAMAGED):
        return False  # the reader of text says what is wrong


def read_introns(path: PathLike) -> tuple[dict[str, int], pl.DataFrame]:
    """The contigs' lengths, and each intron's `contig` (a number), `start`, `end` and support.

    `reads` counts alignments. `overhang` is the most bases that one of them aligns, without a gap,
    on both sides of the intron. The file needs no index and may be in any order.
    """
    import pysam

    verbosity = pysam.set_verbosity(0)
    try:
        # An absolute path is never taken for an address.
        with pysam.AlignmentFile(
            os.path.abspath(path),
            format_options=[_NEEDED.encode()],  # type: ignore[list-item]
        ) as file:
            lengths = dict(zip(file.references, file.lengths, strict=True))
            parts, size = [], 0
            for batch in _spliced(file):
                parts.append(_introns_of(batch))
                size += len(parts[-1])
                if size > max(len(parts[0]), _BATCH):
                    parts, size = [_merge(pl.concat(parts))], 0
    except (OSError, ValueError) as error:
        raise DataError(f"{path} is damaged, cut short or not aligned ({error})") from error
    finally:
        pysam.set_verbosity(verbosity)
    if not parts:
        raise DataError(
            f"{path} has no spliced alignment; align RNA with a spliced aligner, such as STAR or "
            "minimap2 -x splice"
        )
    return lengths, _merge(pl.concat(parts)).sort(_INTRON)


def _spliced(file: "AlignmentFile") -> Iterator[pl.DataFrame]:
    reads = (
        (read.reference_id, read.reference_start, cigar)
        for read in file
        if not read.flag & _SKIPPED and "N" in (cigar := read.cigarstring or "")
    )
    schema = {"contig": pl.Int64, "position": pl.Int64, "cigar": pl.String}
    rows: list[tuple[int, int, str]] = []
    size = 0
    while some := list(islice(reads, 256)):
        rows += some
        size += sum(len(row[2]) for row in some)
        if size > _BATCH:
            yield pl.DataFrame(rows, schema, orient="row")
            rows, size = [], 0
    if rows:
        yield pl.DataFrame(rows, schema, orient="row")


def _introns_of(reads: pl.DataFrame) -> pl.DataFrame:
    step, kind, size, read = pl.col("step"), pl.col("kind"), pl.col("size"), pl.col("read")
    steps = (
        reads.with_row_index("read")
        .with_columns(step=pl.col("cigar").str.extract_all(r"\d+\D"))
        .drop("cigar")
        .explode("step")
        .with_columns(kind=step.str.tail(1).replace(["=", "X"], "M"))
        .with_columns(size=step.str.head(-1).cast(pl.Int64))
        .group_by(pl.struct(read, kind).rle_id().alias("run"), maintain_order=True)
        .agg(pl.col("read", "contig", "position", "kind").first(), size.sum())
    )
    end = pl.col("position") + (size * kind.is_in(["M", "D", "N"])).cum_sum().over(read)
    aligned = size * (kind == "M")
    sides = (aligned.shift(n, fill_value=0) * read.eq_missing(read.shift(n)) for n in (1, -1))
    introns = steps.with_columns(
        start=end - size, end=end, reads=pl.lit(1, pl.Int64), overhang=pl.min_horizontal(sides)
    )
    return _merge(introns.filter((kind == "N") & (size > 0)))


def _merge(introns: pl.DataFrame) -> pl.DataFrame:
    return introns.group_by(_INTRON).agg(pl.col("reads").sum(), pl.col("overhang").max())
