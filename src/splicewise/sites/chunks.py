"""Cuts a stream of sequence into overlapping chunks that can be scanned independently."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

from splicewise.formats.fasta import Batch, Sequences, read_batches

WHOLE = range(sys.maxsize)


class Chunk(NamedTuple):
    """Sequence whose positions from `start` up to `end` belong to no other chunk."""

    batch: Batch
    start: int
    end: int


def read_chunks(source: Sequences, reach: int, size: int, span: range = WHOLE) -> Iterator[Chunk]:
    """Chunks with `reach` bases of context on each side, covering `span` of the packed file."""
    held: Batch | None = None
    origin, done = 0, span.start  # in the packed file: where `held` begins, and the next chunk
    for batch in read_batches(source, size):
        held = held.followed_by(batch) if held else batch
        ready = min(origin + len(held.bases) - reach, span.stop)
        if ready > done:
            yield Chunk(held, done - origin, ready - origin)
            done = ready
        if done >= span.stop:
            return
        spent = min(max(done - reach - origin, 0), len(held.bases))
        held, origin = held.tail(spent), origin + spent
    # The last position is the junction after the last base.
    if held and done <= origin + len(held.bases):
        yield Chunk(held, done - origin, min(span.stop - origin, len(held.bases) + 1))


def equal_spans(source: Sequences, count: int) -> list[range]:
    """Divide a file into spans whose results, one after the other, are the whole file's."""
    positions = sum(len(batch.bases) for batch in read_batches(source)) + 1
    return [range(positions * i // count, positions * (i + 1) // count) for i in range(count)]
