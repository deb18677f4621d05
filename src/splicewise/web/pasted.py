"""Turns sequence as people paste it into FASTA. Lines keep their numbers, for error messages."""

import re

from splicewise.formats.spreadsheets import defuse_formula
from splicewise.web.refusals import Refusal

MAX_RECORDS = 100_000
LONGEST_NAME = 250  # it is repeated in every row of the reply

_DIGITS = b"0123456789"
_CLASSES = bytes(ord("0" if byte in _DIGITS else " " if byte <= 32 else "A") for byte in range(256))
_HEADER = re.compile(rb"(\n[ \t]*[>;].*)")
_NAME = re.compile(rb"(\n[ \t]*>[\0-\t\v- ]*)([^\0- ]*)")
_FLAT_FILE = re.compile(rb"\s*(?:(?:LOCUS|ID(?=   )) +([^\s;]+)|(?=ORIGIN\s))")
_FLAT_SEQUENCE = re.compile(rb"\n[ \t]*(?:ORIGIN\b|SQ   ).*")
_FLAT_END = re.compile(rb"(?<=\n)//")


def to_fasta(text: str, max_letters: int, field: str = "sequence") -> bytes:
    r"""FASTA, a bare or numbered sequence, or GenBank, EMBL or UniProt entries.

    >>> to_fasta("ORIGIN\n  1 gatc ctcc\n  9 at\n//", 100).split()
    [b'>sequence', b'gatc', b'ctcc', b'at']
    """
    plain = text.replace("\ufeff", "").replace("\xa0", " ").encode(errors="replace")
    plain = b"\n" + plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if _FLAT_FILE.match(plain):
        entries = _split(_FLAT_END, plain, field)
        plain = b"".join(_flat_to_fasta(entry, field) for entry in entries)

    pieces = _split(_HEADER, plain, field)
    pieces[::2] = map(_without_positions, pieces[::2])
    letters = sum(len(piece.translate(None, b" \t\n")) for piece in pieces[::2])
    if not letters:
        raise Refusal("there is no sequence here; paste one, or choose a FASTA file", field)
    if letters > max_letters:
        raise Refusal.too_large(f"{letters:,} bases or residues", f"{max_letters:,}", field)
    fasta = b"".join(pieces)
    if any(len(name) > LONGEST_NAME for _, name in _NAME.findall(fasta)):
        raise Refusal(f"a name is over {LONGEST_NAME} letters long; put a space in it", field)
    return fasta[1:]


def defuse_names(fasta: bytes) -> bytes:
    r"""Mark as text the names that a spreadsheet would run.

    >>> defuse_names(b">=A1 one\nAC\n>two\nGT")
    b">'=A1 one\nAC\n>two\nGT"
    """
    return _NAME.sub(lambda m: m[1] + defuse_formula(m[2].decode()).encode(), b"\n" + fasta)[1:]


def _split(separator: re.Pattern[bytes], text: bytes, field: str) -> list[bytes]:
    pieces = separator.split(text, MAX_RECORDS + 1)
    if len(pieces) > (MAX_RECORDS + 1) * (separator.groups + 1):
        raise Refusal.too_large("too many sequences", f"{MAX_RECORDS:,}", field)
    return pieces


def _without_positions(lines: bytes) -> bytes:
    """Drops a closing // and the numbers that stand alone.

    One that touches a letter stays, for the reader to refuse: "chr1" is a header that lacks its >,
    though c, h and r are all nucleotide codes.
    """
    if lines.rstrip().endswith(b"//"):
        lines = b"".join(lines.rsplit(b"//", 1))
    classes = lines.translate(_CLASSES)
    if b"0" not in classes:
        return lines
    end = min((at for at in map(classes.find, (b"0A", b"A0")) if at >= 0), default=len(lines))
    return lines[:end].translate(None, _DIGITS) + lines[end:]


def _flat_to_fasta(entry: bytes, field: str) -> bytes:
    if not entry.strip():
        return entry
    head, start = _FLAT_FILE.match(entry), _FLAT_SEQUENCE.search(entry)
    if not head or not start:
        raise Refusal("an entry lacks its LOCUS or ID line, or its ORIGIN or SQ section", field)
    skipped = b"\n" * entry.count(b"\n", 0, start.end())
    return skipped + b">" + (head[1] or b"sequence") + entry[start.end() :]
