"""What a site is. A junction counts the bases before the cut; a window lies around it."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.compiled import kernel, tight
from splicewise.formats.dna import BREAK, A, Bases, C, G, N, T

Site = Literal["donor", "acceptor"]
SITES: tuple[Site, Site] = ("donor", "acceptor")
OTHER: dict[Site, Site] = {"donor": "acceptor", "acceptor": "donor"}
EXON_SIDE: dict[Site, int] = {"donor": -1, "acceptor": 1}
Junctions = NDArray[np.int64]
Scores = NDArray[np.floating]


class Window(NamedTuple):
    """Bases before and after the junction, on the site's own strand."""

    before: int
    after: int

    @property
    def length(self) -> int:
        return self.before + self.after


CORE: dict[Site, Window] = {"donor": Window(3, 6), "acceptor": Window(20, 3)}


def as_junctions(junctions: ArrayLike) -> Junctions:
    """The one array type that kernels are compiled for."""
    return np.require(junctions, np.int64, ["C", "W"])


def as_bases(bases: Bases) -> Bases:
    """The one array type that kernels are compiled for."""
    return np.require(bases, np.uint8, ["C", "W"])


@kernel
def _cut(bases: Bases, junctions: Junctions, before: int, windows: Bases) -> None:
    for row in range(junctions.size):
        junction = junctions[row]
        if not 0 <= junction <= bases.size:
            continue
        for step in range(min(before, junction)):
            if bases[junction - 1 - step] == BREAK:
                break
            windows[row, before - 1 - step] = bases[junction - 1 - step]
        for step in range(min(windows.shape[1] - before, bases.size - junction)):
            if bases[junction + step] == BREAK:
                break
            windows[row, before + step] = bases[junction + step]


def cut_windows(bases: Bases, junctions: ArrayLike, window: Window) -> Bases:
    """A row of bases for each junction, with N past the ends of its record."""
    junctions = as_junctions(junctions)
    windows = np.full((len(junctions), window.length), N, np.uint8)
    _cut(as_bases(bases), junctions, window.before, windows)
    return windows


def find_candidates(bases: Bases, site: Site) -> Junctions:
    """Junctions before each GT and GC (donors) or after each AG (acceptors), in order.

    >>> from splicewise.formats.dna import encode
    >>> find_candidates(encode("AGTAGC"), "donor"), find_candidates(encode("AGTAGC"), "acceptor")
    (array([1, 4]), array([2, 5]))
    """
    motif, shift = ((G, T, C), 0) if site == "donor" else ((A, G, G), 2)
    found = np.empty(max(len(bases) - 1, 0), np.uint8)
    first, second, other = np.array(motif, np.uint8)
    junctions = np.empty(_mark_pairs(as_bases(bases), first, second, other, found) + 1, np.int64)
    _list_marked(found, shift, junctions)
    return junctions[:-1]


# Neither loop branches: hits are too frequent and too irregular to predict.
@tight
def _mark_pairs(bases: Bases, first: int, second: int, other: int, found: NDArray[np.uint8]) -> int:
    total = 0
    for at in range(found.size):
        following = bases[np.uint64(at + 1)]
        found[at] = (bases[at] == first) & ((following == second) | (following == other))
        total += found[at]
    return total


@tight
def _list_marked(found: NDArray[np.uint8], shift: int, junctions: Junctions) -> None:
    """`junctions` needs room for one more than were found."""
    filled = np.uint64(0)
    for at in range(found.size):
        junctions[filled] = at + shift
        filled += np.uint64(found[at])
