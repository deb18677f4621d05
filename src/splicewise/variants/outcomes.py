"""Works out the predicted transcript for the few rows whose splicing may change."""

from functools import partial
from math import nan
from typing import Any, NamedTuple

from numpy.typing import NDArray

from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome
from splicewise.genome.transcripts import Transcripts
from splicewise.variants import wording
from splicewise.variants.chains import Chain, predict
from splicewise.variants.changes import Changes
from splicewise.variants.consequence import Consequence, Locus, Span, work_out
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.layout import Layout
from splicewise.variants.notation import point

CLOSE = 1.5  # in log odds: a runner-up within this of the best is given too
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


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

    def of(
        self, changes: Changes, layout: Layout, row: int, index: int, origin: int, weakening: float
    ) -> Outcome | None:
        """For a row of `layout`, which is transcript `index` with its offset 0 at `origin`."""
        normal, chains = predict(changes, layout, row, weakening)
        # A site's twin may lie just where the site did, which makes the annotated chain again.
        chains = [
            each for each in chains if each.cuts != normal or len(normal) < len(layout.of(row))
        ]
        if not chains:
            return None
        locus, numbered = self._locus(changes, layout, row, index, origin)
        found: list[tuple[Chain, Consequence]] = []
        for each in chains:
            close = not found or found[0][0].rank - each.rank < CLOSE
            if close and (result := work_out(locus, normal, each.cuts)):
                found.append((each, result))
        if not found:
            return None
        ((chain, _), best), ((other_chain, _), other) = found[0], found[-1]
        differs = (other.kind, other.size_change) != (best.kind, best.size_change)
        at = changes.haplotypes.at[ALTERNATIVE, layout.pair[row]]
        return Outcome(
            locus,
            chain,
            _new_sites(locus, normal, chain, changes.odds, at),
            best,
            other if differs else None,
            None if self._misnumbered[index] else numbered,
            bool(self._transcripts.lone[index]),
            other_chain if differs else None,
        )

    def _locus(
        self, changes: Changes, layout: Layout, row: int, index: int, origin: int
    ) -> tuple[Locus, Span]:
        """With the part of its RNA that counts from 1."""
        genes, haplotypes, cuts = self._transcripts, changes.haplotypes, layout.of(row)
        pair, start, strand = layout.pair[row], int(layout.place[row]), int(genes.strand[index])
        lengths = (haplotypes.length[:, pair] - haplotypes.slack[pair]).tolist()
        at = haplotypes.at[ALTERNATIVE, pair] + start
        new = decode(haplotypes.bases[at : at + lengths[ALTERNATIVE]])
        bounds = int(genes.cds_start[index]), int(genes.cds_end[index])
        low, high = sorted(strand * (edge - origin) for edge in bounds)
        if bounds[0] < 0:
            low, high = int(cuts[0]), int(cuts[-1])
        first, last = point(cuts, low)[0], point(cuts, high - 1)[0] + 1
        coding = bounds[0] >= 0 and not genes.lone[index]
        cds = (first + int(genes.cds_phase[index]), last) if coding else None
        read = partial(self._read, genes.contigs[genes.contig[index]], strand, origin)
        return Locus(cuts.tolist(), cds, start, lengths[REFERENCE], new, read), (first, last)

    def _read(self, contig: str, strand: int, origin: int, low: int, high: int) -> str:
        """An annotation may run past the end of its contig, where N stands in."""
        start = origin + low if strand > 0 else origin - high
        text = decode(self._genome.fetch(contig, start, start + high - low)).ljust(high - low, "N")
        return text if strand > 0 else text.translate(_COMPLEMENT)[::-1]


def _new_sites(
    locus: Locus, normal: list[int], chain: list[int], odds: NDArray, at: int
) -> list[NewSite]:
    """`at` is where offset 0 of the edited haplotype lies in `odds`."""
    found, grows = [], len(locus.new) > locus.removed
    for kind in (0, 1):
        for cut in sorted(set(chain[1 - kind :: 2]).difference(normal[1 - kind :: 2])):
            inside = cut - locus.start if grows and 0 < cut - locus.start < len(locus.new) else nan
            found.append(NewSite(kind, locus.old_offset(cut), inside, odds[kind, at + cut]))
    return found
