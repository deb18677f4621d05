"""Lists of equally long windows, as MaxEntScan reads them: one to a line, or as FASTA."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import tight
from splicewise.errors import DataError
from splicewise.formats.dna import CODES, INVALID, encode
from splicewise.formats.files import plain_spaces

Letters = NDArray[np.uint8]

BLOCK_SIZE = 1 << 19
LONGEST_LINE = 1 << 24
_LINE_FEED, _RETURN, _TAB, _SPACE, _HEADER, _HASH, _SEMICOLON = b"\n\r\t >#;"
# What the parser carries from one block to the next
_LINE, _FILLED, _MAY_WRAP, _FIRST_LINE = range(4)


class WindowLengthError(DataError):
    """A window has `found` bases, which is not the number expected."""

    def __init__(self, where: str, found: int, expected: int) -> None:
        super().__init__(f"{where}: the window has {found:,} bases; expected {expected}")
        self.found = found


def read_windows(
    stream: BinaryIO, source: str, length: int, block_size: int = BLOCK_SIZE
) -> Iterator[Letters]:
    """Matrices with the letters of one window in each row, as they were typed.

    Headers, comments and white space are skipped. The window below a FASTA header may be wrapped.

    >>> from io import BytesIO
    >>> [block.tobytes() for block in read_windows(BytesIO(b">a\\nAC\\ngu\\nNNTT\\n"), "x", 4)]
    [b'ACguNNTT']
    """
    state = np.array([1, 0, 0, 0])
    unfinished = np.empty(0, np.uint8)
    for text in map(plain_spaces, _whole_lines(stream, source, block_size)):
        letters = np.empty(len(unfinished) + len(text), np.uint8)
        letters[: len(unfinished)] = unfinished
        size, stop = _parse(np.frombuffer(text, np.uint8), CODES, length, state, letters)
        if stop >= 0:
            raise _fault(text[stop:], source, length, state)
        whole = size - state[_FILLED]
        unfinished = letters[whole:size].copy()
        if whole:
            yield letters[:whole].reshape(-1, length)
    if state[_FILLED]:
        raise _fault(b"", source, length, state)


def _whole_lines(stream: BinaryIO, source: str, block_size: int) -> Iterator[bytes]:
    """Blocks that end with a line end, and never between the two bytes of CRLF."""
    rest = b""
    while block := stream.read(block_size):
        text = rest + block
        end = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        rest = text[end:]
        yield text[:end]
        if len(rest) > LONGEST_LINE:
            raise DataError(
                f"{source}: a line is over {LONGEST_LINE:,} bytes long; expected one window a "
                "line; to find the sites in longer sequences, use scan"
            )
    yield rest + b"\n"


def _fault(text: bytes, source: str, length: int, state: NDArray[np.int64]) -> DataError:
    """Why the line at the start of `text` cannot be taken."""
    line = re.split(rb"[\r\n]", text, maxsplit=1)[0].strip()
    if not line or line[0] == _HEADER:
        return WindowLengthError(f"{source}, line {state[_FIRST_LINE]}", state[_FILLED], length)
    where, shown = f"{source}, line {state[_LINE]}", line[:40].decode(errors="replace")
    try:
        found = len(encode(line.translate(None, b" \t")))
    except DataError as error:
        if b"\0" in line:
            return DataError(f"{source} is not text; save the windows as plain text, one to a line")
        if re.search(rb'[\s,;"]', line):
            return DataError(
                f"{where}: found {shown!r}; expected only a window, so remove any title, other "
                "columns and quotes"
            )
        advice = "; if it is a heading, remove it" if state[_LINE] == 1 else ""
        return DataError(f"{where}: in {shown!r}, {error}{advice}")
    if state[_FILLED] and found == length:  # This line is whole, so the one before was short.
        return _fault(b"", source, length, state)
    return WindowLengthError(where, found + state[_FILLED], length)


@tight
def _parse(
    text: Letters, codes: NDArray[np.uint8], length: int, state: NDArray[np.int64], letters: Letters
) -> tuple[int, int]:
    """Append to `letters`; return their number, and the start of a faulty line or -1."""
    size, at = state[_FILLED], 0
    while at < len(text):
        start, before = at, size
        while True:
            byte = text[np.uint64(at)]  # Unsigned indices spare the wrap-around test.
            if codes[byte] != INVALID:
                letters[np.uint64(size)] = byte
                size += 1
            elif byte != _SPACE and byte != _TAB:
                break
            at += 1
        if size == before and (byte == _HEADER or byte == _HASH or byte == _SEMICOLON):  # noqa: SIM109
            if byte == _HEADER:
                if state[_FILLED]:
                    return size, start
                state[_MAY_WRAP] = 1
            while text[at] != _LINE_FEED and text[at] != _RETURN:
                at += 1
        elif byte != _LINE_FEED and byte != _RETURN:
            return size, start
        elif size > before:
            filled = state[_FILLED] + size - before
            if filled == length:
                state[_FILLED] = state[_MAY_WRAP] = 0
            elif filled > length or not state[_MAY_WRAP]:
                return size, start
            else:
                if not state[_FILLED]:
                    state[_FIRST_LINE] = state[_LINE]
                state[_FILLED] = filled
        at += 1
        if text[at - 1] == _RETURN and at < len(text) and text[at] == _LINE_FEED:
            at += 1
        state[_LINE] += 1
    return size, -1
