"""Read DNA from FASTA as a stream of packed batches.

The file is treated as one long array of base codes with a BREAK in front of every record.
A batch is a stretch of that array, so memory does not depend on how long or how many the
records are.
"""

import codecs
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, CODES, Bases, N
from splicewise.formats.files import PathLike, display_name, open_input

# A plain or compressed file (`-` is standard input), sequences by name, or the content of a FASTA
# file, which needs no header if it is one sequence
Sequences = PathLike | Mapping[str, str] | bytes

BLOCK_SIZE = 1 << 20
LONGEST_HEADER = 1 << 24
LONGEST_NAME = 1000  # it is repeated in every row of output

_LINE_FEED, _RETURN, _TAB, _SPACE, _HEADER, _COMMENT = b"\n\r\t >;"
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
        return [text[start:end].decode(errors="replace") for start, end in pairwise(bounds)]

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
    if isinstance(source, Mapping):
        source = "".join(f">{name}\n{sequence}\n" for name, sequence in source.items()).encode()
    if isinstance(source, bytes):
        text = source.removeprefix(codecs.BOM_UTF8)
        named = text if b">" in text or not text.strip() else b">sequence\n" + text
        yield from _batches(BytesIO(named), source_name(source), block_size, int(named is text))
    else:
        with open_input(source) as stream:
            yield from _batches(stream, source_name(source), block_size)


def _batches(
    stream: BinaryIO, source: str, block_size: int, first_line: int = 1
) -> Iterator[Batch]:
    state = np.array([first_line, 1, 0, 0], np.int64)
    open_name, open_start = np.empty(0, np.uint8), 0
    unread = b""
    while (block := stream.read(block_size)) or unread:
        text = np.frombuffer(unread + (block or b"\n"), np.uint8)
        bases, starts, names, bounds, used, fault = _parse(
            text, CODES, state, open_name, open_start
        )
        if fault:
            raise DataError(f"{source}, line {state[_LINE]}: {_explain(fault, text[used:])}")
        unread = text[used:].tobytes()
        if len(unread) > LONGEST_HEADER:
            raise DataError(
                f"{source}, line {state[_LINE]}: the header is over {LONGEST_HEADER:,} bytes "
                "long; put the sequence on the lines below it"
            )
        if len(bases):
            open_name, open_start = names[bounds[-2] :], int(starts[-1]) - len(bases)
            yield Batch(bases, starts, names, bounds)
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
    if fault == _NO_HEADER and letter == "@":
        return "this looks like FASTQ; expected FASTA, which `seqtk seq -a` makes from it"
    if fault == _NO_HEADER:
        return f"found {found!r}; expected a FASTA header such as >name before any other text"
    if letter == ">":
        return "a header starts in the middle of the line; put a line break before the >"
    if letter and letter.upper() in "EFIJLOPQZ*":
        return f"found {letter!r}, so this looks like protein; expected DNA or RNA"
    if letter and letter in "-.":
        return f"found the alignment gap {letter!r}; expected DNA or RNA, so remove the gaps"
    return f"found {letter!r}; expected A, C, G, T, U or an ambiguity code such as N"


@kernel
def _parse(
    text: NDArray[np.uint8],
    codes: NDArray[np.uint8],
    state: NDArray[np.int64],
    open_name: NDArray[np.uint8],
    open_start: int,
) -> tuple[Bases, NDArray[np.int64], NDArray[np.uint8], NDArray[np.int64], int, int]:
    """Encode a block, stopping at a fault or in front of a header that the block cuts short.

    Returns a batch's four arrays, the number of bytes used and the fault.
    """
    size = len(text)
    bases = np.empty(size, np.uint8)
    names = np.empty(size + len(open_name), np.uint8)
    starts = np.empty(size // 3 + 2, np.int64)
    bounds = np.empty(size // 3 + 3, np.int64)
    bounds[0] = filled = records = at = 0
    if state[_RECORDS]:
        for i in range(len(open_name)):
            names[i] = open_name[i]
        starts[0], bounds[1], records = open_start, len(open_name), 1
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
        elif byte in (_LINE_FEED, _RETURN):
            if byte == _RETURN or (text[at - 1] if at else state[_PREVIOUS]) != _RETURN:
                state[_LINE] += 1
            state[_AT_LINE_START] = 1
            at += 1
        elif byte in (_SPACE, _TAB):
            at += 1
        elif state[_AT_LINE_START] and byte in (_HEADER, _COMMENT):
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
    return (
        bases[:filled],
        starts[:records].copy(),
        names[: bounds[records]].copy(),
        bounds[: records + 1].copy(),
        at,
        fault,
    )
