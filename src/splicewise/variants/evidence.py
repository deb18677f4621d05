"""What the changed sites mean for one transcript: harm to an exon, and the best new site."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, kernel
from splicewise.formats.dna import Bases, C, G, N, T
from splicewise.variants.changes import Changes, counterpart, probability
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.layout import Layout, count_before, is_deleted, is_duplicated, moved

DESTROYED = 14.0  # the least fall in log odds of a site whose motif is gone
SHORTEST_EXON, LONGEST_NEW_EXON = 20, 400
_WORD = 6


class Evidence(NamedTuple):
    """A value for each row of `Layout`. Scores are log odds."""

    exon: NDArray  # the one that the edit bears on most, from 0 at the 5' end; -1 for none
    acceptor_ref: NDArray  # its sites, or +inf where it has none within reach
    acceptor_alt: NDArray
    donor_ref: NDArray
    donor_alt: NDArray
    enhancers: NDArray  # the change in what its hexamers add to its inclusion
    rearranged: NDArray  # 1 if a whole exon is deleted or duplicated
    gain: NDArray  # the largest rise in the probability of a site that the transcript lacks
    gain_odds: NDArray  # that site's score with the edit
    gain_rise: NDArray  # how much its score rose
    gain_lead: NDArray  # over the annotated site that it would replace, or -inf if none is near
    gain_partner: NDArray  # the best site to make a new exon with, or -inf
    second_ref: NDArray  # the mean score of the exon's sites, by the model's second opinion
    second_fall: NDArray  # and how far their sum falls

    @staticmethod
    def of_nothing() -> list[float]:
        return [-1, *[np.inf] * 4, 0, 0, 0, -np.inf, 0, -np.inf, -np.inf, 0, 0]


def weigh(changes: Changes, layout: Layout, enhancers: NDArray | None) -> Evidence:
    found = np.repeat(np.array(Evidence.of_nothing())[:, None], len(layout.pair), axis=1)
    table = np.zeros(0, np.float32) if enhancers is None else enhancers.astype(np.float32)
    _weigh(changes, layout, table, found)
    return Evidence(*found)


@inline
def extent(changes: Changes, layout: Layout, row: int) -> tuple[int, int, int, int, int, int]:
    """A row's pair, its edit (start, bases removed, bases added), and the offsets in view."""
    pair, haplotypes = layout.pair[row], changes.haplotypes
    own, other = haplotypes.length[REFERENCE, pair], haplotypes.length[ALTERNATIVE, pair]
    low = -min(changes.distance, haplotypes.before[pair])
    high = own + min(changes.distance, haplotypes.after[pair])
    slack = haplotypes.slack[pair]
    return pair, layout.place[row], own - slack, other - slack, low, high


@inline
def _motif_broken(bases: Bases, kind: int, old: int, new: int) -> bool:
    """Whatever its motif, a site needs it. Only GT and GC can stand in for each other."""
    old, new = old - 2 * kind, new - 2 * kind
    if bases[old] >= N or bases[old + 1] >= N:
        return False
    usual = kind == 0 and bases[old] == G and (bases[old + 1] == T or bases[old + 1] == C)
    if usual and bases[new] == G and (bases[new + 1] == T or bases[new + 1] == C):
        return False
    return bases[old] != bases[new] or bases[old + 1] != bases[new + 1]


@inline
def follow(
    changes: Changes, odds: NDArray, pair: int, kind: int, old: int, new: int, kept: bool
) -> tuple[float, float]:
    """The log odds of an annotated site at offset `old`, and with the edit at offset `new`."""
    at = changes.haplotypes.at
    old, new = at[REFERENCE, pair] + old, at[ALTERNATIVE, pair] + new
    ref, alt = float(odds[kind, old]), float(odds[kind, new])
    if not kept or _motif_broken(changes.haplotypes.bases, kind, old, new):
        ref = 0.0 if np.isnan(ref) else ref
        return ref, alt if kept and alt < ref - DESTROYED else ref - DESTROYED
    return ref, alt


@inline
def _words(bases: Bases, start: int, end: int, table: NDArray) -> float:
    total, word, known = 0.0, 0, 0
    for at in range(start, end):
        word, known = (word << 2 | bases[at] & 3) & 4095, known + 1 if bases[at] < N else 0
        if known >= _WORD:
            total += table[word]
    return total


@kernel
def _weigh(changes: Changes, layout: Layout, enhancers: NDArray, found: NDArray) -> None:
    for row in range(len(layout.pair)):
        cuts, values = layout.cuts[layout.first[row] : layout.first[row + 1]], found[:, row]
        _weigh_exons(changes, layout, row, cuts, enhancers, values)
        _weigh_new_sites(changes, layout, row, cuts, values)


@kernel
def _weigh_exons(
    changes: Changes, layout: Layout, row: int, cuts: NDArray, enhancers: NDArray, values: NDArray
) -> None:
    pair, start, removed, added, low, high = extent(changes, layout, row)
    haplotypes, most = changes.haplotypes, -1.0
    for exon in range(count_before(cuts, low) // 2, (count_before(cuts, high + 1) + 1) // 2):
        first, last = cuts[2 * exon], cuts[2 * exon + 1]
        gone = is_deleted(cuts, exon, start, removed, added)
        if gone or is_duplicated(cuts, exon, start, removed, added, haplotypes.slack[pair]):
            values[6] = 1
        new_first, has_acceptor = moved(first, False, start, removed, added)
        new_last, has_donor = moved(last, True, start, removed, added)
        acceptor = donor = np.inf, np.inf
        bearing = 1 / (1 + max(first - start - removed, start - last, 0) / 20)
        if exon > 0 and first >= low:
            acceptor = follow(
                changes, changes.odds, pair, 1, first, new_first, has_acceptor and not gone
            )
            bearing += max(2 * (acceptor[0] - acceptor[1]), acceptor[1] - acceptor[0])
        if 2 * exon + 2 < len(cuts) and last <= high:
            donor = follow(changes, changes.odds, pair, 0, last, new_last, has_donor and not gone)
            bearing += max(2 * (donor[0] - donor[1]), donor[1] - donor[0])
        if np.isnan(acceptor[0] + acceptor[1] + donor[0] + donor[1]):
            bearing = DESTROYED  # only a sure loss elsewhere matters more than not knowing
        if bearing <= most:
            continue
        most, values[0], values[5] = bearing, exon, 0
        values[1], values[2], values[3], values[4] = acceptor[0], acceptor[1], donor[0], donor[1]
        total = fall = sites = 0.0
        for kind, old, new, kept in (
            (1, first, new_first, has_acceptor),
            (0, last, new_last, has_donor),
        ):
            if (acceptor[0] if kind else donor[0]) != np.inf:
                ref, alt = follow(changes, changes.second, pair, kind, old, new, kept and not gone)
                total, fall, sites = total + ref, fall + ref - alt, sites + 1
        values[12], values[13] = total / max(sites, 1), fall
        # First and last exons are never skipped, and long ones lean little on any one word.
        internal = exon > 0 and 2 * exon + 2 < len(cuts)
        if len(enhancers) and internal and first < start + removed and start < last and not gone:
            ref_at, alt_at = haplotypes.at[REFERENCE, pair], haplotypes.at[ALTERNATIVE, pair]
            before = max(start - _WORD, first, low)
            old = _words(
                haplotypes.bases,
                ref_at + before,
                ref_at + min(start + removed + _WORD, last, high),
                enhancers,
            )
            after = min(start + added + _WORD, new_last, high + added - removed)
            new = _words(
                haplotypes.bases, alt_at + max(before, new_first), alt_at + after, enhancers
            )
            values[5] = (new - old) * min(1, 120 / (last - first))


@inline
def is_annotated(cuts: NDArray, kind: int, offset: int) -> bool:
    index = count_before(cuts, offset)
    return 0 < index < len(cuts) - 1 and cuts[index] == offset and index % 2 != kind


@inline
def new_site(
    changes: Changes, pair: int, cuts: NDArray, key: int, start: int, removed: int, added: int
) -> tuple[int, float, float, bool]:
    """A listed site of the edited haplotype: its offset, its log odds without and with the edit,
    and whether it is a second copy of an annotated site. An annotated site itself has NaN.
    """
    kind, offset = key & 1, (key >> 1) - changes.haplotypes.at[ALTERNATIVE, pair]
    alt, twin = float(changes.odds[kind, key >> 1]), False
    for old in (offset, offset + removed - added):
        if is_annotated(cuts, kind, old):
            new, kept = moved(old, kind == 0, start, removed, added)
            if kept and new == offset:
                return offset, np.nan, np.nan, False
            twin |= 0 <= old <= changes.haplotypes.length[REFERENCE, pair]
    ref = -np.inf if twin else counterpart(changes, pair, ALTERNATIVE, kind, offset)[1]
    return offset, ref, alt, twin


@kernel
def _weigh_new_sites(
    changes: Changes, layout: Layout, row: int, cuts: NDArray, values: NDArray
) -> None:
    pair, start, removed, added, low, high = extent(changes, layout, row)
    keys = changes.listed[changes.first[2 * pair + 1] : changes.first[2 * pair + 2]]
    first = moved(cuts[0], False, start, removed, added)[0]
    last = moved(cuts[-1], True, start, removed, added)[0]
    best, at = -1, 0
    for key in keys:
        offset, ref, alt, _ = new_site(changes, pair, cuts, key, start, removed, added)
        gain = probability(alt) - probability(ref)
        if gain > values[7] and first < offset < last:
            best, at, values[7], values[8], values[9] = key, offset, gain, alt, min(alt - ref, 20)
    if best < 0:
        return
    kind = best & 1
    old = at if at <= start else max(at + removed - added, start)
    index = count_before(cuts, old)
    # The site that it would replace is the one of its kind that bounds the same exon or intron.
    rival = index - (index % 2 == kind)
    if 0 < rival < len(cuts) - 1 and low <= cuts[rival] <= high:
        new, kept = moved(cuts[rival], kind == 0, start, removed, added)
        values[10] = (
            values[8] - follow(changes, changes.odds, pair, kind, cuts[rival], new, kept)[1]
        )
    for key in keys:
        offset, _, alt, _ = new_site(changes, pair, cuts, key, start, removed, added)
        length = (at - offset) * (1 - 2 * kind)
        if key & 1 != kind and SHORTEST_EXON <= length <= LONGEST_NEW_EXON and alt > values[11]:
            values[11] = alt
