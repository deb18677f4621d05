"""Features that are computed in chunks, each of which holds some rows of the protein table."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from splicewise.factors.rbf import Matrix
from splicewise.formats.files import PathLike


def save_chunk(path: PathLike, rows: ArrayLike, **columns: ArrayLike) -> None:
    """Write values for the given rows."""
    np.savez(path, allow_pickle=False, rows=rows, **columns)


def load_chunks(paths: Iterable[PathLike], size: int, column: str = "values") -> Matrix:
    """One column of all the chunks, as `size` rows. Those that no chunk holds are NaN."""
    rows, parts = [], []
    for path in paths:
        with np.load(path) as chunk:
            if len(chunk["rows"]):
                rows.append(chunk["rows"])
                parts.append(chunk[column])
    values = np.full((size, *parts[0].shape[1:]), np.nan, np.float32)
    values[np.concatenate(rows)] = np.concatenate(parts)
    return values
