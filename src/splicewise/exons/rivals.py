"""The other candidates within 50 nt of a site."""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.dna import A, Bases, C, G, T
from splicewise.genome.motifs import Junctions

NEARBY = 50


@kernel
def neighbours(
    bases: Bases, junctions: Junctions, acceptor: bool, with_gc: bool
) -> tuple[Junctions, NDArray[np.bool_]]:
    """The given sorted junctions and every candidate near one, each once; and which are candidates.

    Records must lie further apart than `NEARBY`, as they do in a pack.
    """
    size = min(bases.size, junctions.size * (2 * NEARBY + 1)) + 1
    found, is_candidate = np.empty(size, np.int64), np.empty(size, np.bool_)
    back, first = (2, A) if acceptor else (0, G)
    second = G if acceptor else T
    other = C if with_gc and not acceptor else second
    given = np.zeros(bases.size + 1, np.bool_)
    for junction in junctions:
        given[junction] = True
    count, done = 0, back
    for junction in junctions:
        end = min(junction + NEARBY + 1, bases.size - 1 + back)
        for at in range(max(done, junction - NEARBY), end):
            one, two = bases[np.uint64(at - back)], bases[np.uint64(at - back + 1)]
            has_motif = (one == first) & ((two == second) | (two == other))
            found[np.uint64(count)], is_candidate[np.uint64(count)] = at, has_motif
            count += has_motif | given[np.uint64(at)]
        done = end
    return found[:count], is_candidate[:count]


@kernel
def best_other(sites: Junctions, scores: NDArray, own: NDArray[np.int64]) -> NDArray[np.int64]:
    """The index of the top-scoring other site within `NEARBY`, the nearer of equals; or -1."""
    best = np.full(own.size, -1, np.int64)
    for row in range(own.size):
        top, nearest = -np.inf, 0
        for step in (-1, 1):
            index = own[row] + step
            while 0 <= index < sites.size:
                distance = abs(sites[index] - sites[own[row]])
                if distance > NEARBY:
                    break
                if scores[index] > top or (scores[index] == top and distance < nearest):
                    best[row], top, nearest = index, scores[index], distance
                index += step
    return best
