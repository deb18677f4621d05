"""What there is to draw of one row: the edit, the sites around it, and the exons.

Both haplotypes lie on one axis of columns, 5' to 3' on the strand that is shown. A column is an
offset, except that the shorter haplotype has a gap after its part of the edit.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from splicewise.formats.dna import decode
from splicewise.variants.changes import Changes, compare
from splicewise.variants.consequence import Span
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.layout import LONE_EXON_FLANK, lay_out
from splicewise.variants.outcomes import Outcome
from splicewise.variants.scorer import Scored, VariantScorer

FAINTEST = 0.02  # a site that stays below this probability is drawn only if it is used
NOTABLE = 0.1  # a site whose probability moves this far is kept in view
MOST_SITES = 200
LONG_EDIT = 1000  # inside a longer one, unused sites would crowd out the exons' own
AROUND = 50  # bases on either side of the edit that are always in view
SPELT = 40  # bases on either side of the edit whose letters are kept, and the most of the edit's
Answer = dict[str, Any]  # a row of the table


class Edit(NamedTuple):
    start: int
    removed: int
    added: int

    @property
    def span(self) -> Span:
        return self.start, self.start + max(self.removed, self.added)

    def gap(self, side: int) -> Span:
        """The columns in which a haplotype has no bases."""
        return self.start + (self.removed, self.added)[side], self.span[1]

    def columns(self, side: int, offsets: ArrayLike, opens_exon: ArrayLike) -> NDArray[np.int64]:
        """A cut beside the gap goes with its exon."""
        low, high = self.gap(side)
        return np.add(offsets, (high - low) * (np.add(offsets, opens_exon) > low))

    def exons(self, side: int, cuts: ArrayLike) -> list[Span]:
        found = self.columns(side, np.reshape(cuts, (-1, 2)).astype(np.int64), [1, 0])
        return [(low, high) for low, high in found.tolist()]


class Site(NamedTuple):
    kind: int  # 0 for a donor, 1 for an acceptor
    column: int
    ref: float  # probabilities; NaN if N hides the site, and 0 where a haplotype lacks the place
    alt: float
    used: bool  # by the annotated or a predicted chain

    @property
    def change(self) -> float:
        return float(np.nan_to_num(abs(self.alt - self.ref)))


class Chain(NamedTuple):
    exons: list[Span]
    kind: str  # the consequence
    size_change: int
    concerned: list[int]  # the numbers of the annotated exons that it is about


@dataclass(frozen=True)
class Scene:
    answer: Answer
    strand: int
    edit: Edit
    view: Span
    searched: Span  # where sites were sought
    sites: list[Site]
    exons: list[Span]  # all of the transcript's; none without one
    lone: bool  # if so, the first and last exon stand for unknown neighbours
    chains: list[Chain]  # the predicted one and its runner-up; none if nothing can be said
    letters: tuple[str, str] | None  # each haplotype's, from SPELT columns before the edit


def build_scene(scorer: VariantScorer, answer: Answer, subject: pl.DataFrame) -> Scene:
    """For a scored row of the table. `subject` is its one row of `run.subjects`."""
    scored = scorer.score(subject)
    row = int(np.argmax(scored.rows.transcript == subject["asked"].item()))
    pairs = np.unique([scored.rows.pair[row], scored.rows.other_pair[row]])
    edits, strands, layout = scored.pairs.edits[pairs], scored.pairs.strand[pairs], None
    lone = False
    if scorer.transcripts is not None and len(pairs) == 1:
        chosen = scored.rows.transcript[[row]]
        layout = lay_out(scorer.transcripts, chosen, np.zeros(1, np.int64), edits)
        lone = bool(scorer.transcripts.lone[chosen[0]])
    # The scorer spares a harmless variant the full model, but its sites are still worth seeing.
    changes = compare(scorer.model, edits, strands, layout, scorer.distance)
    pair = _telling_strand(scored, pairs, changes)
    haplotypes, slack = changes.haplotypes, int(edits.slack[pair])
    removed, added = (haplotypes.length[:, pair] - slack).tolist()
    edit = Edit(int(layout.place[0]) if layout else slack, removed, added)
    before, after = (min(int(flank[pair]), scorer.distance) for flank in haplotypes[-2:])
    searched = -before, max(removed, added) + slack + after

    exons = edit.exons(REFERENCE, layout.of(0)) if layout else []
    chains = _chains(edit, scored.outcomes.get(row))
    if exons and answer["consequence"] == "none":
        chains = [Chain(exons, "none", 0, [])]
    used = _cuts(exons).union(*(_cuts(chain.exons) for chain in chains))
    sites = _sites(changes, pair, edit, used)
    if exons and max(removed, added) > LONG_EDIT:
        sites = [site for site in sites if site.used or not 0 < site.column < edit.span[1]]
    view = _view(edit, searched, sites, exons, chains, lone)
    sites = [site for site in sites if view[0] <= site.column <= view[1]]
    letters = _letters(changes, pair, edit)
    return Scene(
        answer, int(strands[pair]), edit, view, searched, sites, exons, lone, chains, letters
    )


def _telling_strand(scored: Scored, pairs: NDArray, changes: Changes) -> int:
    """Without a gene: the strand with the largest change, or else with the best site."""
    change = np.nan_to_num(scored.largest.change[:, pairs]).max(axis=0)
    firsts = (changes.haplotypes.at - changes.haplotypes.before)[REFERENCE]
    best = np.fmax.reduceat(np.fmax.reduce(changes.odds), firsts)
    return int(np.argmax(change if change.max() >= FAINTEST else best))


def _chains(edit: Edit, outcome: Outcome | None) -> list[Chain]:
    if outcome is None:
        return []
    both = (outcome.chain, outcome.best), (outcome.other_chain, outcome.runner_up)
    return [
        Chain(edit.exons(ALTERNATIVE, cuts), result.kind, result.size_change, result.exons)
        for cuts, result in both
        if result and cuts is not None
    ]


def _cuts(exons: list[Span]) -> set[tuple[int, int]]:
    """The kind and column of each splice site."""
    return {(0, high) for _, high in exons[:-1]} | {(1, low) for low, _ in exons[1:]}


def _sites(changes: Changes, pair: int, edit: Edit, used: set[tuple[int, int]]) -> list[Site]:
    """Those worth drawing, the most telling first."""
    haplotypes, tables = changes.haplotypes, []
    for side, name in enumerate(("ref", "alt")):
        at, before = haplotypes.at[side, pair], haplotypes.before[pair]
        end = at + haplotypes.length[side, pair] + haplotypes.after[pair] + 1
        odds = changes.odds[:, at - before : end]
        kind, place = np.nonzero(odds != -np.inf)
        columns = {"kind": kind, "column": edit.columns(side, place - before, kind)}
        tables.append(pl.DataFrame({**columns, name: 0.5 + 0.5 * np.tanh(odds[kind, place] / 2)}))
    ref, alt = pl.col("ref").fill_nan(0), pl.col("alt").fill_nan(0)
    keys = [2 * column + kind for kind, column in used]
    table = (
        tables[0]
        .join(tables[1], ["kind", "column"], how="full", coalesce=True)
        .fill_null(0)
        .with_columns(used=(2 * pl.col("column") + pl.col("kind")).is_in(keys))
        .filter(pl.col("used") | (ref >= FAINTEST) | (alt >= FAINTEST))
        .sort("used", (alt - ref).abs(), ref, "column", "kind", descending=True)
    )
    return [Site(*row) for row in table.head(MOST_SITES).iter_rows()]


def _view(
    edit: Edit,
    searched: Span,
    sites: list[Site],
    exons: list[Span],
    chains: list[Chain],
    lone: bool,
) -> Span:
    """All that changes, and one more exon on either side."""
    if not exons:
        return searched
    marks = [edit.span[0] - AROUND, edit.span[1] + AROUND]
    marks += [site.column for site in sites if site.change >= NOTABLE]
    if lone:
        low, high = exons[1]
        return min(*marks, low - LONE_EXON_FLANK), max(*marks, high + LONE_EXON_FLANK)
    for chain in chains:
        marks += [column for _, column in _cuts(exons) ^ _cuts(chain.exons)]
    low, high = min(marks), max(marks)
    first = max((start for start, end in exons if end < low), default=exons[0][0])
    last = min((end for start, end in exons if start > high), default=exons[-1][1])
    return min(first, edit.span[0]), max(last, edit.span[1])


def _letters(changes: Changes, pair: int, edit: Edit) -> tuple[str, str] | None:
    """A dash stands for a gap, and a space for what lies past the sequence at hand."""
    if max(edit.removed, edit.added) > SPELT:
        return None
    haplotypes, texts = changes.haplotypes, []
    for side in (REFERENCE, ALTERNATIVE):
        at, before = haplotypes.at[side, pair], haplotypes.before[pair]
        end = at + haplotypes.length[side, pair] + haplotypes.after[pair]
        text = " " * SPELT + decode(haplotypes.bases[at - before : end]) + " " * SPELT
        low, high = edit.gap(side)
        cut = SPELT + before + low
        texts.append(text[before + edit.start : cut] + "-" * (high - low) + text[cut:][:SPELT])
    return texts[0], texts[1]
