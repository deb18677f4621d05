"""The association between bases at two positions of aligned sites (Meher et al. 2014)."""

import numpy as np

from splicewise.formats.dna import Bases, N
from splicewise.training.fitting.counts import Table, pair_counts


def association_matrix(windows: Bases) -> Table:
    """A row and a column for each position and base (A, C, G, T); windows with N are left out.

    Between positions, the count of windows with both bases is divided by the geometric mean of
    the counts of each, which gives 0 to 1. Within a position, where one base excludes the others,
    it is their multinomial correlation. It is NaN for a base that never occurs.

    >>> from splicewise.formats.dna import encode
    >>> matrix = association_matrix(encode("AC" "AC" "GT" "GC").reshape(4, 2))
    >>> matrix[0, 4 + 1].round(3).item(), matrix[0, 2].item()
    (0.816, -1.0)
    """
    together, share = _shares(windows)
    position = np.arange(len(share)) // 4
    with np.errstate(invalid="ignore"):
        between = together / np.sqrt(np.outer(share, share))
    return np.where(position[:, None] == position, correlation_matrix(windows), between)


def correlation_matrix(windows: Bases) -> Table:
    """Laid out as `association_matrix`, but 0 for independent bases however common they are."""
    together, share = _shares(windows)
    spread = share * (1 - share)
    with np.errstate(invalid="ignore", divide="ignore"):
        scale = np.where(np.outer(spread, spread) > 0, np.outer(spread, spread) ** -0.5, np.nan)
    return (together - np.outer(share, share)) * scale


def _shares(windows: Bases) -> tuple[Table, Table]:
    """The share of windows that have each pair of bases, and each base."""
    windows = windows[(windows < N).all(axis=1)]
    size = 4 * windows.shape[1]
    together = pair_counts(windows).transpose(0, 2, 1, 3).reshape(size, size) / len(windows)
    return together, together.diagonal()
