"""What junction files say of each intron's support: STAR's, regtools' and LeafCutter's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.formats.annotation.features import Annotation
from splicewise.formats.annotation.lines import (
    Source,
    data_lines,
    read_blocks,
    require,
    split_fields,
    whole_number,
)


@dataclass(frozen=True)
class Support:
    """A row for each intron, with NaN for what the file does not say."""

    reads: NDArray[np.float64]
    overhang: NDArray[np.float64]  # the longest that a read aligns on the intron's shorter side
    annotated: NDArray[np.bool_]

    @classmethod
    def none(cls, count: int) -> "Support":
        return cls(np.full(count, np.nan), np.full(count, np.nan), np.zeros(count, bool))


def is_junction_bed(features: Annotation) -> bool:
    """Whether this is BED12 from regtools or TopHat, whose blocks are a junction's overhangs."""
    two_blocks = len(features.exons) == 2 * len(features.introns) == 2 * len(features.transcripts)
    if features.format != "bed" or not two_blocks:
        return False
    return bool(pl.Series(features.transcripts).str.contains(r"^JUNC\d+$").any())


def star_support(source: Source, features: Annotation) -> Support:
    names = ("annotated", "unique", "multiple", "overhang")
    rows = _numbers(source, features.introns.line, first=5, names=names)
    counted = pl.all_horizontal(pl.col(*names) >= 0)
    require(rows, counted, features.source, "SJ.out.tab has whole numbers in columns 6 to 9")
    reads = (rows["unique"] + rows["multiple"]).to_numpy().astype(float)
    return Support(
        reads, rows["overhang"].to_numpy().astype(float), rows["annotated"].to_numpy() > 0
    )


def bed_support(source: Source, features: Annotation) -> Support:
    """For `is_junction_bed`, or a BED6 file of introns. The score counts reads, if it can."""
    blocked = len(features.introns) > 0
    lines = (features.introns if blocked else features.exons).line
    support, score = Support.none(len(lines)), _numbers(source, lines, 4, ("score",))["score"]
    # Tables of known introns have one score throughout, such as 0 or 1000.
    placeholder = not blocked and score.is_in([0, 1000]).all()
    if (score >= 0).fill_null(False).all() and not placeholder:
        support.reads[:] = score.to_numpy()
    if blocked:
        sizes = features.exons.end - features.exons.start
        support.overhang[:] = sizes.reshape(-1, 2).min(axis=1)
    return support


def _numbers(source: Source, lines: NDArray, first: int, names: tuple[str, ...]) -> pl.DataFrame:
    """Columns from number `first` (counted from 0) of the given lines; null if no whole number."""
    fields = (*map(str, range(first)), *names, "rest")
    blocks = (split_fields(data_lines(block), fields) for block in read_blocks(source))
    rows = pl.concat(
        block.select("line", *(whole_number(block, name).alias(name) for name in names))
        for block in blocks
    )
    return rows[np.searchsorted(rows["line"].to_numpy(), lines)]
