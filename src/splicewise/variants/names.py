"""Tells the inputs of `variants` apart, and gathers the names from all that are not VCF."""

import io
import os
import re
import sys
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from xopen import xopen

from splicewise.errors import DataError, UsageError
from splicewise.formats.files import DAMAGED, PathLike, display_name
from splicewise.genome.hgvs_grammar import meant_as_name

if TYPE_CHECKING:
    import polars as pl

# A name, a file (`-` is standard input), or a file's content
Input = PathLike | bytes

LARGEST_LIST = 1 << 26  # bytes
_VCF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:BCF\x02|##\w+=|#CHROM\sPOS\sID\sREF\sALT\sQUAL)")
_VCF_SUFFIX = re.compile(r"(?i)\.(?:g?vcf|bcf)(?:\.(?:b?gz|bz2|xz|zst))?$")
_LIST_SUFFIX = re.compile(r"(?i)\.(?:txt|[ct]sv|tab|list|xls[xmb]?|ods|b?gz|bz2|xz|zst)$")
_OTHER_COMPRESSION = (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


def is_vcf(source: Input) -> bool:
    """Whether an input is for the VCF reader. Standard input is left unread.

    >>> is_vcf(b"##fileformat=VCFv4.2"), is_vcf("NM_000548.5:c.976-15G>A")
    (True, False)
    """
    if isinstance(source, bytes):
        return _starts_vcf(source[: 1 << 16])
    if str(source) == "-":
        head = sys.stdin.buffer.peek(1 << 16)  # type: ignore[union-attr]
        return not head or _starts_vcf(head)
    if _VCF_SUFFIX.search(str(source)):
        return True
    if os.path.isfile(source) and os.access(source, os.R_OK):
        with open(source, "rb") as stream:
            return _starts_vcf(stream.read(1 << 16))
    # A named pipe cannot be looked into and then opened again.
    return os.path.exists(source) and not _LIST_SUFFIX.search(str(source))


def _starts_vcf(head: bytes) -> bool:
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(31).decompress(head, 1000)
        except zlib.error:
            return True  # the VCF reader names the damage
        return not head or bool(_VCF_START.match(head))
    return head.startswith(_OTHER_COMPRESSION) or bool(_VCF_START.match(head))


def read_names(inputs: Sequence[Input], column: str | None = None) -> "pl.DataFrame":
    """A row for each variant: `name`, and then the other columns of its sheet, as text.

    `column` is the header of the names, or the headers of their parts, joined by commas.

    >>> read_names(["TSC2:c.976-15G>A", b"Sample;Variant\\n007;chr16-55883-G-GG"]).rows()
    [('TSC2:c.976-15G>A', ''), ('chr16-55883-G-GG', '007')]
    """
    import polars as pl  # slow to import, and `is_vcf` does without

    from splicewise.variants.sheets import read_sheet

    tables: list[dict[str, list[str]]] = [{"name": []}]
    for source in inputs:
        if not isinstance(source, bytes) and _is_name(str(source)):
            tables.append({"name": [str(source).strip()]})
        else:
            name = "the list" if isinstance(source, bytes) else display_name(source)
            tables += read_sheet(_content(source, name), name, column)
    frames = (pl.DataFrame(table, dict.fromkeys(table, pl.String)) for table in tables)
    return pl.concat(frames, how="diagonal").fill_null("")


def _is_name(text: str) -> bool:
    if text == "-" or os.path.exists(text) or _LIST_SUFFIX.search(text) or _VCF_SUFFIX.search(text):
        return False
    if re.search(r"[:\s][cng]\.[-+*\d]+[ACGT]$", text):
        raise UsageError(f"{text} ends before its >, which the shell took; put the name in quotes")
    if meant_as_name(text):
        return True
    raise DataError(
        f"{text[:200]!r} is neither a file nor a variant's name, such as "
        "'NM_000548.5:c.976-15G>A' or chr16-2060655-G-A"
    )


def _content(source: Input, name: str) -> bytes:
    """Unlike `open_input`, this lets UTF-16 through, in which Excel saves its "Unicode text"."""
    try:
        if not isinstance(source, bytes) and str(source) == "-":
            source = sys.stdin.buffer.read(LARGEST_LIST + 1)
        raw = io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")  # noqa: SIM115
        with raw, xopen(raw, "rb", threads=0) as stream:
            content = stream.read(LARGEST_LIST + 1)
    except (OSError, *DAMAGED) as error:
        raise DataError(f"cannot read {name}: {getattr(error, 'strerror', '') or error}") from error
    if len(content) > LARGEST_LIST:
        raise DataError(f"{name} is no VCF, and a list may have {LARGEST_LIST >> 20} MB; split it")
    return content
