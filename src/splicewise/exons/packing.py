"""Pack stretches of a genome into arrays of one size, however long or many the contigs are."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import BREAK, Bases
from splicewise.genome.sequence import Genome

PACK_SIZE = 1 << 19
SPACER = 64  # BREAKs around each stretch: more than any search steps past a site
_SPACER = np.full(SPACER, BREAK, np.uint8)


class Pack(NamedTuple):
    """Position `p` of the contig of region `regions.start + i` is `bases[p + shifts[i]]`."""

    bases: Bases
    regions: slice
    shifts: NDArray[np.int64]


def join(stretches: Sequence[Bases]) -> tuple[Bases, NDArray[np.int64]]:
    """One array with spacers around the stretches, and where each begins."""
    bases = np.concatenate([_SPACER, *(part for each in stretches for part in (each, _SPACER))])
    sizes = np.fromiter(map(len, stretches), np.int64, len(stretches))
    return bases, np.cumsum(sizes + SPACER) - sizes


def pack_regions(
    genome: Genome, contigs: Sequence[str], starts: NDArray, ends: NDArray, margin: int
) -> Iterator[Pack]:
    """Fetch each region with a margin on both sides, as far as its contig goes."""
    starts, ends = np.maximum(starts - margin, 0), ends + margin
    number = np.cumsum(np.minimum(ends - starts, PACK_SIZE) + SPACER) // PACK_SIZE
    for first, last in pairwise([*np.flatnonzero(np.diff(number, prepend=-1)), len(starts)]):
        regions = slice(first, last)
        spans = contigs[regions], starts[regions].tolist(), ends[regions].tolist()
        bases, places = join(list(map(genome.fetch, *spans)))
        yield Pack(bases, regions, places - starts[regions])
