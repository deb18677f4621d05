"""Finds a sheet's header, and the column or columns that name its variants."""

import re
from collections.abc import Callable, Iterator
from itertools import count, product

from splicewise.errors import DataError
from splicewise.genome.hgvs_grammar import looks_like_change, looks_like_name, meant_as_name, tidy

Rows = list[list[str]]
Table = dict[str, list[str]]
Choice = tuple[int, ...]  # the columns whose cells make a name

SAMPLE = 500  # rows that decide the columns
_TRANSCRIPT = re.compile(r"(?i)[NX][MR]_\d|ENS[A-Z]*T\d|LRG_\d+t")
_GENE = re.compile(r"(?i)(?:hgnc|gene)?[ _.]?(?:gene|symbol|name)(?<!^name)|gene\.refgene|gen")
_BUILD = r"(?:[ _.(]*(?:grch3[78]|hg19|hg38|b3[78]|vcf)\)?)?"
_COORDINATES = [
    re.compile(rf"(?i)#?{_BUILD}[ _.]?(?:{words}){_BUILD}")
    for words in (
        "chr|chrom|chromosome|contig",
        "pos|position|start|start[ _]position",
        "ref|reference|ref(?:erence)?[ _.]?allele",
        "alt|alternat(?:iv)?e|alt(?:ernat(?:iv)?e)?[ _.]?allele",
    )
]
_TITLE_OF_NAMES = re.compile(r"(?i)hgvs|variant|name|mutation|change|cdna")


def find_names(
    rows: Rows, source: str, column: str | None, whole_only: bool = False
) -> Table | None:
    """`name` and the other columns, or None if no column names variants.

    With `whole_only`, fragments of names and rs numbers do not make a column one of names.
    """
    width = max(map(len, rows), default=0)
    if width > 16_384 or width * len(rows) > 50_000_000:
        raise DataError(f"{source} has {len(rows):,} rows of up to {width:,} cells; split it")
    rows = [row + [""] * (width - len(row)) for row in rows]
    found = _detect(rows[:SAMPLE], source, whole_only) if column is None else _asked(rows, column)
    if found is None:
        return None
    choice, first = found
    header = [cell.strip() for cell in rows[first - 1]] if first else [""] * width
    body = [row for row in rows[first:] if not first or row != rows[first - 1]]
    table = {"name": [_name(row, choice) for row in body]}
    for at, title in enumerate(header):
        cells = [row[at] for row in body]
        if (at,) != choice and (title or any(map(str.strip, cells))):
            title = title or f"column_{at + 1}"
            labels = (title if copy == 1 else f"{title}_{copy}" for copy in count(1))
            table[next(label for label in labels if label not in table)] = cells
    return table if body else None


def _name(row: list[str], choice: Choice) -> str:
    cells = [row[at].strip() for at in choice]
    if not any(cells):
        return ""
    if len(cells) == 4:
        position = re.sub(r"[.,]0{1,2}$", "", tidy(cells[1]))
        if re.fullmatch(r"\d{1,3}(?: \d{3})+|\d{1,3}(?:\.\d{3})+", position):
            position = re.sub(r"\D", "", position)
        return "-".join([cells[0].removesuffix(".0"), position, *cells[2:]])
    return cells[-1] if len(cells) == 2 and looks_like_name(cells[-1]) else ":".join(cells)


def _asked(rows: Rows, column: str) -> tuple[Choice, int] | None:
    """The columns with the user's headers, and the first row below those."""
    for wanted in ([column], column.split(",")):
        for at, row in enumerate(rows[:SAMPLE]):
            for fold in (str.strip, lambda text: text.strip().casefold()):
                titles = [fold(cell) for cell in row]
                if all(fold(each) in titles for each in wanted):
                    choice = tuple(titles.index(fold(each)) for each in wanted)
                    return _completed(rows[:SAMPLE], choice), at + 1
    return None


def _completed(rows: Rows, choice: Choice) -> Choice:
    """A column of bare c. changes takes the sheet's one column of transcripts or genes along."""
    for pairs in (_with_transcripts(rows), _with_genes(rows)):
        if len(fitting := [pair for pair in pairs if pair[1:] == choice]) == 1:
            return fitting[0]
    return choice


def _detect(rows: Rows, source: str, whole_only: bool) -> tuple[Choice, int] | None:
    """The columns that name most rows' variants, and the first row below the header."""
    singles: list[Choice] = [(at,) for at in range(len(rows[0]))] if rows else []
    ways = [singles, _with_transcripts(rows), list(_coordinates(rows)), _with_genes(rows)]
    hits = {choice: _count(rows, choice, looks_like_name) for way in ways for choice in way}
    if not any(hits.values()) and not whole_only:
        hits |= {choice: _count(rows, choice, meant_as_name) for choice in singles}
    if not (most := max(hits.values(), default=0)):
        return None
    best = next(good for way in ways if (good := [each for each in way if 2 * hits[each] > most]))
    first = _first_row(rows, best[0])
    if len(best) > 1:
        titles = rows[first - 1] if first else [f"column_{at + 1}" for (at,) in singles]
        options = " or ".join(
            repr(",".join(titles[at].strip() for at in each)) for each in best[:9]
        )
        advice = "choose with --column" if first else "give them headers, and choose with --column"
        raise DataError(f"{source} could have its variants in {options}; {advice}")
    return best[0], first


def _count(rows: Rows, choice: Choice, test: Callable[[str], object]) -> int:
    return sum(bool(test(name)) for row in rows if (name := _name(row, choice)))


def _columns_of(rows: Rows, test: Callable[[str], object]) -> list[int]:
    return [at for at in range(len(rows[0]) if rows else 0) if _count(rows, (at,), test)]


def _titled(rows: Rows, title: re.Pattern[str]) -> list[int]:
    return _columns_of(rows[:50], title.fullmatch)


def _with_transcripts(rows: Rows) -> list[Choice]:
    transcripts = _columns_of(rows, lambda cell: _TRANSCRIPT.match(cell) and ":" not in cell)
    return _paired(transcripts, rows)


def _with_genes(rows: Rows) -> list[Choice]:
    return _paired(_titled(rows, _GENE), rows)


def _paired(references: list[int], rows: Rows) -> list[Choice]:
    changes = _columns_of(rows, _is_transcript_change) if references else []
    return [(left, right) for left in references[:9] for right in changes[:9] if left != right]


def _is_transcript_change(cell: str) -> bool:
    return cell[0] in "cnCN" and looks_like_change(cell)


def _coordinates(rows: Rows) -> Iterator[Choice]:
    """Only headers tell REF from ALT, so a sheet without any must have them in VCF's order."""
    yield from product(*(_titled(rows, title)[:3] for title in _COORDINATES))
    for choice in ((0, 1, 2, 3), (0, 1, 3, 4)):
        if rows and len(rows[0]) > choice[-1] and looks_like_name(_name(rows[0], choice)):
            yield choice
            return


def _first_row(rows: Rows, choice: Choice) -> int:
    """The row below the header, which may have a title above it and unreadable names below it."""
    first = next(at for at, row in enumerate(rows) if meant_as_name(_name(row, choice)))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[: first + 1]]
    above = [at for at in range(first) if 2 * filled[at] > filled[first] or filled[at] > 2]

    def rank(at: int) -> tuple[bool, int, int]:
        title = rows[at][choice[-1]].strip()
        known = bool(_TITLE_OF_NAMES.search(title) or _COORDINATES[-1].fullmatch(title))
        return known, filled[at], at if known else -at

    return max(above, key=rank) + 1 if above else 0
