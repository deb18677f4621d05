"""Keeps the likeliest rows of a run of any size, for its pictures and its report."""

from typing import TYPE_CHECKING

import polars as pl

from splicewise.errors import DataError
from splicewise.formats.fasta import Sequences
from splicewise.formats.files import PathLike
from splicewise.genome.sequence import Genome
from splicewise.sites.models.base import SiteModel
from splicewise.variants import card
from splicewise.variants.inputs import Variants
from splicewise.variants.run import Genes, Run, open_run
from splicewise.variants.scene import Scene, build_scene
from splicewise.variants.scorer import DISTANCE, Shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS = 2000


class Shortlist:
    """`rows` has the `most` rows with the highest scores. Ties stay in the input's order."""

    def __init__(self, run: Run, most: int = MOST_ROWS) -> None:
        self.run, self._most = run, most
        self.rows = self.subjects = pl.DataFrame()
        self.seen = self.scored = 0

    def add(self, rows: pl.DataFrame, subjects: pl.DataFrame) -> None:
        """This is a `watch` for `Run.write`."""
        self.seen += len(rows)
        self.scored += rows["score"].count()
        if len(self.rows):
            rows, subjects = pl.concat([self.rows, rows]), pl.concat([self.subjects, subjects])
        order = pl.arg_sort_by("score", descending=True, nulls_last=True, maintain_order=True)
        best = rows.select(order.head(self._most)).to_series()
        self.rows, self.subjects = rows[best].rechunk(), subjects[best].rechunk()

    def gather(self) -> "Shortlist":
        """Go through the whole run, where no table is to be written."""
        for part in self.run.parts():
            self.add(*part)
        return self

    def scene(self, row: int) -> Scene:
        return build_scene(self.run.scorer, self.rows.row(row, named=True), self.subjects[row])

    def scenes(self, most: int) -> list[Scene]:
        """Of the likeliest rows. Raises DataError if none has a score."""
        if not self.scored:
            first = self.rows.row(0, named=True) if self.seen else None
            why = f" ({card.shorten(card.title(first), 100)}: {first['summary']})" if first else ""
            raise DataError(f"there is nothing to draw, since no variant was scored{why}")
        return [self.scene(row) for row in range(min(most, self.scored, self._most))]


def plot_variants(
    variants: Variants,
    genome: Sequences | Genome,
    annotation: Genes = None,
    model: PathLike | SiteModel = "deep",
    *,
    transcripts: Shown = "main",
    column: str | None = None,
    distance: int = DISTANCE,
    most: int = 10,
) -> "Figure":
    """The picture of `splicewise variants --plot`, as a matplotlib figure.

    It shows up to `most` rows, one below another and the likeliest first. The other arguments are
    those of `score_variants`. Save it with its `savefig`.
    """
    from splicewise.variants.picture import draw

    with open_run(
        variants,
        genome,
        annotation,
        model,
        transcripts=transcripts,
        column=column,
        distance=distance,
    ) as run:
        return draw(Shortlist(run).gather().scenes(max(most, 1)))
