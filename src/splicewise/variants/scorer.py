"""Scores a batch of alleles: a row for each allele and transcript that is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from splicewise.errors import UsageError
from splicewise.genome.fit import check_fit
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.sites.models.base import SiteModel
from splicewise.variants import score
from splicewise.variants.changes import Changes, Largest, compare, compare_touched, largest_changes
from splicewise.variants.edits import Edits, Status, find_edits
from splicewise.variants.evidence import Evidence, weigh
from splicewise.variants.haplotypes import NOWHERE, junctions_of
from splicewise.variants.layout import Layout, contig_codes, lay_out, touched
from splicewise.variants.outcomes import Outcome, Outcomes
from splicewise.variants.screen import NEAR, near_annotation, worth_scoring
from splicewise.variants.symbolic import spell_out

DISTANCE = 300
LONGEST_DISTANCE = 10_000
GROUP_BASES = 1 << 20  # of haplotypes at a time, so that their scores stay in the cache
# A model that reads no further than this is chosen for its speed, and is screened harder.
QUICK_REACH = 300
NOTABLE_GAIN = 0.01  # in probability
Shown = Literal["main", "all"]


class Pairs(NamedTuple):
    """An edit on the strand of one gene; without a gene or its strand, on each strand."""

    allele: NDArray[np.int64]
    edits: Edits
    strand: NDArray[np.int64]


@dataclass
class Rows:
    """A row for each allele and transcript, or for each allele if there is no annotation."""

    pair: NDArray[np.int64]
    other_pair: NDArray[np.int64]  # of the other strand; the same where the gene has one strand
    transcript: NDArray[np.int64]  # -1 for none
    score: NDArray[np.float64]
    evidence: NDArray[np.float64]  # [field of Evidence, row]
    shown: NDArray[np.bool_]


class Scored(NamedTuple):
    alleles: pl.DataFrame
    status: NDArray[np.int64]  # for each allele
    pairs: Pairs
    largest: Largest
    rows: Rows
    outcomes: dict[int, Outcome]  # by row


def _groups(costs: NDArray, most: int) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(costs.cumsum() // most, prepend=-1))
    return (slice(first, last) for first, last in pairwise([*starts, len(costs)]))


def _even_groups(pairs: NDArray, bases: int) -> Iterator[NDArray]:
    size = GROUP_BASES // 2 // bases + 1
    return (pairs[first : first + size] for first in range(0, len(pairs), size))


def _store(part: Largest, whole: Largest, pairs: NDArray) -> None:
    for source, target in zip(part, whole, strict=True):
        target[..., pairs] = source


class VariantScorer:
    """Holds what all batches share. `score` may be called from several threads."""

    def __init__(
        self,
        model: SiteModel,
        genome: Genome,
        transcripts: Transcripts | None,
        distance: int = DISTANCE,
        shown: Shown = "main",
        screen: bool = True,
    ) -> None:
        if not 0 <= distance <= LONGEST_DISTANCE:
            raise UsageError(f"the distance is {distance}; expected 0 to {LONGEST_DISTANCE} bases")
        if shown not in ("main", "all"):
            raise UsageError(f"transcripts is {shown!r}; expected 'main' or 'all'")
        self.model, self.genome, self.transcripts = model.for_edits(), genome, transcripts
        self.distance, self.shown, self.screen = distance, shown, screen
        self.flank = max(distance, NEAR) + self.model.reach
        longest = max(scorer.window.length for scorer in self.model.scorers.values())
        self._window = longest if self.model.reach <= longest else None  # of a short-window model
        self._fitted: set[str] = set()
        self._outcomes = None if transcripts is None else Outcomes(transcripts, genome)

    def score(self, alleles: pl.DataFrame) -> Scored:
        """`alleles` has the columns that `inputs` describes."""
        edits, status = find_edits(spell_out(alleles, self.genome), self.genome, self.flank)
        pairs, rows = self._pair_up(alleles, edits, status)
        scored = Scored(alleles, status, pairs, Largest.of_nothing(len(pairs.allele)), rows, {})
        own = pairs.edits
        sizes = own.end - own.start + own.inserted_length + 2 * own.slack
        chosen = self._screened(scored, sizes)
        for group in _groups(sizes[chosen] + 4 * self.flank, GROUP_BASES):
            self._score_pairs(scored, chosen[group])
        self._score_without_genes(scored)
        return scored

    def _pair_up(self, alleles: pl.DataFrame, edits: Edits, status: NDArray) -> tuple[Pairs, Rows]:
        allele = np.flatnonzero(status == Status.SCORED)
        transcript, gene = np.full((2, len(allele)), -1)
        strand = np.zeros_like(allele)
        if (genes := self.transcripts) is not None:
            names = alleles["chromosome"].gather(allele)
            self._check_fit(set(names.unique()))
            asked = alleles["asked"].to_numpy()[allele]
            touching, transcript = touched(genes, contig_codes(genes, names), edits[allele], asked)
            status[allele] = Status.NO_GENE
            allele = allele[touching]
            status[allele] = Status.SCORED
            gene, strand = genes.gene[transcript], genes.strand[transcript].astype(np.int64)
        opens = (np.diff(allele, prepend=-1) != 0) | (np.diff(gene, prepend=-1) != 0)
        counts = 1 + (strand[opens] == 0)
        owner = np.repeat(np.flatnonzero(opens), counts)
        either = np.where(np.diff(owner, prepend=-1) == 0, -1, 1)
        pairs = Pairs(
            allele[owner], edits[allele[owner]], np.where(strand[owner], strand[owner], either)
        )
        group = opens.cumsum() - 1
        last = (counts.cumsum() - 1)[group]
        shown = opens | (self.shown == "all")
        evidence = np.repeat(np.array(Evidence.of_nothing())[:, None], len(allele), axis=1)
        return pairs, Rows(
            last - counts[group] + 1, last, transcript, np.zeros(len(allele)), evidence, shown
        )

    def _check_fit(self, contigs: set[str]) -> None:
        assert self.transcripts is not None
        if contigs - self._fitted:
            check_fit(self.transcripts, self.genome, contigs)
            self._fitted |= contigs

    def _layout(self, pairs: Pairs, rows: Rows, chosen: NDArray) -> tuple[NDArray, Layout | None]:
        """The rows of the chosen pairs that have a transcript with a strand, and those."""
        if self.transcripts is None:
            return np.empty(0, np.int64), None
        low, high = np.searchsorted(rows.pair, [chosen[0], chosen[-1] + 1])
        own = rows.pair[low:high]
        found = low + np.flatnonzero(np.isin(own, chosen) & (own == rows.other_pair[low:high]))
        pair = np.searchsorted(chosen, rows.pair[found])
        return found, lay_out(self.transcripts, rows.transcript[found], pair, pairs.edits[chosen])

    def _screened(self, scored: Scored, sizes: NDArray) -> NDArray[np.int64]:
        """The pairs that the full model must score."""
        pairs, every = scored.pairs, np.arange(len(sizes))
        if not self.screen or not len(every):
            return every
        window, model = self._window, self.model
        passed = sizes > (window or NEAR)  # the middle of a long edit can hold anything
        if layout := self._layout(pairs, scored.rows, every)[1]:
            passed |= near_annotation(layout, pairs.edits, window or self.distance)
        rest = np.flatnonzero(~passed)
        if window is None:  # a short-window model is as quick as a glance
            for own in _even_groups(rest, 4 * (NEAR + model.glance_reach)):
                passed[own] = worth_scoring(model, pairs.edits[own], pairs.strand[own])
            rest = rest[passed[rest]]
        if model.reach <= QUICK_REACH:
            # Far from the annotated sites, only a new site makes the surroundings worth a look.
            for own in _even_groups(rest, 4 * model.reach):
                edits, strand = pairs.edits[own], pairs.strand[own]
                largest = largest_changes(compare_touched(model, edits, strand))
                _store(largest, scored.largest, own)
                notable = (largest.change[1::2] >= NOTABLE_GAIN).any(axis=0)
                passed[own] = (notable | (largest.unscored > 0)) & (layout is not None)
        return np.flatnonzero(passed)

    def _score_pairs(self, scored: Scored, chosen: NDArray) -> None:
        pairs, rows = scored.pairs, scored.rows
        found, layout = self._layout(pairs, rows, chosen)
        changes = compare(
            self.model, pairs.edits[chosen], pairs.strand[chosen], layout, self.distance
        )
        largest = largest_changes(changes)
        if layout is None:
            return _store(largest, scored.largest, chosen)
        evidence = weigh(changes, layout, self.model.enhancers)
        _lose_deleted_exons(largest, changes, layout, evidence)
        _store(largest, scored.largest, chosen)
        scores = score.combine(evidence)
        # A site that cannot be scored may be the one that matters.
        hidden = np.isnan(scored.largest.change[:, rows.pair[found]]).any(axis=0)
        scores[hidden & (scores < score.LIKELY)] = np.nan
        rows.evidence[:, found], rows.score[found] = evidence, scores
        rows.shown[found] |= _harmed_isoforms(layout, evidence, scores, rows.shown[found])
        self._work_out(scored, found, changes, layout, evidence)

    def _work_out(
        self, scored: Scored, found: NDArray, changes: Changes, layout: Layout, evidence: Evidence
    ) -> None:
        assert self._outcomes
        pairs, rows = scored.pairs, scored.rows
        flagged = np.flatnonzero(rows.shown[found] & (score.verdicts(rows.score[found]) > 0))
        pair = rows.pair[found[flagged]]
        origins = junctions_of(pairs.edits[pair], pairs.strand[pair], np.zeros_like(pair))
        weakening, harm = score.weakening(evidence)[flagged], score.harm(evidence)
        columns: Any = flagged, rows.transcript[found[flagged]], origins, weakening
        for row, *rest in zip(*(column.tolist() for column in columns), strict=True):
            if outcome := self._outcomes.of(changes, layout, row, *rest):
                scored.outcomes[int(found[row])] = outcome
            elif harm[row] < score.LIKELY:  # a new site that no chain of exons can use
                rows.score[found[row]] = min(rows.score[found[row]], score.LIKELY - 0.001)

    def _score_without_genes(self, scored: Scored) -> None:
        rows, change = scored.rows, scored.largest.change
        bare = np.flatnonzero(rows.pair != rows.other_pair)
        both = np.concatenate([change[:, rows.pair[bare]], change[:, rows.other_pair[bare]]])
        scores = score.without_genes(np.fmax.reduce(both, initial=0))
        rows.score[bare] = np.where(
            np.isnan(both).any(axis=0) & (scores < score.LIKELY), np.nan, scores
        )


def _lose_deleted_exons(
    largest: Largest, changes: Changes, layout: Layout, evidence: Evidence
) -> None:
    """Their sites are lost, even if the two introns, now joined, spell a site at that place."""
    old, new = changes.haplotypes.length[:, layout.pair]
    rows = np.flatnonzero((evidence.rearranged > 0) & (evidence.exon >= 0) & (old > new))
    for kind, odds in enumerate((evidence.donor_ref, evidence.acceptor_ref)):
        chance = 0.5 + 0.5 * np.tanh(odds / 2)
        own = rows[np.argsort(chance[rows])]  # of a pair's rows, the last one counts
        own = own[(odds[own] < np.inf) & (chance[own] > largest.change[2 * kind, layout.pair[own]])]
        at = 2 * kind, layout.pair[own]
        cut = layout.first[own] + 2 * evidence.exon[own].astype(int) + 1 - kind
        largest.change[at], largest.offset[at] = chance[own], layout.cuts[cut]
        largest.ref[at], largest.alt[at] = odds[own], -np.inf


def _harmed_isoforms(
    layout: Layout, evidence: Evidence, scores: NDArray, shown: NDArray
) -> NDArray:
    """One row for each harmed site that no shown row of the gene accounts for.

    And one for a likely new site, if no other row of the gene is likely.
    """
    verdict, likely = score.verdicts(scores), score.VERDICTS.index("likely")
    harmed = (score.verdicts(score.harm(evidence)) > 0) & (evidence.exon >= 0)
    if not ((harmed | (verdict == likely)) & ~shown).any():
        return shown
    cut = layout.first[:-1] + 2 * evidence.exon.astype(int) + score.at_donor(evidence)
    table = pl.DataFrame(
        {"pair": layout.pair, "site": np.where(harmed, layout.cuts[cut], NOWHERE)}
        | {"verdict": verdict, "shown": shown, "harmed": harmed, "score": scores}
    ).with_row_index()
    own, is_shown, is_harmed = pl.col("verdict"), pl.col("shown"), pl.col("harmed")
    covered = (is_shown & is_harmed).any().over("pair", "site")
    worse = (own > own.filter(is_shown).max().over("pair")) | ((own == likely) & ~covered)
    novel = (own == likely) & (own.filter(is_shown | is_harmed).max().over("pair") < likely)
    extra = table.filter(~is_shown, (is_harmed & worse) | novel)
    extra = extra.sort("score", descending=True, maintain_order=True)
    best = extra.unique(["pair", "site"], keep="first")
    return np.isin(np.arange(len(shown)), best["index"].to_numpy())
