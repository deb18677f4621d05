"""Sequences that a program holds: text, or Biopython's Seq and SeqRecord."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Union

from splicewise.errors import DataError

if TYPE_CHECKING:
    from Bio.Seq import MutableSeq, Seq
    from Bio.SeqRecord import SeqRecord

OneSequence = Union[str, "Seq", "MutableSeq", "SeqRecord"]
SequenceObjects = Union[Mapping[str, OneSequence], Iterable[OneSequence], "Seq", "SeqRecord"]


def is_one_sequence(value: object) -> bool:
    # Going by the name spares importing Biopython, whose objects are iterable like collections.
    kinds = {kind.__module__ for kind in type(value).__mro__}
    return isinstance(value, str) or not kinds.isdisjoint({"Bio.Seq", "Bio.SeqRecord"})


def sequence_text(value: object) -> str | None:
    """The letters of one sequence. None for anything else: a NaN must not be read as N-A-N."""
    if isinstance(value, str):
        return value
    letters = getattr(value, "seq", value)
    return str(letters) if is_one_sequence(letters) and getattr(letters, "defined", True) else None


def named_sequences(source: object) -> Iterator[tuple[str, str]]:
    """Each sequence's name, which is the first word of its key or id, and its letters.

    >>> list(named_sequences({"one first": "ACGT"})), list(named_sequences(["AC", "GT"]))
    ([('one', 'ACGT')], [('sequence1', 'AC'), ('sequence2', 'GT')])
    """
    pairs: Iterable[tuple[object, object]]
    if hasattr(source, "items"):  # a pandas Series is no Mapping
        pairs = source.items()
    elif isinstance(source, Iterable) and not is_one_sequence(source):
        pairs = ((_id(item, f"sequence{number}"), item) for number, item in enumerate(source, 1))
    else:
        pairs = [(_id(source, "sequence"), source)]
    for number, (key, value) in enumerate(pairs, 1):
        name, text = "".join(str(key).split()[:1]), sequence_text(value)
        if not name:
            raise DataError(f"sequence {number} has no name")
        if text is None:
            raise DataError(
                f"{name} is {value!r:.40}; expected its letters, as text or as a Biopython Seq or "
                "SeqRecord"
            )
        yield name, text


def _id(item: object, otherwise: str) -> str:
    name = getattr(item, "id", None)
    return name if name and name != "<unknown id>" else otherwise


def objects_as_fasta(source: object) -> Iterator[bytes]:
    if hasattr(source, "read"):  # Its lines would pass for a list of sequences.
        raise DataError("the sequence is an open file; give its path, or its content as bytes")
    for name, text in named_sequences(source):
        if ">" in text:
            raise DataError(f"{name} holds a FASTA header; give only its bases, or FASTA as bytes")
        yield f">{name}\n{text}\n".encode()
