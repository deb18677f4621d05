"""Judge boundaries, and find the best other site near each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splicewise.exons.boundaries import AC, AT, NN, Boundaries, gather, is_canonical, read_motifs
from splicewise.exons.judges import FALSE, UNDECIDED, Judge, Ruling
from splicewise.exons.rivals import NEARBY, best_other, neighbours
from splicewise.formats.dna import Bases, reverse_complement
from splicewise.genome.motifs import SITES, Junctions
from splicewise.genome.sequence import Genome
from splicewise.parallel import ordered_map

_OWN_RULINGS = [
    Ruling("unscorable", UNDECIDED, "the window holds N or runs off the contig"),
    Ruling("no-contig", UNDECIDED, "the genome lacks this contig"),
    Ruling("no-strand", UNDECIDED, "no strand is given and the motifs favour neither"),
    Ruling("AT-AC", UNDECIDED, "may be a minor (U12) intron; no model covers those"),
    Ruling("motif", FALSE, "the intron would not begin with GT or GC, or not end with AG"),
]
_UNSCORABLE, _NO_CONTIG, _NO_STRAND, _MINOR, _MOTIF = range(len(_OWN_RULINGS))


@dataclass(frozen=True)
class Verdicts:
    """A row for each boundary. Without an alternative, its junction and score are NaN."""

    rulings: list[Ruling]
    ruling: NDArray[np.int64]
    score: NDArray[np.float64]
    motif: NDArray[np.int64]
    alternative: NDArray[np.float64]
    alternative_ruling: NDArray[np.int64]
    alternative_score: NDArray[np.float64]

    def verdict_of(self, ruling: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.array([each.verdict for each in self.rulings])[ruling]

    @property
    def verdict(self) -> NDArray[np.int64]:
        return self.verdict_of(self.ruling)


def judge_boundaries(
    boundaries: Boundaries, genome: Genome, judge: Judge, threads: int = 1
) -> Verdicts:
    """Sites that several features share are scored once."""
    count, placed, acceptor = len(boundaries.junction), boundaries.placed, boundaries.acceptor
    verdicts = Verdicts(
        rulings=[*_OWN_RULINGS, *judge.rulings["donor"], *judge.rulings["acceptor"]],
        ruling=np.where(placed, _NO_STRAND, _NO_CONTIG),
        score=np.full(count, np.nan),
        motif=np.full(count, NN),
        alternative=np.full(count, np.nan),
        alternative_ruling=np.full(count, _UNSCORABLE),
        alternative_score=np.full(count, np.nan),
    )

    def judge_pack(pack: tuple[Bases, NDArray[np.intp], Junctions]) -> None:
        bases, rows, junctions = pack
        strands = boundaries.strand[rows]
        verdicts.motif[rows] = read_motifs(bases, junctions, boundaries.opens[rows], strands < 0)
        for strand in {1, -1}.intersection(np.unique(strands).tolist()):
            sense = bases if strand > 0 else reverse_complement(bases)
            at = junctions if strand > 0 else len(bases) - junctions
            for kind in (False, True):
                chosen = np.flatnonzero((strands == strand) & (acceptor[rows] == kind))[::strand]
                if len(chosen):
                    judge_sites(sense, at[chosen], rows[chosen], kind)

    def judge_sites(bases: Bases, at: Junctions, rows: NDArray[np.intp], kind: bool) -> None:
        sites, is_candidate = neighbours(bases, at, kind, judge.weighs_motif)
        scores, ruling = judge.judge(SITES[kind], bases, sites)
        first = len(_OWN_RULINGS) + kind * len(judge.rulings["donor"])
        ruling = np.where(np.isnan(scores), _UNSCORABLE, first + ruling)
        own = np.searchsorted(sites, at)
        verdicts.score[rows], verdicts.ruling[rows] = scores[own], ruling[own]

        best = best_other(sites, np.where(is_candidate, scores.astype(float), np.nan), own)
        rows, at, best = rows[best >= 0], at[best >= 0], best[best >= 0]
        step = (sites[best] - at) * boundaries.strand[rows]
        verdicts.alternative[rows] = boundaries.junction[rows] + step
        verdicts.alternative_score[rows] = scores[best]
        verdicts.alternative_ruling[rows] = ruling[best]

    packs = gather(boundaries, placed, genome, margin=NEARBY + judge.reach)
    for _ in ordered_map(judge_pack, packs, threads):
        pass
    _rule_on_motifs(boundaries, verdicts, judge)
    return verdicts


def _rule_on_motifs(boundaries: Boundaries, verdicts: Verdicts, judge: Judge) -> None:
    """Overrule the model where a site lacks the dinucleotide that it was trained on."""
    acceptor, scored = boundaries.acceptor, ~np.isnan(verdicts.score)
    odd = scored & ~is_canonical(verdicts.motif, acceptor)
    minor = verdicts.motif == np.where(acceptor, AC, AT)
    # An intron shows both of its ends, and is minor only if both are.
    minor &= ~boundaries.of_intron | minor.reshape(-1, 2)[:, ::-1].ravel()
    verdicts.ruling[odd] = np.where(minor[odd], _MINOR, _MOTIF)
    if not judge.weighs_motif:
        verdicts.score[odd] = 0.0
    verdicts.score[odd & minor] = np.nan
