"""The other candidates within 50 nt of a site."""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel, tight
from splicewise.formats.dna import Bases, C
from splicewise.genome.motifs import Junctions, Site, find_candidates

NEARBY = 50
DECAY = 20.0  # bases over which a slip of a boundary becomes e times rarer


def neighbours(
    bases: Bases, junctions: Junctions, site: Site, with_gc: bool = True
) -> tuple[Junctions, NDArray[np.bool_]]:
    """The given sorted junctions and every candidate near one, each once; and which are candidates.

    Records must lie further apart than `NEARBY`, as they do in a pack.
    """
    found = find_candidates(bases, site)
    if site == "donor" and not with_gc:
        found = found.compress(bases.take(found + 1) != C)
    return _merge_near(found, junctions)


@kernel
def _merge_near(found: Junctions, given: Junctions) -> tuple[Junctions, NDArray[np.bool_]]:
    sites = np.empty(found.size + given.size, np.int64)
    is_candidate = np.zeros(sites.size, np.bool_)
    count = at = 0
    for row in range(given.size):
        junction = given[row]
        following = given[row + 1] if row + 1 < given.size else junction + NEARBY + 1
        if following == junction:
            continue
        while at < found.size and found[at] < junction:
            sites[count], is_candidate[count] = found[at], True
            count += found[at] >= junction - NEARBY
            at += 1
        sites[count], is_candidate[count] = junction, at < found.size and found[at] == junction
        at += is_candidate[count]
        count += 1
        while at < found.size and found[at] < min(junction + NEARBY + 1, following):
            sites[count], is_candidate[count] = found[at], True
            count, at = count + 1, at + 1
    return sites[:count], is_candidate[:count]


@kernel
def best_rivals(
    sites: Junctions, scores: NDArray, own: NDArray[np.int64], decay: float
) -> NDArray[np.int64]:
    """The index of the best other site within `NEARBY`, or -1. NaN scores do not compete.

    A rival's log weight is its score less its distance over `decay`.
    """
    best = np.full(own.size, -1, np.int64)
    for row in range(own.size):
        top = -np.inf
        for step in (-1, 1):
            index = own[row] + step
            while 0 <= index < sites.size:
                distance = abs(sites[index] - sites[own[row]])
                if distance > NEARBY:
                    break
                weight = scores[index] - distance / decay
                if weight > top:
                    best[row], top = index, weight
                index += step
    return best


def weigh_rivals(sites: Junctions, evidence: NDArray) -> NDArray[np.float64]:
    """For each site, the log of the weights of all its rivals together."""
    weights, total = np.fmax(np.exp(evidence), 0), np.full(len(sites), 1e-30)
    _add_weights(sites, weights, np.exp(-np.arange(NEARBY + 1) / DECAY), total)
    return np.log(total)


@tight
def _add_weights(sites: Junctions, weights: NDArray, fade: NDArray, total: NDArray) -> None:
    for first in range(sites.size):
        for second in range(first + 1, sites.size):
            distance = sites[second] - sites[first]
            if distance > NEARBY:
                break
            total[first] += weights[second] * fade[distance]
            total[second] += weights[first] * fade[distance]
