"""Fetches only the stretches of a genome that a batch of variants needs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.sequence import Genome

# Adding a multiple of this to a position sorts by contig (or gene) first and position second.
STRIDE = 1 << 40
_GAP = 2000  # reading this many unwanted bases costs about as much as another fetch


def fetch_excerpts(
    genome: Genome, names: Sequence[str], contig: NDArray, start: NDArray, end: NDArray
) -> tuple[Bases, NDArray[np.int64]]:
    """Packed bases that cover each range, and for each a shift: index = position + shift.

    `contig` indexes `names`. Each range must overlap its contig, and is clipped to it.
    """
    if not len(contig):
        return np.empty(0, np.uint8), np.empty(0, np.int64)
    low = contig * STRIDE + np.maximum(start, 0)
    order = np.argsort(low, kind="stable")
    low, high = low[order], np.maximum.accumulate((contig * STRIDE + end)[order])
    opens = np.append(True, low[1:] > high[:-1] + _GAP)
    contigs, starts = np.divmod(low[opens], STRIDE)
    ends = high[np.roll(opens, -1)] % STRIDE
    regions = zip(contigs.tolist(), starts.tolist(), ends.tolist(), strict=True)
    pieces = [genome.fetch(names[index], first, last) for index, first, last in regions]
    offsets = np.cumsum([0, *map(len, pieces[:-1])])
    shift = np.empty(len(order), np.int64)
    shift[order] = (offsets - starts)[np.cumsum(opens) - 1]
    return np.concatenate(pieces), shift
