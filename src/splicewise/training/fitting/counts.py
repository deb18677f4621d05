"""Base frequencies in a matrix of windows, which must hold only A, C, G and T."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases

Table = NDArray[np.float64]
# Ascending positions, and a table with an axis of four bases for each.
Term = tuple[Sequence[int], Table]


def word_numbers(windows: Bases) -> NDArray[np.int64]:
    """Read each row as a number in base 4, first base most significant."""
    return windows @ 4 ** np.arange(windows.shape[1] - 1, -1, -1)


def base_counts(windows: Bases) -> Table:
    """Counts as [position, base]."""
    width = windows.shape[1]
    cells = (windows + 4 * np.arange(width)).ravel()
    return np.bincount(cells, minlength=4 * width).reshape(width, 4).astype(np.float64)


def base_frequencies(windows: Bases) -> Table:
    """Frequencies as [position, base], with half a count added so that none is zero."""
    return (base_counts(windows) + 0.5) / (len(windows) + 2)


def pair_counts(windows: Bases) -> Table:
    """Counts as [position, other position, base, other base]."""
    width = windows.shape[1]
    counts = np.zeros((4 * width, 4 * width))
    step = 1 << 14  # Bounds memory, and keeps counts exact in single precision.
    for start in range(0, len(windows), step):
        present = np.eye(4, dtype=np.float32).take(windows[start : start + step], axis=0)
        present = present.reshape(-1, 4 * width)
        counts += present.T @ present
    return counts.reshape(width, 4, width, 4).transpose(0, 2, 1, 3)


def pair_frequencies(windows: Bases, prior_weight: float) -> Table:
    """`pair_counts` as frequencies, drawn towards independence by `prior_weight` windows."""
    single = base_frequencies(windows)
    independent = np.einsum("ia,jb->ijab", single, single)
    return (pair_counts(windows) + prior_weight * independent) / (len(windows) + prior_weight)
