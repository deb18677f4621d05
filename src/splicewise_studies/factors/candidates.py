"""The PSI-BLAST prefilter: for each query, the few hundred sequences that are worth a search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from splicewise.formats.files import PathLike
from splicewise_studies.factors.homology import MAX_CANDIDATES, Hits, match_words
from splicewise_studies.factors.pssm import Candidates
from splicewise_studies.factors.store import Store

# Without the hits of hits, a more sensitive search has to find the remote homologues.
DATABASE_SENSITIVITY = 7.5
FAMILY_SAMPLE = 50
CLOSEST_KEPT = 10


@dataclass(frozen=True)
class Shortlists:
    """Query `i` is to be searched against `sequences[members[bounds[i]:bounds[i + 1]]]`."""

    sequences: Sequence[str]
    members: np.ndarray
    bounds: np.ndarray
    database_residues: int

    def __getitem__(self, query: int) -> Candidates:
        members = self.members[self.bounds[query] : self.bounds[query + 1]]
        return Candidates([self.sequences[i] for i in members], self.database_residues)

    def save(self, path: PathLike) -> None:
        text = np.frombuffer("\n".join(self.sequences).encode(), np.uint8)
        size = self.database_residues
        np.savez(path, text=text, members=self.members, bounds=self.bounds, size=size)

    @classmethod
    def load(cls, path: PathLike) -> "Shortlists":
        with np.load(path) as saved:
            sequences = saved["text"].tobytes().decode().split()
            return cls(sequences, saved["members"], saved["bounds"], int(saved["size"]))


def shortlist_proteome(hits: Hits, proteome: Sequence[str], queries: Sequence[int]) -> Shortlists:
    """Shortlists from a search whose first queries are the proteome, which is also its targets.

    The hits of a query's hits are added, since those are what a second iteration finds.
    """
    rows = max(len(proteome), max(queries) + 1, hits.candidate_query.max(initial=0) + 1)
    shape = (rows, len(proteome))

    def links(query: np.ndarray, target: np.ndarray) -> csr_array:
        return csr_array((np.ones(len(query), np.int32), (query, target)), shape)

    aligned = links(hits.query, hits.target)
    within = aligned[: len(proteome)]
    direct = links(hits.candidate_query, hits.candidate_target)[queries]
    weights = direct * (4 * MAX_CANDIDATES) + aligned[queries] @ (within + within.T)
    best = _strongest(weights, 2 * MAX_CANDIDATES)
    # Large families take most of the time, and an even sample of one gives nearly the same matrix.
    scored = csr_array((hits.bits, (hits.query, hits.target)), shape)[queries]
    strides = np.maximum(-(-np.diff(scored.indptr) // FAMILY_SAMPLE), 1)
    row = best.tocoo().row
    best.data *= (np.arange(best.nnz) - best.indptr[row]) % strides[row] == 0
    best = (best + _strongest(scored, CLOSEST_KEPT)).sorted_indices()
    return Shortlists(proteome, best.indices, best.indptr, sum(map(len, proteome)))


def shortlist_database(
    queries: Sequence[str], blocks: Iterable[Sequence[str]], store: Store, threads: int = 1
) -> Shortlists:
    """Shortlists from a database of any size, of which only one block is in memory at a time."""
    sequences: list[str] = []
    best, residues = csr_array((len(queries), 0), dtype=np.int32), 0
    for block in blocks:
        query, target, score = match_words(queries, block, store, DATABASE_SENSITIVITY, threads)
        earlier = best.tocoo()
        sequences = [*sequences, *block]
        pairs = np.r_[earlier.row, query], np.r_[earlier.col, target + best.shape[1]]
        merged = csr_array((np.r_[earlier.data, score], pairs), (len(queries), len(sequences)))
        best = _strongest(merged, 2 * MAX_CANDIDATES)
        used = np.unique(best.indices)
        best, sequences = best[:, used].sorted_indices(), [sequences[i] for i in used]
        residues += sum(map(len, block))
    return Shortlists(sequences, best.indices, best.indptr, residues)


def _strongest(weights: csr_array, count: int) -> csr_array:
    """The largest `count` entries of each row; of equal ones, the first."""
    entries = weights.tocoo()
    order = np.lexsort((entries.col, -entries.data, entries.row))
    kept = order[np.arange(len(order)) - weights.indptr[entries.row[order]] < count]
    pairs = entries.row[kept], entries.col[kept]
    return csr_array((entries.data[kept], pairs), weights.shape).sorted_indices()
