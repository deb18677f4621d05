"""Reads a list or a sheet of variants, be it text or a workbook, as rows of text cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from datetime import date, time
from itertools import product

from splicewise.errors import DataError
from splicewise.genome.hgvs_grammar import looks_like_name, meant_as_name
from splicewise.variants.sheet_columns import Rows, Table, find_names

DELIMITERS = "\t;,|"
SAMPLE = 1000  # rows that decide the delimiter
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheet(content: bytes, source: str, column: str | None = None) -> list[Table]:
    """A table for the text, or for each visible sheet of the workbook that has variants."""
    if content.startswith(_WORKBOOK):
        grids = dict(_worksheets(content, source))
        tables = {
            title: table
            for title, rows in grids.items()
            if (table := find_names(rows, f"{source}, sheet {title}", column))
        }
        if len(tables) > 1:
            for title, table in tables.items():
                label = "sheet"
                while label in table:
                    label += "_"
                table[label] = [title] * len(table["name"])
        if tables:
            return list(tables.values())
        raise _no_names(source, column, next((rows for rows in grids.values() if rows), []))
    text = _decode(content, source)
    splits = _splits(text)
    lines = [[" ".join(row).strip()] for row in _rows(text, "\t")]
    has_header = splits and lines and len(splits[0][0]) > 1 and not meant_as_name(lines[0][0])
    for whole_only, rows in product((True, False), splits if has_header else [*splits, lines]):
        table = find_names(rows, source, column, whole_only)
        # Without a header, a comma may part a list's thousands instead of a table's columns.
        is_plain = has_header or column or rows is lines
        if table and (is_plain or len(table["name"]) < len(lines) or _cuts_no_name(table, lines)):
            return [table]
    raise _no_names(source, column, splits[0] if splits else lines)


def _cuts_no_name(table: Table, lines: Rows) -> bool:
    names, uncut = table["name"][-SAMPLE:], (line for (line,) in lines[-SAMPLE:])
    return sum(map(looks_like_name, names)) >= sum(map(looks_like_name, uncut))


def _decode(content: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    # Spreadsheets save text in one of these three.
    found = from_bytes(content, threshold=10, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None or "\0" in (text := str(found)):
        raise DataError(f"{source} is neither text nor a workbook; expected a VCF or a list")
    return text.removeprefix("\ufeff").rstrip("\x1a")


def _rows(text: str, delimiter: str) -> Rows:
    """The rows that hold anything. A line with nothing but a # and a remark is a comment."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error:  # a quotation mark that is part of a cell must not swallow the rows below
        rows = [line.split(delimiter) for line in text.splitlines()]
    filled = (row for row in rows if any(map(str.strip, row)))
    return [row for row in filled if not row[0].startswith("#") or any(row[1:])]


def _splits(text: str) -> list[Rows]:
    """The text cut at each delimiter that most lines have, with the most regular cut first."""
    ranked = []
    for delimiter in DELIMITERS:
        if delimiter in text:
            rows = _rows(text, delimiter)
            widths = Counter(len(row) for row in rows[:SAMPLE] if len(row) > 1)
            most = 2 * widths.total() >= len(rows[:SAMPLE])
            if widths and (most or _ends_as_table(rows, widths)):
                ranked.append((max(widths.values()), rows))
    return [rows for _, rows in sorted(ranked, key=lambda each: -each[0])]


def _ends_as_table(rows: Rows, widths: Counter[int]) -> bool:
    """Whether a delimiter that few lines have still parts a table, below a long title."""
    return widths.total() > 1 and all(len(row) > 1 for row in rows[-widths.total() :])


def _worksheets(content: bytes, source: str) -> Iterator[tuple[str, Rows]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                rows = ([_as_text(cell) for cell in row] for row in cells)
                yield sheet.name, [row for row in rows if any(map(str.strip, row))]
    except CalamineError as error:
        raise DataError(
            f"{source} cannot be read as a workbook ({error}); save it as CSV"
        ) from error


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet keeps, and no ".0"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _no_names(source: str, column: str | None, rows: Rows) -> DataError:
    if not rows:
        return DataError(f"{source} is empty; expected a VCF, or a list or sheet of variants")
    if rows[0][0].startswith(">"):
        return DataError(f"{source} looks like FASTA, which goes after --genome")
    widest = max(rows[:20], key=lambda row: sum(map(bool, row)))
    cells = ", ".join(repr(cell[:30]) for cell in widest[:30] if cell)
    if column is not None:
        return DataError(f"{source} has no column {column!r} with rows below it; found {cells}")
    return DataError(
        f"{source} has no column of names such as NM_000548.5:c.976-15G>A or chr16-2060655-G-A; "
        f"found {cells}. Say with --column which columns hold the names, or their parts"
    )
