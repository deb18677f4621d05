"""A genome's encoded bases in a file of our own, for one that cannot be read in pieces.

The file holds a byte for each base, with a BREAK in front of each contig, then the contigs'
lengths as JSON, then eight bytes that say where the JSON starts.
"""

import json
import os
import weakref
from collections.abc import Iterable, Iterator
from itertools import accumulate
from tempfile import SpooledTemporaryFile
from typing import IO, Self

import numpy as np

from splicewise.errors import DataError
from splicewise.formats.dna import Bases
from splicewise.formats.fasta import Batch

IN_MEMORY = 1 << 28  # bases; a larger temporary copy goes to the temporary folder


def measured(batches: Iterable[Batch], source: str, lengths: dict[str, int]) -> Iterator[Batch]:
    """Pass the batches on, keeping in `lengths` how much of each contig has gone by."""
    for batch in batches:
        for name, start, end in batch.records():
            if start > 0 and name in lengths:
                raise DataError(
                    f"{source} has two records named {name!r}; a contig is known by the "
                    "first word of its header, so make those unique"
                )
            lengths[name] = end - start
        yield batch


def write_copy(batches: Iterable[Batch], source: str, stream: IO[bytes]) -> None:
    lengths: dict[str, int] = {}
    for batch in measured(batches, source, lengths):
        stream.write(batch.bases.data)
    stream.write(json.dumps(lengths).encode() + stream.tell().to_bytes(8, "little"))


class Copy:
    """Reads any range of what `write_copy` wrote. Raises ValueError if that is damaged."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        weakref.finalize(self, stream.close)
        last = stream.seek(-8, os.SEEK_END)
        size = stream.seek(min(int.from_bytes(stream.read(), "little"), last))
        self.lengths: dict[str, int] = json.loads(stream.read(last - size))
        starts = accumulate((length + 1 for length in self.lengths.values()), initial=1)
        self._starts = dict(zip(self.lengths, starts, strict=False))

    @classmethod
    def temporary(cls, batches: Iterable[Batch], source: str) -> Self:
        stream = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 - lives as long as the copy
        try:
            write_copy(batches, source, stream)
        except BaseException:
            stream.close()
            raise
        return cls(stream)

    def read(self, contig: str, start: int, end: int) -> Bases:
        bases = np.empty(end - start, np.uint8)
        self._stream.seek(self._starts[contig] + start)
        self._stream.readinto(bases.data)  # type: ignore[attr-defined]
        return bases
