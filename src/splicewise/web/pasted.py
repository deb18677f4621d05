"""Turns sequence as people paste it into FASTA. Lines keep their numbers, for error messages."""

import re

from splicewise.formats.spreadsheets import defuse_formula
from splicewise.web.refusals import Refusal
from splicewise.web.titles import find_title

MAX_RECORDS = 100_000
LONGEST_NAME = 250  # it is repeated in every row of the reply

_DIGITS = b"0123456789"
_CLASSES = bytes(ord("0" if byte in _DIGITS else " " if byte <= 32 else "A") for byte in range(256))
_HEADER = re.compile(rb"(\n[ \t]*[>;].*)")
_NAME = re.compile(rb"(\n[ \t]*>[\0-\t\v- ]*)([^\0- ]*)")
_FLAT_HEAD = re.compile(rb"\n[ \t]*(?:LOCUS|ID(?=   )) +([^\s;]+)")
_FLAT_SEQUENCE = re.compile(rb"\n[ \t]*(?:ORIGIN\b|SQ   ).*")
_NEXT_ENTRY = re.compile(rb"\n(?:LOCUS |ID   )")
_ORIGIN_ALONE = re.compile(rb"\s*(?=\n[ \t]*ORIGIN\s)()")
_NCBI_HEADING = re.compile(rb"\n(?:NCBI Reference Sequence|GenBank): ")
_FLAT_END = re.compile(rb"(?<=\n)//")


def to_fasta(text: str, max_letters: int, field: str = "sequence", protein: bool = False) -> bytes:
    r"""FASTA, a bare or numbered sequence, or GenBank, EMBL or UniProt entries, or a mix.

    >>> to_fasta("ORIGIN\n  1 gatc ctcc\n  9 at\n//", 100).split()
    [b'>sequence', b'gatc', b'ctcc', b'at']
    """
    plain = text.replace("\ufeff", "").replace("\xa0", " ").encode(errors="replace")
    plain = b"\n" + plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if plain.lstrip().startswith(b"@"):
        raise Refusal("this looks like FASTQ; give FASTA here, or use the command line", field)
    if _FLAT_HEAD.search(plain) or _ORIGIN_ALONE.match(plain):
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
    if line := find_title(fasta[1:], protein):
        words = plain.split(b"\n", line + 1)[line].strip()[:40].decode(errors="replace")
        advice = "if it is a title, put > before it; if not, join it to the next line"
        question = f"is line {line}, “{words}”, a title or sequence? {advice.capitalize()}"
        raise Refusal(question, field, title_line=line)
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
    """The text up to a //. FASTA may come before the entry, as when several files are joined."""
    head = _FLAT_HEAD.search(entry) or _ORIGIN_ALONE.match(entry)
    if not head and entry.lstrip()[:1] in b">":
        return entry
    if not head:
        raise Refusal("the text after a // has no LOCUS or ID line, and no >name", field)
    # The last counts, since a line of a comment or of a paper's title may start with ORIGIN too.
    if not (starts := list(_FLAT_SEQUENCE.finditer(entry, head.start()))):
        advice = "at NCBI, choose “GenBank (full)” or FASTA"
        raise Refusal(f"an entry has no ORIGIN or SQ section, so no sequence; {advice}", field)
    if _NEXT_ENTRY.search(entry, head.end()):
        raise Refusal("an entry lacks the // that ends it", field)
    above, end = entry[: head.start()], starts[-1].end()
    if _NCBI_HEADING.search(above) and not _HEADER.search(above):
        above = b""  # copied along with the entry from NCBI's web page
    skipped = b"\n" * entry.count(b"\n", len(above), end)
    return above + skipped + b">" + (head[1] or b"sequence") + entry[end:]
