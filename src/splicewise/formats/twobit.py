"""Genomes in UCSC's .2bit format, through Biopython."""

import os
import weakref
from collections.abc import Iterator
from contextlib import suppress

from splicewise.errors import DataError
from splicewise.formats.dna import Bases, encode
from splicewise.formats.files import PathLike

SIGNATURES = (bytes.fromhex("4327411a"), bytes.fromhex("1a412743"))  # in either byte order


def is_twobit(path: PathLike) -> bool:
    if str(path) != "-" and os.path.isfile(path):  # Looking into a pipe would use it up.
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read(4) in SIGNATURES
    return False


class TwoBit:
    """Reads any range without reading the rest. `lengths` has each contig's length by name."""

    def __init__(self, path: PathLike) -> None:
        from Bio import SeqIO

        stream = open(path, "rb")  # noqa: SIM115 - lives as long as self
        weakref.finalize(self, stream.close)
        try:
            self._contigs = {record.id: record.seq for record in SeqIO.parse(stream, "twobit")}
            self.lengths = {name: len(bases) for name, bases in self._contigs.items()}
            # A file that is cut short lacks a last base, or has zeros for a length.
            if not all(bytes(bases[-1:]) for bases in self._contigs.values()) or not self.lengths:
                raise ValueError("a sequence is empty")
        except (ValueError, RuntimeError, MemoryError) as error:
            raise DataError(
                f"{path} cannot be read as .2bit ({error}); it may be damaged or cut short"
            ) from error

    def read(self, contig: str, start: int, end: int) -> Bases:
        return encode(bytes(self._contigs[contig][start:end]))

    def as_fasta(self, block_size: int) -> Iterator[bytes]:
        for name, bases in self._contigs.items():
            yield f"\n>{name}\n".encode()
            for start in range(0, len(bases), block_size):
                yield bytes(bases[start : start + block_size])
