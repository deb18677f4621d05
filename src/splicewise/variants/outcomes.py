"""Works out the predicted transcript for the few rows whose splicing may change."""

import math
from functools import lru_cache, partial
from itertools import cycle
from typing import Any, NamedTuple

from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.variants import wording
from splicewise.variants.chains import predict
from splicewise.variants.changes import Changes
from splicewise.variants.consequence import Consequence, Locus, Span, work_out
from splicewise.variants.evidence import extent
from splicewise.variants.haplotypes import ALTERNATIVE
from splicewise.variants.layout import Layout
from splicewise.variants.notation import point

CLOSE = 1.5  # in log odds: a runner-up within this of the best is given too


class NewSite(NamedTuple):
    kind: int
    offset: int  # on the reference
    inside: float  # how far into the new bases it lies, or NaN
    odds: float


class Outcome(NamedTuple):
    locus: Locus
    chain: list[int]
    new_sites: list[NewSite]
    best: Consequence
    runner_up: Consequence | None
    numbered: Span | None  # the part of the RNA that counts from 1; None if numbers would mislead
    lone: bool
    other_chain: list[int] | None = None  # the runner-up's

    def columns(self, likely: bool) -> dict[str, Any]:
        best, other = self.best, self.runner_up
        return {
            "consequence": best.kind,
            "size_change": best.size_change,
            "frame": best.frame,
            "nmd": None if best.nmd is None else "yes" if best.nmd else "no",
            "rna": self.numbered and wording.rna_name(self.locus, best, self.numbered),
            "summary": wording.sentence(best, other, likely, self.lone),
            "runner_up": other and other.kind,
            "runner_up_size_change": other and other.size_change,
        }


class Outcomes:
    def __init__(self, transcripts: Transcripts, genome: Genome) -> None:
        self._transcripts, self._genome = transcripts, genome
        self._misnumbered = transcripts.tagged("differs_by_indels") | transcripts.lone
        self._rna = lru_cache(1024)(self._splice)

    def _read(self, index: int, origin: int, low: int, high: int) -> str:
        contig = self._transcripts.contigs[self._transcripts.contig[index]]
        if self._transcripts.strand[index] > 0:
            return decode(self._genome.fetch(contig, origin + low, origin + high)).ljust(
                high - low, "N"
            )
        bases = self._genome.fetch(contig, origin - high, origin - low)
        return decode(reverse_complement(bases)).rjust(high - low, "N")

    def _splice(self, index: int) -> str:
        transcript = self._transcripts[index]
        exons = (transcript.strand * transcript.exons).ravel()[:: transcript.strand].reshape(-1, 2)
        return "".join(self._read(index, 0, low, high) for low, high in exons.tolist())

    def of(
        self, changes: Changes, layout: Layout, row: int, index: int, origin: int, weakening: float
    ) -> Outcome | None:
        """For a row of `models`, which is transcript `index` with its offset 0 at `origin`."""
        normal, chains = predict(changes, layout, row, weakening)
        # A site's twin may lie just where the site did, which makes the annotated chain again.
        chains = [
            each for each in chains if each.cuts != normal or len(normal) < len(layout.of(row))
        ]
        if not chains:
            return None
        transcripts, cuts = self._transcripts, layout.of(row)
        pair, start, removed, added, *_ = extent(changes, layout, row)
        at = changes.haplotypes.at[ALTERNATIVE, pair] + start
        bounds = int(transcripts.cds_start[index]), int(transcripts.cds_end[index])
        low, high = sorted(int(transcripts.strand[index]) * (edge - origin) for edge in bounds)
        if bounds[0] < 0:
            low, high = cuts[0], cuts[-1]
        numbered = point(cuts, low)[0], point(cuts, high - 1)[0] + 1
        locus = Locus(
            cuts.tolist(),
            (numbered[0] + int(transcripts.cds_phase[index]), numbered[1])
            if bounds[0] >= 0 and not transcripts.lone[index]
            else None,
            start,
            removed,
            decode(changes.haplotypes.bases[at : at + added]),
            partial(self._read, index, origin),
            partial(self._rna, index),
        )
        best = work_out(locus, normal, chains[0].cuts)
        close = len(chains) > 1 and chains[0].rank - chains[1].rank < CLOSE
        other = work_out(locus, normal, chains[1].cuts) if close else None
        if other and (other.kind, other.size_change) == (best.kind, best.size_change):
            other = None
        named = None if self._misnumbered[index] else numbered
        new_sites, annotated = [], set(zip(normal, cycle((1, 0))))
        for cut, kind in zip(chains[0].cuts, cycle((1, 0))):
            if (cut, kind) not in annotated:
                inside = (
                    cut - start if added > removed and start < cut < start + added else math.nan
                )
                odds = changes.odds[kind, at - start + cut]
                new_sites.append(NewSite(kind, locus.old_offset(cut), inside, odds))
        lone, second = bool(transcripts.lone[index]), chains[1].cuts if other else None
        return Outcome(locus, chains[0].cuts, new_sites, best, other, named, lone, second)
