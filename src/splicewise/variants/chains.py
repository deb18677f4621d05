"""The likeliest chains of exons with the edit, other than the annotated one.

Each site has a weight in log odds, and a chain's score is the sum over its sites, less a cost for
the intron that it takes in and the exon that it leaves out. So skipping, shifts, new exons and
retention compete on one scale.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.variants.changes import Changes
from splicewise.variants.evidence import (
    DESTROYED,
    SHORTEST_EXON,
    SHORTEST_INTRON,
    extent,
    follow,
    new_site,
)
from splicewise.variants.haplotypes import ALTERNATIVE, REFERENCE
from splicewise.variants.layout import Layout, count_before, is_deleted, is_duplicated, moved

ANNOTATED = 2.8  # the weight of an annotated site that the edit leaves alone
UNUSED = -0.5  # the most that any other site can weigh without the edit
FAINTEST = -11.0
RETENTION = 1.0  # the cost of keeping an intron, before its length counts
MOST_SITES = 400  # new ones in one chain's graph, which bounds the work for a huge insertion
_NEVER = -1e9
# The rows of a graph
_OFFSET, _KIND, _WEIGHT, _RISE, _EXONIC, _RANK = range(6)


class Chain(NamedTuple):
    cuts: list[int]  # of the whole transcript, as offsets on the edited haplotype
    rank: float  # how well it explains the edit, in log odds


def predict(
    changes: Changes, layout: Layout, row: int, weakening: float
) -> tuple[list[int], list[Chain]]:
    """The annotated cuts on the edited haplotype, and up to two other chains, the best first.

    `weakening` is how far the edit lowers the exon that it lies in, apart from its sites' scores.
    """
    listed = changes.first[2 * layout.pair[row] + 2] - changes.first[2 * layout.pair[row] + 1]
    size = 2 * len(layout.of(row)) + min(listed, MOST_SITES)
    graph, normal = np.empty((size, 6)), np.empty(len(layout.of(row)), np.int64)
    count, kept, rearranged = _graph(changes, layout, row, weakening, graph, normal)
    graph, cuts = graph[:count], normal[:kept].tolist()
    if count < 2:
        return cuts, [Chain(cuts, 0)] * rearranged
    graph = graph[np.lexsort((graph[:, _KIND], graph[:, _OFFSET]))]
    used, ranks = np.zeros((2, count), bool), np.full(2, _NEVER)
    _best_chains(
        graph, rearranged, np.empty((2, count)), np.empty((3, count), np.int64), used, ranks
    )
    head, tail = (cuts[: int(graph[0, _RANK])], cuts[int(graph[-1, _RANK]) + 1 :])
    return cuts, [
        Chain(head + graph[nodes, _OFFSET].astype(np.int64).tolist() + tail, rank)
        for nodes, rank in zip(used, ranks.tolist(), strict=True)
        if rank > _NEVER / 2
    ]


@tight
def _put(
    graph: NDArray, at: int, offset: int, kind: int, weight: float, rise: float, rank: int
) -> int:
    node = graph[at]
    node[_OFFSET], node[_KIND], node[_RANK] = offset, kind, rank
    node[_WEIGHT], node[_RISE] = weight, rise
    return at + 1


@tight
def _graph(
    changes: Changes, layout: Layout, row: int, weakening: float, graph: NDArray, normal: NDArray
) -> tuple[int, int, bool]:
    """Fill in the nodes, and the annotated cuts that remain, in which a node has its rank."""
    pair, start, removed, added, low, high = extent(changes, layout, row)
    cuts = layout.cuts[layout.first[row] : layout.first[row + 1]]
    slack, exons = changes.haplotypes.slack[pair], len(cuts) // 2
    first_exon, last_exon = (
        count_before(cuts, low) // 2 - 1,
        (count_before(cuts, high + 1) + 1) // 2,
    )
    lengths = changes.haplotypes.length[:, pair]
    count = kept = 0
    deleted = False
    for exon in range(exons):
        if is_deleted(cuts, exon, start, removed, added):
            deleted = True
            continue
        copied = is_duplicated(cuts, exon, start, removed, added, slack)
        inside = cuts[2 * exon] < start + removed and start < cuts[2 * exon + 1]
        for index in range(2 * exon, 2 * exon + 2):
            cut, kind, rise = cuts[index], 1 - index % 2, 0.0
            new, there = moved(cut, kind == 0, start, removed, added)
            if 0 < index < len(cuts) - 1 and low <= cut <= high:
                ref, alt = follow(changes, changes.blended, pair, kind, cut, new, there)
                rise = 0.0 if np.isnan(alt - ref) else alt - ref
                destroyed = rise <= -DESTROYED
                # The other copy of a site is as good as annotated, if the first is no use.
                twin = cut if new != cut else cut + added - removed
                twinned = added != removed and 0 <= cut <= lengths[REFERENCE]
                if (copied or destroyed) and twinned and 0 <= twin <= lengths[ALTERNATIVE]:
                    ref, alt = follow(changes, changes.blended, pair, kind, cut, twin, True)
                    if alt - ref > -DESTROYED:
                        weight = ANNOTATED + (0 if copied else min(alt - ref, 0))
                        count = _put(graph, count, twin, kind, weight, DESTROYED, -2 - index)
                rise = 0.0 if copied else rise - weakening * (inside and not destroyed)
            if first_exon <= exon <= last_exon:
                weight = ANNOTATED + min(rise, 0) if rise > -DESTROYED else _NEVER / 1000
                count = _put(graph, count, new, kind, weight, rise, kept)
            normal[kept], kept = new, kept + 1
    if not kept:
        return 0, 0, deleted
    ends = normal[kept - 1], normal[0]
    for node in graph[:count]:
        if node[_RANK] >= 0:
            ends = min(ends[0], int(node[_OFFSET])), max(ends[1], int(node[_OFFSET]))
    for key in changes.listed[changes.first[2 * pair + 1] : changes.first[2 * pair + 2]]:
        offset, ref, alt, _ = new_site(changes, pair, cuts, key, start, removed, added)
        faintest = FAINTEST if added < 10_000 else -3
        if (
            alt > faintest
            and not np.isnan(ref)
            and ends[0] < offset < ends[1]
            and count < len(graph)
        ):
            weight = alt - max(ref - UNUSED, 0)
            count = _put(graph, count, offset, key & 1, weight, min(alt - ref, DESTROYED), -1)
    for node in graph[:count]:
        exonic = 0
        for index in range(0, kept, 2):
            exonic += min(
                max(int(node[_OFFSET]) - normal[index], 0), normal[index + 1] - normal[index]
            )
        node[_EXONIC] = exonic
    return count, kept, deleted


@tight
def _link(graph: NDArray, first: int, second: int) -> float:
    """What it adds to a chain to go straight from one node to a later one."""
    one, other = graph[first], graph[second]
    if one[_KIND] == other[_KIND]:
        return _NEVER
    if one[_RANK] >= 0 and other[_RANK] == one[_RANK] + 1:
        return 0.0
    if one[_RANK] < -1 and other[_RANK] == one[_RANK] - 1:  # the same in a second copy
        return 0.0
    length = other[_OFFSET] - one[_OFFSET]
    if one[_KIND] == 0:
        left_out = other[_EXONIC] - one[_EXONIC]
        return -np.log1p(left_out / 150) if length >= SHORTEST_INTRON else _NEVER
    intron = length - (other[_EXONIC] - one[_EXONIC])
    if length < (SHORTEST_EXON if intron == length else 3) or intron > 1e9:
        return _NEVER
    cost = np.log1p(intron / 150) + min(max(intron - 400, 0) / 100, 4)
    return -cost - RETENTION * (one[_RANK] >= 0 and other[_RANK] >= 0)


@tight
def _best_chains(
    graph: NDArray, rearranged: bool, best: NDArray, work: NDArray, used: NDArray, ranks: NDArray
) -> None:
    """Mark the nodes of the two best chains: each is the best of all that take some one link."""
    count = len(graph)
    (ahead, behind), (previous, following, chain) = (best[0], best[1]), (work[0], work[1], work[2])
    # The ends are in every chain, whatever the edit did to them.
    graph[0, _WEIGHT] = graph[-1, _WEIGHT] = graph[0, _RISE] = graph[-1, _RISE] = 0
    ahead[:], behind[:] = _NEVER, _NEVER
    ahead[0] = behind[-1] = 0
    for step in range(1, count):
        for other in range(step):
            score = ahead[other] + _link(graph, other, step) + graph[step, _WEIGHT]
            if score > ahead[step]:
                ahead[step], previous[step] = score, other
            node, later = count - 1 - step, count - 1 - other
            score = behind[later] + _link(graph, node, later) + graph[node, _WEIGHT]
            if score > behind[node]:
                behind[node], following[node] = score, later
    for first in range(count):
        for second in range(first + 1, count):
            score = ahead[first] + _link(graph, first, second) + behind[second]
            if score < max(ranks[1], _NEVER / 2000):
                continue
            chain[:] = 0
            for node, end, steps in ((first, 0, previous), (second, count - 1, following)):
                chain[node] = 1
                while node != end:
                    node = steps[node]
                    chain[node] = 1
            # Only a chain that the edit favours explains it, however likely it was before.
            lift, differs, seen = 0.0, rearranged, 0
            for node in range(count):
                turn = chain[node] - (graph[node, _RANK] >= 0)
                lift, differs = lift + turn * graph[node, _RISE], differs or turn != 0
                for place in range(2):
                    seen |= (used[place, node] != chain[node]) << place
            rank = score + (0 if rearranged else np.log(max(-np.expm1(-max(lift, 0)), 1e-3)))
            if differs and seen == 3 and rank > ranks[1]:
                place = 0 if rank > ranks[0] else 1
                ranks[1], ranks[place] = ranks[0], rank
                for node in range(count):
                    used[1, node] = used[0, node]
                    used[place, node] = chain[node]
