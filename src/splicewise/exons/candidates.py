"""What a tree may split on, in the numbering of Thanaraj and Robinson (2000).

There is no position 0: a donor's GT is +1, +2 and an acceptor's AG is -2, -1.
"""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.formats.dna import Bases, C, T
from splicewise.genome.motifs import Site, Window

Candidate = tuple[int, ...]
"""One position, a pair of positions, or `CONTRAST`."""

CONTRAST: Candidate = ()
CONTRAST_REACH = 20  # -20..-3 against +1..+18
WINDOW = Window(20, 20)  # holds every candidate
_TINY = 1e-9
_POSITIONS: dict[Site, tuple[range, range]] = {
    "donor": (range(-7, 0), range(3, 8)),
    "acceptor": (range(-7, -2), range(1, 6)),
}


def offset(position: int) -> int:
    """The index of a position, counted from the junction.

    >>> offset(-1), offset(+1)
    (-1, 0)
    """
    return position - (position > 0)


def label(candidate: Candidate) -> str:
    """The paper's name for a candidate, such as `[-1,+5]`."""
    return f"[{','.join(f'{p:+d}' for p in candidate)}]" if candidate else "contrast"


def paper_candidates(site: Site) -> list[Candidate]:
    """Single bases, each with the next base, the 25 pairs across the junction, and contrast."""
    before, after = _POSITIONS[site]
    singles = [*before, *after]
    return [
        *((position,) for position in singles),
        *((position, position + 1 or 1) for position in singles),
        *product(before[-5:], after),
        *([CONTRAST] if site == "acceptor" else []),
    ]


def base_codes(windows: Bases, candidate: Candidate) -> NDArray[np.uint8]:
    """The base (0-3) or pair (0-15) that each `WINDOW` holds at a candidate's positions."""
    codes = np.zeros(len(windows), np.uint8)
    for position in candidate:
        codes = codes * 4 + windows[:, WINDOW.before + offset(position)]
    return codes


def pyrimidines(windows: Bases, reach: int = CONTRAST_REACH) -> tuple[NDArray, NDArray]:
    """Counts of C and T in -reach..-3 and in +1..+(reach - 2), for windows centred on AG's end."""
    middle = windows.shape[1] // 2
    marked = (windows == C) | (windows == T)
    before, after = marked[:, middle - reach : middle - 2], marked[:, middle : middle + reach - 2]
    return before.sum(axis=1), after.sum(axis=1)


def contrast(before: ArrayLike, after: ArrayLike, size: int = CONTRAST_REACH - 2) -> NDArray:
    """(C+T)/(A+G) before the site over the same after it, from pyrimidines among `size` bases.

    >>> round(float(contrast(12, 6)), 2)
    4.0
    """
    intron, exon = (
        count / np.maximum(size - count, _TINY) for count in map(np.asarray, (before, after))
    )
    return intron / np.maximum(exon, _TINY)
