"""UniProt's table export, InterPro's entry list, and lists of proteins from the literature."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from splicewise.errors import DataError
from splicewise.formats.files import PathLike, open_text
from splicewise.formats.proteins import clean_sequence

# Our name for each column, and UniProt's names for it, today's first.
COLUMNS = {
    "accession": ["Entry"],
    "sequence": ["Sequence"],
    "gene": ["Gene Names (primary)"],
    "keywords": ["Keywords"],
    "go": ["Gene Ontology IDs"],
    "domains": ["InterPro", "Cross-reference (InterPro)", "Pfam", "Cross-reference (Pfam)"],
}
PAGE = 500
_SEILER_COLUMNS = ["SwissProt Accession -Barbosa", "Gene Symbol -Barbosa", "Gene Symbol"]


def read_uniprot(path: PathLike) -> pd.DataFrame:
    """A row for each protein, sorted by accession, with the columns of `COLUMNS` as text.

    Only `Entry` and `Sequence` must be there. Several terms in a cell are joined by `;`.
    """
    table = _read_table(path, required=["Entry", "Sequence"])
    proteins = pd.DataFrame(index=table.index)
    for ours, theirs in COLUMNS.items():
        found = [name for name in map(_plain, theirs) if name in table]
        proteins[ours] = table[found[0]] if found else ""
    for column in ("gene", "keywords", "go", "domains"):
        proteins[column] = proteins[column].str.replace(r"\s*;\s*", ";", regex=True).str.strip(";")
    proteins["sequence"] = proteins["sequence"].map(clean_sequence)
    proteins = proteins.drop_duplicates()
    faults = {
        "has no accession": proteins["accession"] == "",
        "has no sequence of amino-acid letters": ~proteins["sequence"].str.fullmatch("[A-Z]+"),
        "repeats an accession with other values": proteins["accession"].duplicated(),
    }
    for fault, rows in faults.items():
        if rows.any():
            line = rows.idxmax()
            raise DataError(f"{path}, line {line}: entry {proteins['accession'][line]!r} {fault}")
    if len(proteins) == PAGE:
        raise DataError(
            f"{path} has exactly {PAGE} proteins, as one page of a UniProt search does. For the "
            "whole table, put stream in place of search in its address, and leave out size"
        )
    return proteins.sort_values("accession", ignore_index=True)


def has_term(cells: pd.Series, terms: Iterable[str]) -> pd.Series:
    """Which cells hold one of the terms, whole and in any letter case.

    >>> has_term(pd.Series(["tRNA-binding", "Zinc;RNA-binding"]), ["RNA-binding"]).tolist()
    [False, True]
    """
    wanted = {term.lower() for term in terms}
    return cells.map(lambda cell: not wanted.isdisjoint(cell.lower().split(";"))).astype(bool)


def read_domain_names(path: PathLike) -> dict[str, str]:
    """The names in InterPro's `entry.list`, by identifier."""
    table = _read_table(path, required=["ENTRY_AC", "ENTRY_NAME"])
    return dict(zip(table["entryac"], table["entryname"], strict=True))


def read_literature(path: PathLike) -> list[list[str]]:
    """For each listed protein, the accessions and gene symbols to try, best first.

    The file is Table S1 of Seiler et al. 2018 (`.xlsx`), whose Barbosa-Morais rows are taken, or
    text with one protein on each line.
    """
    if Path(path).suffix.lower() == ".xlsx":
        return _barbosa_morais(path)
    with open_text(path) as lines:
        rows = [re.findall(r"[^\s,;\"']+", line.partition("#")[0]) for line in lines]
    return [names for names in rows if names]


def _barbosa_morais(path: PathLike) -> list[list[str]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the sheet's formatting
            sheet = pd.read_excel(path, header=3, usecols=_SEILER_COLUMNS, dtype=str)
    except (ValueError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{path} is not Table S1 of Seiler et al. 2018 ({error}). Save a list of your own as "
            "text, with one accession or gene symbol on each line"
        ) from error
    sheet = sheet[_SEILER_COLUMNS]
    part_a = sheet[~sheet.isna().all(axis=1).cummax()]
    listed = part_a.dropna(subset=_SEILER_COLUMNS[:2], how="all").fillna("")
    return [re.findall(r"[\w.-]+", " ".join(row)) for row in listed.itertuples(index=False)]


def _plain(title: str) -> str:
    """A column's name without the case, spacing and punctuation that editors change."""
    return re.sub(r"[\W_]", "", title.lower())


def _read_table(path: PathLike, required: list[str]) -> pd.DataFrame:
    """Tab-separated text under plain column names, indexed by line number."""
    csv.field_size_limit(1 << 24)
    with open_text(path) as stream:
        reader = csv.reader(stream, delimiter="\t")
        rows = {line: [cell.strip() for cell in row] for line, row in enumerate(reader, 1)}
    rows = {line: row for line, row in rows.items() if any(row)}
    titles = rows.pop(min(rows)) if rows else []
    header = list(map(_plain, titles))
    if missing := [name for name in required if _plain(name) not in header]:
        raise DataError(
            f"{path} has no column {missing[0]!r}; expected tab-separated text whose first line "
            f"names the columns, but it starts with {' '.join(titles)[:40]!r}"
        )
    for line, row in rows.items():
        if len(row) < len(header) or any(row[len(header) :]):
            raise DataError(f"{path}, line {line}: found {len(row)} cells; expected {len(header)}")
    # Pages that were saved one after another each bring the header.
    kept = {line: row[: len(header)] for line, row in rows.items() if row != titles}
    if not kept:
        raise DataError(f"{path} has a header but no rows")
    table = pd.DataFrame(list(kept.values()), index=list(kept), columns=header)
    return table.loc[:, ~table.columns.duplicated()]
