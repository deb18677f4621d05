"""Random access to the contigs of a genome, whatever holds it."""

import os
import threading
from pathlib import Path
from typing import Protocol

import numpy as np

from splicewise.formats.dna import Bases
from splicewise.formats.fasta import Sequences, read_batches, source_name
from splicewise.formats.genome_copy import Copy
from splicewise.formats.twobit import TwoBit, is_twobit
from splicewise.genome.sequence_index import open_indexed


class _Store(Protocol):
    lengths: dict[str, int]

    def read(self, contig: str, start: int, end: int) -> Bases: ...


class Genome:
    """The contigs of a FASTA file, compressed or not, of a .2bit file, or of sequences in memory.

    A large file is indexed the first time, which makes opening it instant from then on.

    `lengths` maps each contig's name to its length, in the order of the file.
    """

    def __init__(self, source: Sequences) -> None:
        self.name = source_name(source)
        self._store = _open(source) or Copy.temporary(read_batches(source), self.name)
        self.lengths: dict[str, int] = self._store.lengths
        self._lock = threading.Lock()

    def fetch(self, contig: str, start: int = 0, end: int | None = None) -> Bases:
        """The bases of a contig, or of a half-open range of it, clipped to its ends."""
        length = self.lengths[contig]
        start, end = max(start, 0), length if end is None else min(end, length)
        if start >= end:
            return np.empty(0, np.uint8)
        with self._lock:
            return self._store.read(contig, start, end)


def as_genome(source: Sequences | Genome) -> Genome:
    """Open `source`, unless it is open already."""
    return source if isinstance(source, Genome) else Genome(source)


def _open(source: Sequences) -> _Store | None:
    """A file that need not be read whole."""
    if (
        not isinstance(source, str | os.PathLike)
        or str(source) == "-"
        or not os.path.isfile(source)
    ):
        return None
    return TwoBit(source) if is_twobit(source) else open_indexed(Path(source))
