"""Reads the two kinds of assay: donor libraries (Wong et al. 2018) and variants (Vex-seq)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from splicewise.errors import DataError
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.formats.files import PathLike, open_text

_VARIANT_TEXT = ["strand", "reference", "variant", "REF_SEQ"]
_VARIANT_PLACES = ["start", "end", "hg19_variant_position"]


def _read(path: PathLike, separator: str, required: Sequence[str]) -> pd.DataFrame:
    with open_text(path) as stream:
        try:
            table = pd.read_csv(stream, sep=separator, dtype=str, skipinitialspace=True)
        except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
            raise DataError(f"{path} is not a table: {str(error).strip()}") from error
    table = table.dropna(how="all").dropna(how="all", axis=1)
    if table.empty:
        raise DataError(f"{path} has no rows below its first line")
    table = table.rename(columns=str.strip).map(str.strip, na_action="ignore")
    if missing := [name for name in required if name not in table]:
        raise DataError(
            f"{path} has no column {missing[0]!r}; expected a first line that names "
            f"{', '.join(required)}, separated by {'commas' if separator == ',' else 'tabs'}"
        )
    return table


def _refuse(path: PathLike, column: pd.Series, wrong: pd.Series, expected: str) -> None:
    if wrong.any():
        row = wrong.to_numpy().argmax()
        raise DataError(
            f"{path}, row {column.index[row] + 1}: {column.name} is "
            f"{str(column.iloc[row])[:40]!r}; expected {expected}"
        )


def _numbers(path: PathLike, column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce")
    _refuse(path, column, ~np.isfinite(numbers) & column.notna(), "a number such as 12.5")
    return numbers


def _dna(path: PathLike, column: pd.Series, length: str = "+") -> pd.Series:
    dna = column.str.upper().str.replace("U", "T")
    wrong = ~dna.str.fullmatch(f"[ACGT]{length}", na=False)
    _refuse(path, column, wrong, f"{length.strip('+{}')} bases of DNA or RNA".strip())
    return dna


def _other_strand(dna: str) -> str:
    return decode(reverse_complement(encode(dna)))


def read_donor_assay(path: PathLike) -> pd.DataFrame:
    """A row for each 9-mer `sequence` and `gene`, with the measured `inclusion` in per cent."""
    table = _read(path, "\t", ["ss"])
    measured = {
        name.removesuffix("_9nt").upper(): _numbers(path, table[name])
        for name in table
        if name != "ss" and "stderr" not in name.lower()
    }
    if not measured:
        raise DataError(f"{path} has no column of measurements beside ss")
    wide = pd.DataFrame({"sequence": _dna(path, table["ss"], "{9}"), **measured})
    return wide.melt("sequence", var_name="gene", value_name="inclusion").dropna()


def read_variant_assay(path: PathLike, measured: str) -> pd.DataFrame:
    """A row for each variant, on a contig of its own: the exon with equal flanks, forward strand.

    `start` and `end` are the exon's junctions, and `position`, `ref` and `alt` are as in a VCF.
    ALT_SEQ is not used: an indel in a flank has moved its far end, which is no part of the variant.
    """
    table = _read(path, ",", [*_VARIANT_PLACES, *_VARIANT_TEXT, measured])
    table = table[table[measured].notna()]
    for name in _VARIANT_PLACES:
        _refuse(path, table[name], ~table[name].str.fullmatch(r"\d+", na=False), "a position")
    _refuse(path, table["strand"], ~table["strand"].isin(["+", "-"]), "+ or -")
    first, last, position = (table[name].astype(int) for name in _VARIANT_PLACES)
    sense, width = _dna(path, table["REF_SEQ"]), last - first + 1
    flanks = sense.str.len() - width
    _refuse(path, sense, (flanks < 0) | (flanks % 2 == 1), "the exon between two equal flanks")
    sequence = sense.where(table["strand"] == "+", sense.map(_other_strand))
    variants = {
        "contig": "exon" + pd.Series(pd.factorize(sequence)[0] + 1, table.index).astype(str),
        "position": position - first + flanks // 2 + 1,
        "ref": _dna(path, table["reference"]),
        "alt": _dna(path, table["variant"]),
        "strand": table["strand"],
        "start": flanks // 2,
        "end": flanks // 2 + width,
        "sequence": sequence,
        "measured": _numbers(path, table[measured]),
    }
    return pd.DataFrame(variants).reset_index(drop=True)
