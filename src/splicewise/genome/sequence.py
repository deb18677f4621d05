"""Random access to the contigs of a FASTA file, with or without an index."""

import os
import threading
import weakref
from collections.abc import Iterable
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.dna import Bases, encode
from splicewise.formats.fasta import Batch, Sequences, read_batches, source_name

IN_MEMORY = 1 << 28  # bases; a larger genome without an index waits in a temporary file


class Genome:
    """The contigs of a plain, gzip or bgzip FASTA file, or of sequences in memory.

    An up-to-date `samtools faidx` index is used where there is one, which makes opening
    instant. Otherwise the file is read once. Nothing is ever written beside it.

    `lengths` maps each contig's name to its length, in the order of the file.
    """

    def __init__(self, source: Sequences) -> None:
        self.name = source_name(source)
        self._store: _IndexedFile | _Copy
        if isinstance(source, str | os.PathLike) and _has_fresh_index(Path(source)):
            self._store = _IndexedFile(Path(source))
        else:
            self._store = _Copy(read_batches(source), self.name)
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


def _has_fresh_index(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        suffixes = [".fai"] if stream.read(1) == b">" else [".fai", ".gzi"]
    indexes = [Path(f"{path}{suffix}") for suffix in suffixes]
    return all(i.is_file() and i.stat().st_mtime >= path.stat().st_mtime for i in indexes)


class _IndexedFile:
    def __init__(self, path: Path) -> None:
        from pysam import FastaFile  # slow to import, and most inputs have no index

        self._path = path
        try:
            self._file = FastaFile(str(path))
        except (OSError, ValueError) as error:
            raise self._mismatch() from error
        self.lengths = dict(zip(self._file.references, self._file.lengths, strict=True))

    def read(self, contig: str, start: int, end: int) -> Bases:
        try:
            text = self._file.fetch(contig, start, end)
        except (OSError, ValueError) as error:
            raise self._mismatch() from error
        if len(text) != end - start or ">" in text:
            raise self._mismatch()
        return encode(text)

    def _mismatch(self) -> DataError:
        return DataError(
            f"{self._path} does not match its index {self._path}.fai; delete the index, "
            "or make it again with `samtools faidx`"
        )


class _Copy:
    def __init__(self, batches: Iterable[Batch], source: str) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - lives as long as self
        weakref.finalize(self, self._file.close)
        self._starts: dict[str, int] = {}
        for batch in batches:
            starts = (batch.starts + self._file.tell()).tolist()
            for name, start in zip(batch.record_names(), starts, strict=True):
                if self._starts.setdefault(name, start) != start:
                    raise DataError(
                        f"{source} has two records named {name!r}; a contig is known by the "
                        "first word of its header, so make those unique"
                    )
            self._file.write(batch.bases.data)
        bounds = np.array([*self._starts.values(), self._file.tell() + 1])
        lengths = np.diff(bounds) - 1  # less the BREAK in front of the next record
        self.lengths = dict(zip(self._starts, lengths.tolist(), strict=True))

    def read(self, contig: str, start: int, end: int) -> Bases:
        bases = np.empty(end - start, np.uint8)
        self._file.seek(self._starts[contig] + start)
        self._file.readinto(bases.data)
        return bases
