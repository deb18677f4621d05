"""Join the evidence on boundaries into a probability and a verdict for introns and transcripts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.exons import odds, verdicts
from splicewise.exons.boundaries import MOTIFS
from splicewise.exons.check.claims import Claims
from splicewise.exons.check.support import (
    KNOWN,
    LONGEST,
    READ_WEIGHTS,
    SHORTEST,
    Known,
    length_evidence,
    read_terms,
)
from splicewise.exons.judges import FALSE, REAL, UNDECIDED, Ruling
from splicewise.exons.rivals import NEARBY

RULINGS = [
    Ruling("known", REAL, "the annotation has it"),
    Ruling("sites", REAL, "its splice sites look real"),
    Ruling("reads", REAL, "its reads outweigh the doubt about its sites"),
    Ruling("tolerated", REAL, "one site is doubtful, but not enough to reject the whole"),
    Ruling("length", FALSE, "an intron is too long or too short"),
    Ruling("motif", FALSE, "an intron is not GT-AG, GC-AG or AT-AC"),
    Ruling("outscored", FALSE, f"a much better site lies within {NEARBY} nt of a boundary"),
    Ruling("weak", FALSE, "the sequence is too unlike a splice site"),
    Ruling("support", FALSE, "its reads are few or short, or another junction has many more"),
    Ruling("unspliced", UNDECIDED, "it has no intron"),
    Ruling("gap", UNDECIDED, f"a gap of under {SHORTEST} nt mends a frame, and is no intron"),
    Ruling("unscorable", UNDECIDED, "the windows hold N or run off the contig"),
    Ruling("no-contig", UNDECIDED, "the genome lacks this contig"),
    Ruling("no-strand", UNDECIDED, "no strand is given and the motifs favour neither"),
    Ruling("origin", UNDECIDED, "it lies across the origin of a circular contig"),
]
RULE = {ruling.rule: number for number, ruling in enumerate(RULINGS)}
_CERTAIN = 20.0  # log odds that no model's evidence overturns
_KNOWN_SITE = 8.0
_SPURIOUS = np.log(0.5)  # a wrong feature has no real site at all


class Evidence(NamedTuple):
    """All that is known of each boundary, in natural log odds."""

    own: NDArray  # for its site; NaN where it has no say
    doubt: NDArray
    reads: NDArray  # for its intron, as is the next
    length: NDArray
    known: NDArray[np.bool_]
    gap: NDArray[np.bool_]


@dataclass(frozen=True)
class Decisions:
    """A row for each feature, or for each span."""

    probability: NDArray[np.float64]  # that every boundary is right; NaN if none can be scored
    ruling: NDArray[np.int64]  # an index into `RULINGS`
    weakest: NDArray[np.int64]  # the boundary most in doubt, or -1

    @property
    def verdict(self) -> NDArray[np.int8]:
        return np.array([each.verdict for each in RULINGS], np.int8)[self.ruling]


def gather_evidence(claims: Claims, judged: verdicts.Verdicts, known: Known | None) -> Evidence:
    spans, is_intron = claims.spans, claims.is_intron
    size, counted = spans.end - spans.start, claims.kind == "junction"
    reads = read_terms(spans, claims.support) @ READ_WEIGHTS if counted else np.zeros(len(spans))
    length = np.where(is_intron, length_evidence(size), 0)
    gap = (is_intron & (size < SHORTEST) & (not counted)).repeat(2)
    # STAR's second pass marks all that its first found, so a reference goes before the mark.
    listed = known.classes == KNOWN if known else claims.support.annotated & (size <= LONGEST)

    own = judged.own.copy()
    # An intron that has its motifs on neither strand lacks them on its own.
    lacking = (judged.ruling == verdicts.NO_STRAND) & is_intron.repeat(2)
    own[lacking & np.array(["N" not in each for each in MOTIFS])[judged.motif]] = odds.WEIGHTS.floor
    doubt = odds.doubt(own, judged.rivals)
    if known:
        own = np.where(known.sites, np.fmax(own, _KNOWN_SITE), own)
        doubt = np.where(known.sites, np.fmin(doubt, -_KNOWN_SITE), doubt)
    # Length and the annotation speak even where the sequence cannot.
    silent = np.isnan(own) & (listed | (length < -_CERTAIN)).repeat(2) & claims.boundaries.placed
    own[silent] = doubt[silent] = 0
    own[gap] = doubt[gap] = np.nan
    by_reads, by_length = (each.astype(np.float32).repeat(2) for each in (reads, length))
    return Evidence(own, doubt, by_reads, by_length, listed.repeat(2), gap)


def log_odds_wrong(
    own: NDArray, doubt: NDArray, outside: NDArray, group: NDArray, count: int, prior: float
) -> NDArray[np.float64]:
    """For each of `count` groups of boundaries, given what speaks for their spans from `outside`.

    A group is wrong if any one boundary is, or if all are. The prior is shared out among the
    boundaries, so that more of them do not make a real transcript look worse.
    """
    scored = ~np.isnan(own)
    group, outside = group[scored], outside[scored].astype(float)
    sizes = np.bincount(group, minlength=count)
    with np.errstate(divide="ignore", invalid="ignore"):
        one = np.log(np.bincount(group, np.exp(doubt[scored] - outside), count) / sizes)
        every = _SPURIOUS - np.bincount(group, own[scored] + outside / 2, count)
        return odds.logit(prior) + np.logaddexp(one, every)


def decide(
    evidence: Evidence,
    judged: verdicts.Verdicts,
    group: NDArray[np.int64],
    count: int,
    prior: float,
    by_odds: bool,
) -> Decisions:
    """Judge `count` groups of boundaries: `by_odds`, or else as false if one boundary is."""
    own, doubt, reads, length, known, gap = evidence
    outside = np.where(known, _CERTAIN + np.nan_to_num(doubt).clip(0), reads + length)
    wrong = log_odds_wrong(own, doubt, outside, group, count, prior)

    def having(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(group[flags], minlength=count) > 0

    blame = np.nan_to_num(doubt - outside, nan=-np.inf)
    if not by_odds:
        rejected = ((judged.verdict == FALSE) | (length < -_CERTAIN)) & ~known & ~gap
        blame += 1000 * rejected
    false = wrong > 0 if by_odds else having(rejected)
    weakest = _largest_of_each(blame, group, count)

    def at_weakest(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.append(flags, False)[weakest]

    alone = odds.logit(odds.PRIOR) + doubt > 0  # the sequence by itself speaks against it
    slipped = odds.WEIGHTS.slip + judged.rivals > odds.WEIGHTS.stray
    no_strand = judged.ruling == verdicts.NO_STRAND
    unscored = np.isnan(wrong)
    cases = {
        "unspliced": weakest < 0,
        "length": false & at_weakest((length < 0) & (length < reads) & (-length > doubt)),
        "motif": false & at_weakest((judged.ruling == verdicts.MOTIF) | no_strand),
        "support": false & at_weakest((reads < 0) & ~alone),
        "outscored": false & at_weakest(slipped),
        "weak": false,
        "origin": having(judged.ruling == verdicts.ORIGIN),
        "no-contig": having(judged.ruling == verdicts.NO_CONTIG),
        "gap": unscored & at_weakest(gap),
        "no-strand": unscored & at_weakest(no_strand),
        "unscorable": unscored,
        "known": ~having(~known & ~gap),
        "reads": at_weakest(alone & (reads > 0)),
        "tolerated": at_weakest(alone & ~known),
    }
    ruling = np.select(list(cases.values()), [RULE[rule] for rule in cases], RULE["sites"])
    return Decisions(odds.probability_of(-wrong), ruling, weakest)


def _largest_of_each(values: NDArray, group: NDArray, count: int) -> NDArray[np.int64]:
    """The index of each group's first largest value, or -1 if the group is empty."""
    largest, found = np.full(count, -np.inf), np.full(count, -1)
    np.maximum.at(largest, group, values.astype(float))
    rows = np.flatnonzero(values == largest[group])
    rows = rows[np.diff(group[rows], prepend=-1) > 0]
    found[group[rows]] = rows
    return found
