"""Notices a title without its >. Many, such as KRAS and CAT, would pass for sequence."""

import polars as pl

_SHORT = 20  # characters
_ODD_SHARE = 0.2
_ODD = {"dna": r"[^ACGTUNacgtun\s]", "protein": r"[^A-Z*]"}


def find_title(fasta: bytes, protein: bool = False) -> int | None:
    r"""The number of the first line that looks more like a title than like the sequence below it.

    Such a line is short and opens the text or a paragraph, or else its letters are unusual.

    >>> [find_title(text) for text in (b"CAT\nACGTACGT", b">a\nACGTACGT\nHBB\nACGT", b"ACGT\nAC")]
    [1, 3, None]
    """
    text, size = pl.col("text"), pl.col("size")
    lines = pl.Series("text", [fasta.decode(errors="replace")]).str.split("\n").explode()
    odd = text.str.count_matches(_ODD["protein" if protein else "dna"]) >= _ODD_SHARE * size
    bare = ~(text.str.starts_with(">") | text.str.starts_with(";"))
    shorter, plain_below = size < size.shift(-1), ~odd.shift(-1)
    opens = pl.col("line").diff().fill_null(2) > 1
    if protein:
        suspect = opens & (shorter & (size <= _SHORT) | odd & plain_below)
    else:
        suspect = plain_below & (opens & shorter & (size <= _SHORT) | odd & (opens | shorter))
    found = (
        pl.LazyFrame(lines.str.strip_chars())
        .with_row_index("line", 1)
        .with_columns(size=text.str.len_bytes())
        .filter(size > 0)
        .filter(bare & bare.shift(-1) & suspect)
    )
    return found.select(pl.col("line").min()).collect().item()
