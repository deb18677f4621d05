"""Short-window scorers. Each is a sum of look-up tables over subsets of its positions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from splicewise.compiled import tight
from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Junctions, Scores, Window, as_bases, as_junctions

Term = tuple[tuple[int, ...], NDArray]
MAX_WINDOW = 32  # two bits a base in one machine word
MERGED_POSITIONS = 7  # larger tables fall out of the processor's cache
BLOCK = 512


@tight
def _sum_tables(
    bases: Bases,
    junctions: Junctions,
    before: int,
    length: int,
    runs: NDArray,
    entries: NDArray,
    words: NDArray,
    index: NDArray,
    scores: Scores,
) -> None:
    """`runs` has a row (shift, bits, offset) for each run of adjacent positions of each table.

    The offset into `entries` stands on a table's last run, and is -1 on the others. `words` and
    `index` are zeroed space for a block.
    """
    for first in range(0, junctions.size, BLOCK):
        block = scores[first : first + BLOCK]
        for row in range(block.size):
            start = junctions[first + row] - before
            word, seen = np.uint64(0), np.uint64(4)
            if 0 <= start <= bases.size - length:
                seen = np.uint64(0)
                for offset in range(length):
                    base = np.uint64(bases[np.uint64(start + offset)])
                    word = (word << np.uint64(2)) | base
                    seen |= base
            words[row] = word
            block[row] = 0.0 if seen < 4 else np.nan
        for run in range(len(runs)):
            shift, bits = np.uint64(runs[run, 0]), np.uint64(runs[run, 1])
            mask = (np.uint64(1) << bits) - np.uint64(1)
            for row in range(block.size):
                index[row] = (index[row] << bits) | ((words[row] >> shift) & mask)
            if runs[run, 2] >= 0:
                table = entries[runs[run, 2] :]
                for row in range(block.size):
                    block[row] += table[index[row]]
                    index[row] = 0


def _merge(terms: Sequence[Term]) -> list[Term]:
    """The same sum in fewer tables, since each table costs a look-up."""
    groups: list[tuple[set[int], list[Term]]] = []
    for term in sorted(terms, key=lambda term: -len(term[0])):
        own = set(term[0])
        fitting = [g for g in groups if len(g[0] | own) <= max(MERGED_POSITIONS, len(g[0]))]
        if fitting:
            positions, members = min(fitting, key=lambda group: len(own - group[0]))
            positions |= own
            members.append(term)
        else:
            groups.append((own, [term]))
    merged = []
    for positions, members in groups:
        order = tuple(sorted(positions))
        total = np.zeros((4,) * len(order))
        for own_positions, table in members:
            total += table.reshape([4 if p in own_positions else 1 for p in order])
        merged.append((order, total))
    return merged


class TableScorer:
    """Scores windows with a sum of tables; NaN where a window holds N or does not fit."""

    def __init__(self, window: Window, terms: Sequence[Term]) -> None:
        self.window = window
        self.terms = list(terms)
        self.reach = max(window)
        runs, tables, offset = [], [], 0
        for positions, table in _merge(terms):
            edges = np.flatnonzero(np.diff(positions) > 1) + 1
            for run in np.split(np.array(positions), edges):
                runs.append([2 * (window.length - 1 - run[-1]), 2 * len(run), -1])
            runs[-1][2] = offset
            tables.append(table.ravel())
            offset += table.size
        self._runs = np.array(runs, np.int64)
        self._entries = np.concatenate(tables).astype(terms[0][1].dtype)

    @classmethod
    def from_terms(
        cls,
        window: Window,
        terms: Iterable[tuple[Sequence[int], ArrayLike]],
        constant: float = 0.0,
        dtype: DTypeLike = np.float32,
    ) -> Self:
        """Positions count from the window's start, in any order.

        A table has an axis of 4 for each position, or is flat with the first position most
        significant. `dtype` is the precision of tables and scores.

        >>> from splicewise.formats.dna import encode
        >>> scorer = TableScorer.from_terms(Window(1, 1), [([1], [0, 1, 2, 3])], constant=10)
        >>> scorer.score_at(encode("ACGN"), [1, 2, 3]).tolist()
        [11.0, 12.0, nan]
        """
        if window.length > MAX_WINDOW:
            raise ValueError(f"a window may span at most {MAX_WINDOW} bases, not {window.length}")
        ordered = []
        for positions, table in [*terms, *([([0], [constant] * 4)] if constant else [])]:
            inside = {int(p) for p in positions if 0 <= p < window.length}
            if not 0 < len(inside) == len(positions):
                raise ValueError(f"positions {positions} must be distinct and inside the window")
            cube = np.asarray(table, dtype).reshape((4,) * len(positions))
            ordered.append((tuple(sorted(inside)), cube.transpose(np.argsort(positions))))
        return cls(window, ordered)

    def score_at(self, bases: Bases, junctions: ArrayLike) -> Scores:
        """Scores of the given junctions on the forward strand of `bases`."""
        junctions = as_junctions(junctions)
        scores = np.empty(len(junctions), self._entries.dtype)
        before, length = self.window.before, self.window.length
        work = self._runs, self._entries, np.zeros(BLOCK, np.uint64), np.zeros(BLOCK, np.uint64)
        _sum_tables(as_bases(bases), junctions, before, length, *work, scores)
        return scores

    def score_windows(self, windows: Bases) -> Scores:
        """Scores of a matrix with one window in each row."""
        length = self.window.length
        if windows.ndim != 2 or windows.shape[1] != length:
            raise ValueError(f"expected rows of {length} bases, got the shape {windows.shape}")
        return self.score_at(windows.ravel(), np.arange(len(windows)) * length + self.window.before)

    def to_arrays(self) -> dict[str, NDArray]:
        uses = np.zeros((len(self.terms), self.window.length), bool)
        for row, (positions, _) in zip(uses, self.terms, strict=True):
            row[list(positions)] = True
        entries = np.concatenate([table.ravel() for _, table in self.terms])
        return {"window": np.array(self.window), "uses": uses, "entries": entries}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray]) -> Self:
        uses, entries = arrays["uses"], arrays["entries"]
        tables = np.split(entries, np.cumsum(4 ** uses.sum(axis=1))[:-1])
        terms = zip((np.flatnonzero(row).tolist() for row in uses), tables, strict=True)
        return cls.from_terms(Window(*arrays["window"].tolist()), terms, dtype=entries.dtype)
