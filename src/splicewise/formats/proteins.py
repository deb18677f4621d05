"""Protein FASTA, and residues as arrays.

U counts as C and O as K, the residues that they are made from. B, J, Z and X are unknown
residues. A stop, written `*` or (by gffread) `.`, is dropped at the end and is unknown elsewhere.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, display_name, open_text
from splicewise.formats.objects import SequenceObjects, named_sequences

# A plain or compressed file (`-` is standard input), the content of a FASTA file (which needs no
# header if it is one sequence), sequences by name, or Biopython's objects
ProteinSource = PathLike | bytes | SequenceObjects
_Record = tuple[str, str, str]  # where it was found, its name and its sequence

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"  # in the order of PSI-BLAST's columns
UNKNOWN = len(AMINO_ACIDS)
BATCH_RESIDUES = 1 << 19
LONGEST_PROTEIN = 1_000_000

_CODES = np.full(256, UNKNOWN, np.uint8)
_CODES[list(f"{AMINO_ACIDS}UO".encode())] = [*range(UNKNOWN), *map(AMINO_ACIDS.index, "CK")]
_NOT_A_RESIDUE = re.compile(r"[^A-Za-z*.\s]|\.{3}")  # a run of dots is a gap, not stops
_NUCLEOTIDES = re.compile("[ACGTUNRYKMSWBDHV]+")


class Proteins(NamedTuple):
    """Names, and sequences in upper case."""

    names: list[str]
    sequences: list[str]


class Packed(NamedTuple):
    """Sequence `i` is `residues[bounds[i]:bounds[i + 1]]`, as positions in `AMINO_ACIDS`."""

    residues: NDArray[np.uint8]
    bounds: NDArray[np.int64]


def pack(sequences: Sequence[str]) -> Packed:
    """Encode upper-case sequences into one array.

    >>> pack(["ARU", "X"]).residues.tolist()
    [0, 1, 4, 20]
    """
    letters = np.frombuffer("".join(sequences).encode(), np.uint8)
    return Packed(_CODES[letters], np.cumsum([0, *map(len, sequences)]))


def clean_sequence(text: str) -> str:
    """Upper case, without spaces or a final stop."""
    return "".join(text.split()).upper().replace(".", "*").rstrip("*").replace("*", "X")


def read_proteins(
    source: ProteinSource, batch_residues: int = BATCH_RESIDUES, refuse_dna: bool = True
) -> Iterator[Proteins]:
    """Batches of whole proteins. A name is the first word of a header.

    >>> next(read_proteins({"one first": "mkv*", "two": "WU"}))
    Proteins(names=['one', 'two'], sequences=['MKV', 'WU'])
    """
    if isinstance(source, str | os.PathLike):
        with open_text(source) as stream:
            shown = display_name(source)
            yield from _batches(_parse(stream, shown, 1), shown, batch_residues, refuse_dna)
        return
    if isinstance(source, bytes):
        text = source.decode("utf-8-sig", errors="backslashreplace")
        named = text if ">" in text or not text.strip() else f">sequence\n{text}"
        records = _parse(StringIO(named, newline=None), "the input", int(named is text))
    else:
        records = _from_objects(source)
    yield from _batches(records, "the input", batch_residues, refuse_dna)


def _batches(
    records: Iterable[_Record], shown: str, batch_residues: int, refuse_dna: bool
) -> Iterator[Proteins]:
    batch, size, empty = Proteins([], []), 0, True
    for place, name, sequence in records:
        if not sequence:
            raise DataError(f"{place}: {name} has no sequence; add it or remove it")
        if refuse_dna and _is_dna(sequence):
            raise DataError(
                f"{place}: {name} looks like DNA or RNA; expected protein, so translate it first"
            )
        batch.names.append(name)
        batch.sequences.append(sequence)
        size += len(sequence) + 100  # a short protein has as many features as a long one
        empty = False
        if size >= batch_residues:
            yield batch
            batch, size = Proteins([], []), 0
    if empty:
        raise DataError(f"{shown} holds no sequences; expected FASTA, such as >name then MSYGR...")
    if batch.names:
        yield batch


def _from_objects(source: SequenceObjects) -> Iterator[_Record]:
    for number, (name, text) in enumerate(named_sequences(source), 1):
        place = f"the input, protein {number}"
        if problem := _problem(text, named=True):
            raise DataError(f"{place}: in {name}, {problem}")
        if len(text) > LONGEST_PROTEIN:
            raise _too_long(place, name)
        yield place, name, clean_sequence(text)


def _parse(stream: Iterable[str], shown: str, first_line: int) -> Iterator[_Record]:
    place, name, size = "", "", 0
    pieces: list[str] = []
    for number, line in enumerate(map(str.strip, stream), first_line):
        if name and line.isalpha() and line.isascii():
            pass  # nearly every line, so it is spared the tests below
        elif line.startswith(">"):
            if name:
                yield place, name, clean_sequence("".join(pieces))
            place = f"{shown}, line {number}"
            if line == ">":
                raise DataError(f"{place}: the header has no name; expected >name")
            name, pieces, size = line[1:].split(maxsplit=1)[0], [], 0
            continue
        elif not line or line.startswith(";"):
            continue
        elif problem := _problem(line, named=bool(name)):
            raise DataError(f"{shown}, line {number}: {problem}")
        pieces.append(line)
        size += len(line)
        if size > LONGEST_PROTEIN:
            raise _too_long(place, name)
    if name:
        yield place, name, clean_sequence("".join(pieces))


def _too_long(place: str, name: str) -> DataError:
    return DataError(
        f"{place}: {name} is over {LONGEST_PROTEIN:,} letters long, so it looks like DNA; "
        "expected protein"
    )


def _problem(line: str, named: bool) -> str | None:
    if not named:
        return f"found {line[:30]!r}; expected a FASTA header such as >name before any other text"
    found = _NOT_A_RESIDUE.search(line)
    if found is None:
        return None
    if found.group() == ">":
        return "a header starts in the middle of the line; put a line break before the >"
    if found.group() in ("-", "..."):
        return f"found the alignment gap {found.group()!r}; expected protein, so remove the gaps"
    return f"found {found.group()!r}; expected one-letter amino-acid codes"


def _is_dna(sequence: str) -> bool:
    """Every nucleotide letter is an amino acid too, so the shortest sequences pass as protein."""
    if len(sequence) < 8 or not _NUCLEOTIDES.fullmatch(sequence):
        return False
    return sum(map(sequence.count, "ACGTUN")) >= 0.9 * len(sequence)
