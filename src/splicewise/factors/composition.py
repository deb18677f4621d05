"""Features that need nothing but the sequence. Unknown residues are left out of every count."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.formats.proteins import AMINO_ACIDS, UNKNOWN, pack

DIPEPTIDES = [first + second for first in AMINO_ACIDS for second in AMINO_ACIDS]


def compositions(sequences: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The shares of the 20 amino acids and of the 400 dipeptides in each protein.

    >>> amino_acids, dipeptides = compositions(["ARAXA"])
    >>> float(amino_acids[0, 0]), float(dipeptides[0, DIPEPTIDES.index("RA")])
    (0.75, 0.5)
    """
    singles = np.zeros((len(sequences), UNKNOWN), np.float32)
    pairs = np.zeros((len(sequences), UNKNOWN**2), np.float32)
    _count(*pack(sequences), singles, pairs)
    return shares(singles), shares(pairs)


def shares(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    """Counts over their sum along the last axis, or zeros where there are none."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


@kernel
def _count(residues: NDArray, bounds: NDArray, singles: NDArray, pairs: NDArray) -> None:
    for row in range(len(bounds) - 1):
        previous = UNKNOWN
        for residue in residues[bounds[row] : bounds[row + 1]]:
            if residue != UNKNOWN:
                singles[row, residue] += 1
                if previous != UNKNOWN:
                    pairs[row, previous * UNKNOWN + residue] += 1
            previous = residue
