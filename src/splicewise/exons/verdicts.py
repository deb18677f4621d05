"""Judge boundaries, and find the likeliest other site near each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splicewise.exons import odds
from splicewise.exons.boundaries import (
    AC,
    AT,
    GC,
    MOTIFS,
    NN,
    Boundaries,
    gather,
    is_canonical,
    partner,
    read_motifs,
)
from splicewise.exons.judges import FALSE, REAL, UNDECIDED, VERDICTS, Judge, OddsJudge, Ruling
from splicewise.exons.rivals import DECAY, NEARBY, best_rivals, neighbours, weigh_rivals
from splicewise.formats.columns import Columns
from splicewise.formats.dna import Bases, reverse_complement
from splicewise.formats.rows import Fixed, Labels
from splicewise.genome.motifs import SITES, Junctions
from splicewise.genome.sequence import Genome
from splicewise.parallel import ordered_map

_OWN_RULINGS = [
    Ruling("unscorable", UNDECIDED, "the window holds N or runs off the contig"),
    Ruling("no-contig", UNDECIDED, "the genome lacks this contig"),
    Ruling("no-strand", UNDECIDED, "no strand is given and the motifs favour neither"),
    Ruling("origin", UNDECIDED, "lies across the origin of a circular contig"),
    Ruling("AT-AC", UNDECIDED, "the rare pair AT-AC, which may be real"),
    Ruling("minor", REAL, "the intron begins as those of the minor (U12) spliceosome do"),
    Ruling("isoform", REAL, "a better site lies nearby, but the file's isoforms use both"),
    Ruling("motif", FALSE, "the intron would not begin with GT or GC, or not end with AG"),
]
UNSCORABLE, NO_CONTIG, NO_STRAND, ORIGIN, AT_AC, MINOR, ISOFORM, MOTIF = range(len(_OWN_RULINGS))
_AT_AC_EVIDENCE = -1.0  # models see too few of these to rule one out


@dataclass(frozen=True)
class Verdicts:
    """A row for each boundary. Without an alternative, its junction and score are NaN."""

    rulings: list[Ruling]
    ruling: NDArray[np.int16]
    score: NDArray[np.float64]
    motif: NDArray[np.int8]
    minor: NDArray[np.bool_]  # the site belongs to an intron with the minor spliceosome's donor
    evidence: NDArray[np.float32]  # the model's, as `odds` defines it
    own: NDArray[np.float32]  # the evidence for the boundary; NaN if it cannot be scored
    rivals: NDArray[np.float32]  # the log of all its rivals' weights
    alternative: NDArray[np.float64]
    alternative_ruling: NDArray[np.int16]
    alternative_score: NDArray[np.float64]
    alternative_weight: NDArray[np.float32]

    def verdict_of(self, ruling: NDArray[np.int16]) -> NDArray[np.int8]:
        return np.array([each.verdict for each in self.rulings], np.int8)[ruling]

    @property
    def verdict(self) -> NDArray[np.int8]:
        return self.verdict_of(self.ruling)

    @property
    def doubt(self) -> NDArray[np.float64]:
        return odds.doubt(self.own, self.rivals)

    @property
    def alternative_probability(self) -> NDArray[np.float64]:
        return odds.chance_of_rival(self.own, self.rivals, self.alternative_weight)

    def columns(self) -> Columns:
        """What the tables of `check` and `exons` say of each boundary."""
        has_other = ~np.isnan(self.alternative)
        other = np.where(has_other, self.verdict_of(self.alternative_ruling), len(VERDICTS))
        return {
            "score": Fixed(self.score, 2),
            "verdict": Labels(self.verdict, VERDICTS),
            "motif": Labels(self.motif, MOTIFS),
            "rule": Labels(self.ruling, [ruling.rule for ruling in self.rulings]),
            "alternative": Fixed(self.alternative, 0),
            "alternative_score": Fixed(self.alternative_score, 2),
            "alternative_verdict": Labels(other, [*VERDICTS, "none"]),
        }

    def explanations(self) -> Columns:
        return {
            "reason": Labels(self.ruling, [ruling.reason for ruling in self.rulings]),
            "probability": Fixed(odds.probability_of(-odds.logit(odds.PRIOR) - self.doubt), 3),
        }


def strand_labels(strand: NDArray[np.int8]) -> Labels:
    return Labels(strand + 1, ("-", ".", "+"))


def tally(verdict: NDArray) -> str:
    counts = np.bincount(verdict, minlength=len(VERDICTS))
    return ", ".join(f"{count:,} {name}" for name, count in zip(VERDICTS, counts, strict=True))


def judge_boundaries(
    boundaries: Boundaries, genome: Genome, judge: Judge, threads: int = 1
) -> Verdicts:
    """Sites that several features share are scored once."""
    count, placed = len(boundaries.junction), boundaries.placed
    unplaced = np.where(boundaries.wrapped, ORIGIN, NO_CONTIG)
    verdicts = Verdicts(
        rulings=[*_OWN_RULINGS, *judge.rulings["donor"], *judge.rulings["acceptor"]],
        ruling=np.where(placed, NO_STRAND, unplaced).astype(np.int16),
        score=np.full(count, np.nan),
        motif=np.full(count, NN, np.int8),
        minor=np.zeros(count, bool),
        evidence=np.full(count, np.nan, np.float32),
        own=np.full(count, np.nan, np.float32),
        rivals=np.full(count, -np.inf, np.float32),
        alternative=np.full(count, np.nan),
        alternative_ruling=np.full(count, UNSCORABLE, np.int16),
        alternative_score=np.full(count, np.nan),
        alternative_weight=np.full(count, np.nan, np.float32),
    )
    judge_again(verdicts, placed, boundaries, genome, judge, threads)
    return verdicts


def judge_again(
    verdicts: Verdicts,
    chosen: NDArray[np.bool_],
    boundaries: Boundaries,
    genome: Genome,
    judge: Judge,
    threads: int = 1,
) -> None:
    """Replace the verdicts on the chosen boundaries by those of a judge with the same rulings."""
    acceptor = boundaries.acceptor

    def judge_pack(pack: tuple[Bases, NDArray[np.intp], Junctions]) -> None:
        bases, rows, junctions = pack
        strands = boundaries.strand[rows]
        verdicts.motif[rows] = read_motifs(bases, junctions, boundaries.opens[rows], strands < 0)
        for strand in {1, -1}.intersection(np.unique(strands).tolist()):
            sense = bases if strand > 0 else reverse_complement(bases)
            at = junctions if strand > 0 else len(bases) - junctions
            for kind in (False, True):
                some = np.flatnonzero((strands == strand) & (acceptor[rows] == kind))[::strand]
                if len(some):
                    judge_sites(sense, at[some], rows[some], kind)

    def judge_sites(bases: Bases, at: Junctions, rows: NDArray[np.intp], kind: bool) -> None:
        site = SITES[kind]
        sites, is_candidate = neighbours(bases, at, site, judge.weighs_motif)
        scores, ruling = judge.judge(site, bases, sites)
        evidence = judge.evidence(site, bases, sites, scores)
        first = len(_OWN_RULINGS) + kind * len(judge.rulings["donor"])
        ruling = np.where(np.isnan(scores), UNSCORABLE, first + ruling)
        own = np.searchsorted(sites, at)
        verdicts.score[rows], verdicts.ruling[rows] = scores[own], ruling[own]
        verdicts.evidence[rows] = evidence[own]
        verdicts.minor[rows] = odds.is_minor(site, bases, at)

        competing = np.where(is_candidate, evidence, np.nan)
        verdicts.rivals[rows] = weigh_rivals(sites, competing)[own]
        best = best_rivals(sites, competing, own, judge.decay)
        rows, at, best = rows[best >= 0], at[best >= 0], best[best >= 0]
        step = (sites[best] - at) * boundaries.strand[rows]
        verdicts.alternative[rows] = boundaries.junction[rows] + step
        verdicts.alternative_score[rows] = scores[best]
        verdicts.alternative_ruling[rows] = ruling[best]
        verdicts.alternative_weight[rows] = evidence[best] - abs(step) / DECAY

    packs = gather(boundaries, chosen, genome, margin=NEARBY + judge.reach)
    for _ in ordered_map(judge_pack, packs, threads):
        pass
    _rule_on_motifs(boundaries, verdicts, judge)


def _rule_on_motifs(boundaries: Boundaries, verdicts: Verdicts, judge: Judge) -> None:
    """Overrule the model where a site is not of the kind that it was trained on."""
    acceptor, of_intron, motif = boundaries.acceptor, boundaries.of_intron, verdicts.motif
    scored, canonical = ~np.isnan(verdicts.evidence), is_canonical(motif, acceptor)
    at_ac = motif == np.where(acceptor, AC, AT)
    # An intron shows both of its ends, and is AT-AC only if both are.
    at_ac &= ~of_intron | partner(at_ac)
    minor = (verdicts.minor | (of_intron & partner(verdicts.minor))) & (canonical | at_ac)
    verdicts.minor[:] = minor
    evidence = np.where(at_ac, np.maximum(verdicts.evidence, _AT_AC_EVIDENCE), verdicts.evidence)
    verdicts.own[:] = odds.claimed(evidence, canonical | at_ac, motif == GC, minor)

    odd = scored & ~canonical
    verdicts.ruling[odd] = np.where(at_ac[odd], AT_AC, MOTIF)
    if not judge.weighs_motif:
        verdicts.score[odd] = 0.0
    verdicts.score[odd & at_ac] = np.nan
    if isinstance(judge, OddsJudge):
        verdicts.ruling[minor & (odds.logit(odds.PRIOR) + verdicts.doubt <= 0)] = MINOR
