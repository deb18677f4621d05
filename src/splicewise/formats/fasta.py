"""Read DNA from FASTA, or from what can be turned into FASTA, as a stream of packed batches.

The file is treated as one long array of base codes with a BREAK in front of every record.
A batch is a stretch of that array, so memory does not depend on how long or how many the
records are.
"""

import codecs
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, BytesIO
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, CODES, Bases, N
from splicewise.formats.fastq import fastq_as_fasta, starts_fastq
from splicewise.formats.files import (
    PathLike,
    display_name,
    open_input,
    plain_spaces,
    refuse_alignments,
)
from splicewise.formats.objects import SequenceObjects, objects_as_fasta
from splicewise.formats.twobit import SIGNATURES, TwoBit, is_twobit

# A FASTA, FASTQ or .2bit file (`-` is standard input), the content of a FASTA or FASTQ file (one
# sequence needs no header), sequences by name, or Biopython's objects
Sequences = PathLike | bytes | SequenceObjects

BLOCK_SIZE = 1 << 20
LONGEST_HEADER = 1 << 24
LONGEST_NAME = 1000  # it is repeated in every row of output

_LINE_FEED, _RETURN, _TAB, _SPACE, _HEADER, _COMMENT = b"\n\r\t >;"
_NOT_ASCII = bytes(range(128, 256))
_FINE, _BAD_LETTER, _NO_HEADER, _NO_NAME, _LONG_NAME = range(5)
# What the parser carries from one block to the next
_LINE, _AT_LINE_START, _RECORDS, _PREVIOUS = range(4)


@dataclass(frozen=True)
class Batch:
    """A stretch of a FASTA file.

    Record `i` is named `names[name_bounds[i]:name_bounds[i + 1]]` and its first base is
    `bases[starts[i]]`. The first start is negative if that record began in an earlier batch,
    so `index - starts[i]` is always a position within the record.
    """

    bases: Bases
    starts: NDArray[np.int64]
    names: NDArray[np.uint8]
    name_bounds: NDArray[np.int64]

    def record_names(self) -> list[str]:
        """The first word of each record's header."""
        text, bounds = self.names.tobytes(), self.name_bounds.tolist()
        return [
            text[start:end].decode(errors="backslashreplace") for start, end in pairwise(bounds)
        ]

    def records(self) -> Iterator[tuple[str, int, int]]:
        """Each record's name, its start, and the end of what this batch holds of it."""
        ends = np.append(self.starts[1:] - 1, len(self.bases))
        return zip(self.record_names(), self.starts.tolist(), ends.tolist(), strict=True)

    def tail(self, start: int) -> "Batch":
        """The batch from `bases[start]` on."""
        first = max(int(np.searchsorted(self.starts, start, "right")) - 1, 0)
        bounds = self.name_bounds[first:]
        return Batch(
            self.bases[start:],
            self.starts[first:] - start,
            self.names[bounds[0] :],
            bounds - bounds[0],
        )

    def followed_by(self, other: "Batch") -> "Batch":
        """This batch and the next as one. The next begins with this one's last record."""
        names = self.names[: self.name_bounds[-2]]
        return Batch(
            np.concatenate([self.bases, other.bases]),
            np.concatenate([self.starts[:-1], other.starts + len(self.bases)]),
            np.concatenate([names, other.names]),
            np.concatenate([self.name_bounds[:-2], other.name_bounds + len(names)]),
        )


def source_name(source: Sequences) -> str:
    """How messages refer to sequences."""
    return display_name(source) if isinstance(source, str | os.PathLike) else "the sequence"


def read_batches(source: Sequences, block_size: int = BLOCK_SIZE) -> Iterator[Batch]:
    """Batches of at most about `block_size` bases.

    >>> (batch,) = read_batches({"one first": "ACgu", "two": "NT"})
    >>> batch.record_names(), batch.starts.tolist(), batch.bases.tolist()
    (['one', 'two'], [1, 6], [5, 0, 1, 2, 3, 5, 4, 3])
    """
    name = source_name(source)
    if isinstance(source, bytes):
        refuse_alignments(source, name)
        content: BufferedReader = BufferedReader(BytesIO(source.removeprefix(codecs.BOM_UTF8)))
        text = b"".join(_as_fasta(content, name, block_size))
        if b">" in text or not text.strip():
            yield from _batches([text], name, block_size)
        else:
            yield from _batches([b">sequence\n", text], name, block_size, first_line=0)
    elif not isinstance(source, str | os.PathLike):
        yield from _batches(objects_as_fasta(source), name, block_size)
    elif is_twobit(source):
        yield from _batches(TwoBit(source).as_fasta(block_size), name, block_size)
    else:
        with open_input(source) as opened:
            blocks = _as_fasta(cast(BufferedReader, opened), name, block_size)
            yield from _batches(blocks, name, block_size)


def _as_fasta(stream: BufferedReader, name: str, block_size: int) -> Iterator[bytes]:
    head = stream.peek(4)
    if head.startswith(SIGNATURES):
        raise DataError(f"{name} is in the .2bit format; give the uncompressed file by its path")
    if starts_fastq(head):
        return fastq_as_fasta(stream, name)
    return iter(partial(stream.read, block_size), b"")


def _blocks(pieces: Iterable[bytes], size: int) -> Iterator[bytes]:
    """The same text in blocks of `size` bytes, ending with a line end."""
    held, count = [], 0
    for piece in pieces:
        held.append(piece)
        count += len(piece)
        if count >= size:
            text, whole = b"".join(held), count - count % size
            yield from (text[start : start + size] for start in range(0, whole, size))
            held, count = [text[whole:]] if count > whole else [], count - whole
    yield b"".join([*held, b"\n"])


def _batches(
    pieces: Iterable[bytes], source: str, block_size: int, first_line: int = 1
) -> Iterator[Batch]:
    state = np.array([first_line, 1, 0, 0], np.int64)
    open_name, open_start = np.empty(0, np.uint8), 0
    unread = b""
    for block in _blocks(pieces, block_size):
        given = plain_spaces(unread + block)
        text = np.frombuffer(given.rstrip(_NOT_ASCII), np.uint8)  # A character may be cut in two.
        bases, names = np.empty(len(text), np.uint8), np.empty(len(text) + len(open_name), np.uint8)
        starts, bounds = (np.empty(len(text) // 3 + 3, np.int64) for _ in range(2))
        names[: len(open_name)], starts[0], bounds[:2] = open_name, open_start, (0, len(open_name))
        filled, records, used, fault = _parse(text, CODES, state, bases, starts, names, bounds)
        if fault:
            raise DataError(f"{source}, line {state[_LINE]}: {_explain(fault, text[used:])}")
        unread = given[used:]
        if len(unread) > LONGEST_HEADER:
            raise DataError(
                f"{source}, line {state[_LINE]}: the header is over {LONGEST_HEADER:,} bytes "
                "long; put the sequence on the lines below it"
            )
        if filled:
            bounds = bounds[: records + 1].copy()
            names = names[: bounds[-1]].copy()
            open_name, open_start = names[bounds[-2] :], int(starts[records - 1]) - filled
            yield Batch(bases[:filled], starts[:records].copy(), names, bounds)
    if not state[_RECORDS]:
        raise DataError(f"{source} holds no sequences; expected FASTA, such as >name then ACGT...")


def _explain(fault: int, rest: NDArray[np.uint8]) -> str:
    """The message for a fault at the start of `rest`."""
    found = rest[:30].tobytes().decode(errors="replace").splitlines()[0]
    letter = found[:1]
    if fault == _NO_NAME:
        return "the header has no name; expected >name"
    if fault == _LONG_NAME:
        return f"the name {found!r}... is over {LONGEST_NAME} bytes long; shorten it"
    if fault == _NO_HEADER:
        return f"found {found!r}; expected a FASTA header such as >name before any other text"
    if letter == ">":
        return "a header starts in the middle of the line; put a line break before the >"
    if letter and letter.upper() in "EFIJLOPQZ*":
        return f"found {letter!r}, so this looks like protein; expected DNA or RNA"
    if letter and letter in "-.":
        return f"found the alignment gap {letter!r}; expected DNA or RNA, so remove the gaps"
    return f"found {letter!r}; expected A, C, G, T, U or an ambiguity code such as N"


@tight
def _parse(
    text: NDArray[np.uint8],
    codes: NDArray[np.uint8],
    state: NDArray[np.int64],
    bases: Bases,
    starts: NDArray[np.int64],
    names: NDArray[np.uint8],
    bounds: NDArray[np.int64],
) -> tuple[int, int, int, int]:
    """Encode a block, stopping at a fault or in front of a header that the block cuts short.

    It fills a batch's four arrays, which already hold the record that the last block left open.
    Returns the numbers of bases, of records and of bytes used, and the fault.
    """
    size, filled, at = len(text), 0, 0
    records = 1 if state[_RECORDS] else 0
    fault = _FINE
    while at < size:
        byte = text[at]
        if records and codes[byte] <= N:
            first = at
            while at < size:  # unsigned indices spare this hot loop the wrap-around test
                code = codes[text[np.uint64(at)]]
                if code > N:
                    break
                bases[np.uint64(filled + at - first)] = code
                at += 1
            filled += at - first
            state[_AT_LINE_START] = 0
        elif byte == _LINE_FEED or byte == _RETURN:  # noqa: SIM109 - `in` is slow to compile
            if byte == _RETURN or (text[at - 1] if at else state[_PREVIOUS]) != _RETURN:
                state[_LINE] += 1
            state[_AT_LINE_START] = 1
            at += 1
        elif byte == _SPACE or byte == _TAB:  # noqa: SIM109
            at += 1
        elif state[_AT_LINE_START] and (byte == _HEADER or byte == _COMMENT):  # noqa: SIM109
            end = at + 1
            while end < size and text[end] != _LINE_FEED and text[end] != _RETURN:
                end += 1
            if end == size:
                break
            if byte == _HEADER:
                letter, name_end = at + 1, bounds[records]
                while letter < end and text[letter] <= _SPACE:
                    letter += 1
                if letter == end:
                    fault = _NO_NAME
                    break
                while text[letter] > _SPACE:
                    names[name_end] = text[letter]
                    letter += 1
                    name_end += 1
                if name_end - bounds[records] > LONGEST_NAME:
                    fault = _LONG_NAME
                    break
                bases[filled] = BREAK
                filled += 1
                starts[records] = filled
                records += 1
                bounds[records] = name_end
                state[_RECORDS] += 1
            at = end
        else:
            fault = _BAD_LETTER if records else _NO_HEADER
            break
    if at:
        state[_PREVIOUS] = text[at - 1]
    return filled, records, at, fault
