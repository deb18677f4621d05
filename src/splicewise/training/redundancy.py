"""Identical and similar windows."""

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases
from splicewise.training.fitting.counts import word_numbers


def unique_rows(windows: Bases, labels: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The first copy of each window, in order; a window seen in both classes counts as true.

    Windows have at most 31 bases and no N.

    >>> unique_rows(np.array([[0], [0], [1], [1]]), np.array([0, 1, 0, 0], bool)).tolist()
    [1, 2]
    """
    true_first = np.argsort(~labels, kind="stable")
    _, first = np.unique(word_numbers(windows)[true_first], return_index=True)
    return np.sort(true_first[first])


def count_copies(windows: Bases, labels: NDArray[np.bool_]) -> dict[str, int]:
    """The windows of each class, those that repeat another of it, and false ones that are true."""
    words = word_numbers(windows)
    true, false = words[labels], words[~labels]
    return {
        "true": len(true),
        "false": len(false),
        "redundant_true": len(true) - len(np.unique(true)),
        "redundant_false": len(false) - len(np.unique(false)),
        "false_as_true": int(np.isin(false, true).sum()),
    }


def match_counts(first: Bases, second: Bases | None = None) -> NDArray[np.int64]:
    """How many ordered pairs of windows agree at 0, 1, ... all positions.

    Without `second`, each window of `first` is paired with all the others.

    >>> match_counts(np.array([[0, 1], [0, 2], [3, 3]])).tolist()
    [4, 2, 0]
    """
    length = first.shape[1]
    ours, theirs = (
        np.eye(4, dtype=np.float32)[windows].reshape(len(windows), -1)
        for windows in (first, first if second is None else second)
    )
    counts = np.zeros(length + 1, dtype=np.int64)
    for start in range(0, len(ours), 256):
        matches = ours[start : start + 256] @ theirs.T
        counts += np.bincount(matches.astype(np.intp).ravel(), minlength=length + 1)
    if second is None:
        counts[length] -= len(first)
    return counts
