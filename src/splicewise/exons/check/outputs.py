"""Write the checked file again, filtered or corrected."""

from io import BytesIO
from typing import BinaryIO, cast

import numpy as np

from splicewise.exons.check.corrections import Corrections
from splicewise.exons.check.run import Checked
from splicewise.exons.check.tables import table
from splicewise.exons.judges import FALSE
from splicewise.formats.annotation import Annotation, Source
from splicewise.formats.annotation.moves import write_moved
from splicewise.formats.annotation.rewrite import write_without
from splicewise.formats.columns import Columns, tabbed, take, write_rows, write_table


def write_filtered(stream: BinaryIO, source: Source, checked: Checked) -> None:
    """In the source's own format; for alignments, their junctions as BED6 scored by reads."""
    rejected = checked.features.verdict == FALSE
    if checked.claims.annotation:
        write_without(source, checked.claims.annotation, rejected, stream)
        return
    columns, kept = table(checked, "intron"), np.flatnonzero(~rejected)
    names = ("contig", "start", "end", "feature", "reads", "strand")
    write_rows(stream, [*tabbed([take(columns[name], kept) for name in names]), b"\n"])


def write_corrected(
    stream: BinaryIO, source: Source, checked: Checked, corrections: Corrections
) -> None:
    write_moved(source, cast(Annotation, checked.claims.annotation), corrections.edits, stream)


def as_lines(columns: Columns) -> list[str]:
    text = BytesIO()
    write_table(text, columns)
    return text.getvalue().decode().split("\n")[:-1]
