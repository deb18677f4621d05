"""What the changed sites mean for one transcript: harm to an exon, and the best new site."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.formats.dna import Bases, C, G, N, T
from splicewise.genome.fit import SHORTEST
from splicewise.variants.changes import Changes, counterpart, probability
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.layout import Layout, count_before, is_deleted, is_duplicated, moved

DESTROYED = 14.0  # the least fall in log odds of a site whose motif is gone
SHORTEST_EXON, LONGEST_NEW_EXON, SHORTEST_INTRON = 20, 400, 50
_WORD = 6


class Evidence(NamedTuple):
    """A value for each row of `Layout`. Scores are log odds."""

    exon: NDArray  # the one that the edit bears on most, from 0 at the 5' end; -1 for none
    acceptor_ref: NDArray  # the model's own scores of its sites; +inf for none within reach
    acceptor_alt: NDArray
    donor_ref: NDArray
    donor_alt: NDArray
    enhancers: NDArray  # the change in what its hexamers add to its inclusion
    rearranged: NDArray  # 1 if a whole exon is deleted or duplicated
    gain: NDArray  # the largest rise in the probability of a site that the transcript lacks
    new_exon: NDArray  # the largest rise in the probability of an exon inside an intron
    acceptor_fall: NDArray  # of the exon's sites by the blended opinion; 0 where it has none
    donor_fall: NDArray
    strength: NDArray  # their mean score without the edit
    weakest: NDArray  # and the lower one
    core: NDArray  # their mean score by the simple opinion

    @staticmethod
    def of_nothing() -> list[float]:
        return [-1, *[np.inf] * 4, *[0] * 9]


# Where kernels put each field
_EXON, _ACCEPTOR_REF, _ACCEPTOR_ALT, _DONOR_REF, _DONOR_ALT, _ENHANCERS, _REARRANGED = range(7)
_GAIN, _NEW_EXON, _ACCEPTOR_FALL, _DONOR_FALL, _STRENGTH, _WEAKEST, _CORE = range(7, 14)
# and what they note of a site that could bound a new exon
_OFFSET, _KIND, _INTRON, _REF, _ALT, _BEST_BEFORE = range(6)


def weigh(changes: Changes, layout: Layout, enhancers: NDArray | None) -> Evidence:
    found = np.repeat(np.array(Evidence.of_nothing())[:, None], len(layout.pair), axis=1)
    table = np.zeros(0, np.float32) if enhancers is None else enhancers.astype(np.float32)
    _weigh(changes, layout, table, found, np.empty((np.diff(changes.first).max(), 6)))
    return Evidence(*found)


@tight
def extent(changes: Changes, layout: Layout, row: int) -> tuple[int, int, int, int, int, int]:
    """A row's pair, its edit (start, bases removed, bases added), and the offsets in view."""
    pair, haplotypes = layout.pair[row], changes.haplotypes
    own, other = haplotypes.length[REFERENCE, pair], haplotypes.length[ALTERNATIVE, pair]
    low = -min(changes.distance, haplotypes.before[pair])
    high = own + min(changes.distance, haplotypes.after[pair])
    slack = haplotypes.slack[pair]
    return pair, layout.place[row], own - slack, other - slack, low, high


@tight
def _motif_broken(bases: Bases, kind: int, old: int, new: int) -> bool:
    """Whatever its motif, a site needs it. Only GT and GC can stand in for each other."""
    old, new = old - 2 * kind, new - 2 * kind
    if bases[old] >= N or bases[old + 1] >= N:
        return False
    usual = kind == 0 and bases[old] == G and (bases[old + 1] == T or bases[old + 1] == C)
    if usual and bases[new] == G and (bases[new + 1] == T or bases[new + 1] == C):
        return False
    return bases[old] != bases[new] or bases[old + 1] != bases[new + 1]


@tight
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


@tight
def _words(bases: Bases, start: int, end: int, table: NDArray) -> float:
    total, word, known = 0.0, 0, 0
    for at in range(start, end):
        word, known = (word << 2 | bases[at] & 3) & 4095, known + 1 if bases[at] < N else 0
        if known >= _WORD:
            total += table[word]
    return total


@tight
def _weigh(
    changes: Changes, layout: Layout, enhancers: NDArray, found: NDArray, work: NDArray
) -> None:
    for row in range(len(layout.pair)):
        cuts, values = layout.cuts[layout.first[row] : layout.first[row + 1]], found[:, row]
        _weigh_exons(changes, layout, row, cuts, enhancers, values)
        _weigh_new_sites(changes, layout, row, cuts, values, work)


@tight
def _weigh_exons(
    changes: Changes, layout: Layout, row: int, cuts: NDArray, enhancers: NDArray, values: NDArray
) -> None:
    pair, start, removed, added, low, high = extent(changes, layout, row)
    haplotypes, most = changes.haplotypes, -1.0
    for exon in range(count_before(cuts, low) // 2, (count_before(cuts, high + 1) + 1) // 2):
        first, last = cuts[2 * exon], cuts[2 * exon + 1]
        gone = is_deleted(cuts, exon, start, removed, added)
        if gone or is_duplicated(cuts, exon, start, removed, added, haplotypes.slack[pair]):
            values[_REARRANGED] = 1
        new_first, has_acceptor = moved(first, False, start, removed, added)
        new_last, has_donor = moved(last, True, start, removed, added)
        acceptor = donor = np.inf, np.inf
        bearing = 1 / (1 + max(first - start - removed, start - last, 0) / 20)
        if exon > 0 and first >= low and first - cuts[2 * exon - 1] >= SHORTEST:
            acceptor = follow(
                changes, changes.odds, pair, 1, first, new_first, has_acceptor and not gone
            )
            bearing += max(2 * (acceptor[0] - acceptor[1]), acceptor[1] - acceptor[0])
        if 2 * exon + 2 < len(cuts) and last <= high and cuts[2 * exon + 2] - last >= SHORTEST:
            donor = follow(changes, changes.odds, pair, 0, last, new_last, has_donor and not gone)
            bearing += max(2 * (donor[0] - donor[1]), donor[1] - donor[0])
        if np.isnan(acceptor[0] + acceptor[1] + donor[0] + donor[1]):
            bearing = DESTROYED  # only a sure loss elsewhere matters more than not knowing
        if bearing <= most:
            continue
        most, values[_EXON], values[_ENHANCERS] = bearing, exon, 0
        values[_ACCEPTOR_REF:_ENHANCERS] = np.inf
        values[_ACCEPTOR_FALL:] = 0
        sites = int(acceptor[0] != np.inf) + int(donor[0] != np.inf)
        values[_WEAKEST] = np.inf if sites else 0
        for kind, old, new, kept in (
            (1, first, new_first, has_acceptor and not gone),
            (0, last, new_last, has_donor and not gone),
        ):
            if (acceptor[0] if kind else donor[0]) != np.inf:
                at, field = haplotypes.at[:, pair], _DONOR_REF - 2 * kind
                values[field] = changes.odds[kind, at[REFERENCE] + old]
                values[field + 1] = changes.odds[kind, at[ALTERNATIVE] + new] if kept else -np.inf
                ref, alt = follow(changes, changes.blended, pair, kind, old, new, kept)
                values[_DONOR_FALL - kind], values[_WEAKEST] = ref - alt, min(values[_WEAKEST], ref)
                values[_STRENGTH] += ref / sites
                values[_CORE] += (
                    follow(changes, changes.simple, pair, kind, old, new, kept)[0] / sites
                )
        # First and last exons are never skipped, and long ones lean little on any one word.
        internal = exon > 0 and 2 * exon + 2 < len(cuts)
        if len(enhancers) and internal and first < start + removed and start < last and not gone:
            ref_at, alt_at = haplotypes.at[REFERENCE, pair], haplotypes.at[ALTERNATIVE, pair]
            before = max(start - _WORD, first, low)
            without = _words(
                haplotypes.bases,
                ref_at + before,
                ref_at + min(start + removed + _WORD, last, high),
                enhancers,
            )
            after = min(start + added + _WORD, new_last, high + added - removed)
            edited = _words(
                haplotypes.bases, alt_at + max(before, new_first), alt_at + after, enhancers
            )
            values[_ENHANCERS] = (edited - without) * min(1, 120 / (last - first))


@tight
def is_annotated(cuts: NDArray, kind: int, offset: int) -> bool:
    index = count_before(cuts, offset)
    return 0 < index < len(cuts) - 1 and cuts[index] == offset and index % 2 != kind


@tight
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


@tight
def _weigh_new_sites(
    changes: Changes, layout: Layout, row: int, cuts: NDArray, values: NDArray, work: NDArray
) -> None:
    """`work` gets a row for each new site that lies well inside an intron."""
    pair, start, removed, added, _, _ = extent(changes, layout, row)
    first = moved(cuts[0], False, start, removed, added)[0]
    last = moved(cuts[-1], True, start, removed, added)[0]
    count = 0
    for key in changes.listed[changes.first[2 * pair + 1] : changes.first[2 * pair + 2]]:
        offset, ref, alt, _ = new_site(changes, pair, cuts, key, start, removed, added)
        if not first < offset < last or np.isnan(ref + alt):
            continue
        kind, old = key & 1, offset if offset <= start else max(offset + removed - added, start)
        index = count_before(cuts, old)
        values[_GAIN] = max(values[_GAIN], probability(alt) - probability(ref))
        if index % 2 or index == 0 or index == len(cuts):
            continue
        inserted = start < offset < start + added
        if not inserted and min(old - cuts[index - 1], cuts[index] - old) < SHORTEST_INTRON:
            continue
        site = work[count]
        site[_OFFSET], site[_KIND], site[_INTRON] = offset, kind, index
        site[_REF], site[_ALT], site[_BEST_BEFORE] = ref, alt, -np.inf
        count += 1
    values[_NEW_EXON] = _new_exon(work[:count])


@tight
def _new_exon(sites: NDArray) -> float:
    """The largest rise in the probability of an exon between two of these sites.

    It is measured from the best exon that either site had before. Annotations lack many minor
    exons, and one more way to end such an exon makes no new one.
    """
    most = 0.0
    for edited in range(2):
        for last in range(len(sites)):
            donor = sites[last]
            for first in range(last - 1 if donor[_KIND] == 0 else -1, -1, -1):
                acceptor = sites[first]
                length = donor[_OFFSET] - acceptor[_OFFSET]
                if length > LONGEST_NEW_EXON:
                    break
                if acceptor[_KIND] == 0 or acceptor[_INTRON] != donor[_INTRON]:
                    continue
                if length < SHORTEST_EXON:
                    continue
                odds = (acceptor[_REF + edited] + donor[_REF + edited]) / 2
                if edited:
                    before = max(acceptor[_BEST_BEFORE], donor[_BEST_BEFORE])
                    most = max(most, probability(odds) - probability(before))
                else:
                    acceptor[_BEST_BEFORE] = max(acceptor[_BEST_BEFORE], odds)
                    donor[_BEST_BEFORE] = max(donor[_BEST_BEFORE], odds)
    return most
