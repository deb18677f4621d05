"""DNA as arrays of small codes."""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.errors import DataError

Bases = NDArray[np.uint8]

A, C, G, T = range(4)
N = 4  # any ambiguity code
BREAK = 5  # between records packed into one array; no model reads across it
INVALID = 255

CODES = np.full(256, INVALID, np.uint8)
for _code, _letters in enumerate(("A", "C", "G", "TU", "NRYSWKMBDHVX")):
    CODES[list((_letters + _letters.lower()).encode())] = _code

LETTERS = np.frombuffer(b"ACGTN|", np.uint8)


def encode(sequence: str | bytes) -> Bases:
    """Codes for DNA or RNA in either case.

    >>> encode("ACguN")
    array([0, 1, 2, 3, 4], dtype=uint8)
    """
    raw = sequence.encode() if isinstance(sequence, str) else sequence
    bases = np.frombuffer(bytearray(raw).translate(CODES.tobytes()), np.uint8)
    if bases.size and bases.max() == INVALID:
        at = int(bases.argmax())
        letter = raw[at : at + 4].decode(errors="replace")[0]
        hint = "; this looks like protein, not DNA" if letter.upper() in "EFILPQ" else ""
        raise DataError(f"{letter!r} at position {at + 1} is not a nucleotide code{hint}")
    return bases


def decode(bases: Bases) -> str:
    """Upper-case DNA for codes."""
    return LETTERS[bases].tobytes().decode()


def reverse_complement(bases: Bases) -> Bases:
    """The other strand; of each row, for a matrix. Junction `j` becomes `length - j`.

    >>> decode(reverse_complement(encode("AACGN")))
    'NCGTT'
    """
    other = np.empty(bases.shape, np.uint8)
    _reverse_rows(*np.atleast_2d(np.require(bases, np.uint8, ["C", "W"]), other))
    return other


@kernel
def _reverse_rows(rows: Bases, other: Bases) -> None:
    length = rows.shape[1]
    for row in range(len(rows)):
        source, target = rows[row], other[row]
        for at in range(length):
            base = source[np.uint64(length - 1 - at)]
            target[at] = base ^ np.uint8(3) if base < N else base
