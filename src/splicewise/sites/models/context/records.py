"""Where the records of packed sequence end."""

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import BREAK, Bases
from splicewise.genome.motifs import Junctions


def record_ends(bases: Bases) -> Junctions:
    """The index before the first record, then the index after each."""
    return np.concatenate([[-1], np.flatnonzero(bases == BREAK), [len(bases)]])


def rooms_around(bases: Bases, junctions: Junctions) -> NDArray[np.int64]:
    """A row for each junction: the bases of its record before it and after it."""
    ends = record_ends(bases)
    record = np.searchsorted(ends, junctions)
    return np.column_stack([junctions - ends[record - 1] - 1, ends[record] - junctions])
