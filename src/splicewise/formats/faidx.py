"""FASTA files with a `samtools faidx` index: FILE.fai, and for bgzip also FILE.gzi."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.bgzf import starts_bgzf
from splicewise.formats.dna import Bases, encode
from splicewise.formats.fasta import read_batches
from splicewise.formats.files import atomic_path
from splicewise.formats.genome_copy import measured


def index_files(fasta: Path, stem: Path) -> list[Path]:
    """What an index named `stem` consists of; nothing for a file that htslib cannot index."""
    with fasta.open("rb") as stream:
        head = stream.read(16)
    suffixes = [".fai"] if head.startswith(b">") else [".fai", ".gzi"] * starts_bgzf(head)
    return [Path(f"{stem}{suffix}") for suffix in suffixes]


def is_current(fasta: Path, index: list[Path]) -> bool:
    """Whether the index exists, is no older than the file, and ends where a plain file does."""
    try:
        if not index or any(os.path.getmtime(each) < os.path.getmtime(fasta) for each in index):
            return False
        if len(index) > 1:
            return True  # bgzip's blocks fail their checksums under another file's index
        # A file that replaces another can keep an old date, as with `cp -p` or wget.
        last_row = index[0].read_bytes().splitlines()[-1]
        length, offset, letters, width = map(int, last_row.split(b"\t")[1:5])
        lines, column = divmod(length - 1, letters)
        with fasta.open("rb") as stream:
            stream.seek(offset + lines * width + column)
            ending = stream.read(1 << 12)
    except (OSError, ValueError, IndexError, ZeroDivisionError):
        return False
    return ending[:1].isalpha() and not ending[1:].strip()


@contextmanager
def _quiet_htslib() -> Iterator[None]:
    import pysam  # slow to import, and most inputs have no index

    verbosity = pysam.set_verbosity(0)
    try:
        yield
    finally:
        pysam.set_verbosity(verbosity)


class IndexedFasta:
    """Reads any range without reading the rest. `lengths` has each contig's length by name."""

    def __init__(self, fasta: Path, index: list[Path]) -> None:
        from pysam import FastaFile

        self._fasta, self._index = fasta, index[0]
        try:
            self._file = FastaFile(*map(os.path.abspath, [fasta, *index]))
            self.lengths = dict(zip(self._file.references, self._file.lengths, strict=True))
        except (OSError, ValueError) as error:
            raise self._mismatch() from error

    def read(self, contig: str, start: int, end: int) -> Bases:
        try:
            text = self._file.fetch(contig, start, end)
        except (OSError, ValueError) as error:
            raise self._mismatch() from error
        if len(text) != end - start or ">" in text:
            raise self._mismatch()
        return encode(text)

    def _mismatch(self) -> DataError:
        return DataError(f"{self._fasta} does not match its index {self._index}; delete the index")


def make_index(fasta: Path, index: list[Path]) -> None:
    """Write the index whole, or raise ValueError or OSError and write nothing."""
    import pysam

    with _quiet_htslib(), ExitStack() as stack:
        partial = [stack.enter_context(atomic_path(each)) for each in index]
        options = ["--fai-idx", str(partial[0]), "--gzi-idx", str(partial[-1])][: 2 * len(index)]
        try:
            pysam.faidx(os.path.abspath(fasta), *options)
        except pysam.SamtoolsError as error:  # lines of unequal length, for one
            raise ValueError(str(error)) from error
        _verify(fasta, IndexedFasta(fasta, partial))
        if not is_current(fasta, partial):
            raise ValueError("the index would not be used again")


def _verify(fasta: Path, indexed: IndexedFasta) -> None:
    """htslib takes comments and spaces for bases, and skips a repeated name. Our reader doesn't."""
    lengths: dict[str, int] = {}
    for batch in measured(read_batches(fasta), str(fasta), lengths):
        for name, start, end in batch.records():
            sample = batch.bases[max(start, end - 300, 0) : end]
            span = lengths[name] - len(sample), lengths[name]
            if name not in indexed.lengths or not np.array_equal(indexed.read(name, *span), sample):
                raise ValueError("the index gives other bases")
    if lengths != indexed.lengths:
        raise ValueError("the index gives other lengths")
