"""How a study writes its part of the report: claims, findings, text, tables and figures."""

import json
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from splicewise.formats.files import open_output
from splicewise.formats.spreadsheets import defuse_formula

MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
ROWS_SHOWN = 200
DOTS_PER_INCH = 150


class Measure(NamedTuple):
    """One of a study's main numbers, with the published one if there is one."""

    name: str  # unique in its study, and the same in every run, so that runs can be compared
    found: float
    published: float | None = None
    style: str = ".3f"  # a format, such as ".1%"

    def described(self) -> dict[str, Any]:
        published = None if self.published is None else float(self.published)
        return {
            "name": self.name,
            "found": float(self.found),
            "published": published,
            "found_text": f"{self.found:{self.style}}",
            "published_text": "" if published is None else f"{published:{self.style}}",
        }


class Section:
    """One study's part, in the order of the calls. All text is Markdown.

    `path` is the section.json to write; tables and figures go into folders beside it.
    `data` says which data this run used.
    """

    def __init__(self, path: str | Path, title: str, about: str, data: str) -> None:
        self.path = Path(path)
        self.header = {
            "title": title,
            "about": MARKDOWN.render(about),
            "data": MARKDOWN.render(data),
        }
        self.claims: list[dict[str, Any]] = []
        self._measures: dict[str, Measure] = {}
        self.stand_ins: list[str] = []
        self.findings: list[str] = []
        self.blocks: list[dict[str, Any]] = []
        for folder in ("tables", "figures"):
            (self.path.parent / folder).mkdir(parents=True, exist_ok=True)

    def claim(self, text: str, measures: Sequence[Measure], held: bool | None, test: str) -> None:
        """A row of the report's first screen: a headline claim in plain text, and how it fared.

        `held` is computed from the results, or is None if this run cannot judge the claim.
        `test` says briefly what decided it, with its P value, or why it cannot be judged.
        """
        for measure in measures:
            self.measure(measure)
        verdict = "not judged" if held is None else "held" if held else "did not hold"
        described = [measure.described() for measure in measures]
        self.claims.append({"text": text, "measures": described, "verdict": verdict, "test": test})

    def measure(self, measure: Measure) -> None:
        """A main number outside any claim. Sweeps plot these, and `compare` lists them."""
        if self._measures.setdefault(measure.name, measure) is not measure:
            raise ValueError(f"two measures are named {measure.name}")

    def stand_in(self, text: str) -> None:
        """What this run used in place of the paper's data, in a line for the first screen."""
        self.stand_ins.append(MARKDOWN.renderInline(text))

    def finding(self, text: str) -> None:
        """A result in a sentence or two, for the top of the study's part."""
        self.findings.append(MARKDOWN.renderInline(text))

    def heading(self, text: str) -> None:
        """Start a subsection, which the page folds."""
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        """Paragraphs or lists."""
        self.blocks.append({"kind": "text", "html": MARKDOWN.render(text)})

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        label: str = "",
        decimals: int | Mapping[str, int] = 3,
        rows_shown: int = ROWS_SHOWN,
    ) -> None:
        """Show a table and save it whole as tables/NAME.tsv. Its index is left out.

        The page numbers it. `label` is its name in the paper, such as "Table 3". `decimals`,
        for all columns or by column, applies to the page; the file keeps six significant digits.
        """
        self._table(f"tables/{name}.tsv", table, caption, label, decimals, rows_shown)

    def comparison(self, table: pd.DataFrame, caption: str = "") -> None:
        """Show the paper's numbers beside the reproduced ones, and save comparison.tsv."""
        caption = caption or "Every number in the paper, in its units, beside this run's."
        self._table("comparison.tsv", table, caption, "", 3, len(table))

    def figure(self, name: str, figure: Figure, caption: str, label: str = "") -> None:
        """Show a figure and save it as figures/NAME.png and figures/NAME.pdf."""
        stem = f"figures/{name}"
        with open_output(self.path.parent / f"{stem}.png") as handle:
            figure.savefig(handle, format="png", dpi=DOTS_PER_INCH)
        figure.set_layout_engine("none")  # already laid out, which is most of the cost
        with open_output(self.path.parent / f"{stem}.pdf") as handle:
            figure.savefig(handle, format="pdf", dpi=DOTS_PER_INCH, metadata={"CreationDate": None})
        self._item("figure", f"{stem}.png", caption, label, inches=figure.get_figwidth())

    def save(self) -> None:
        """Write section.json, from which the report is assembled."""
        content = self.header | {
            "claims": self.claims,
            "measures": [measure.described() for measure in self._measures.values()],
            "stand_ins": self.stand_ins,
            "findings": self.findings,
            "blocks": self.blocks,
        }
        with open_output(self.path) as handle:
            handle.write(json.dumps(content, indent=1).encode())

    def _table(
        self,
        file: str,
        table: pd.DataFrame,
        caption: str,
        label: str,
        decimals: int | Mapping[str, int],
        rows_shown: int,
    ) -> None:
        saved = table.copy()
        for name in table.select_dtypes(exclude="number"):
            saved[name] = [defuse_formula(v) if isinstance(v, str) else v for v in table[name]]
        with open_output(self.path.parent / file) as handle:
            saved.to_csv(handle, sep="\t", index=False, na_rep="NA", float_format="%.6g")
        columns = list(map(str, table.columns))
        places = [decimals if isinstance(decimals, int) else decimals.get(c, 3) for c in columns]
        rows = [
            list(map(show_value, row, places))
            for row in table.head(rows_shown).itertuples(index=False, name=None)
        ]
        self._item("table", file, caption, label, columns=columns, rows=rows, total=len(table))

    def _item(self, kind: str, file: str, caption: str, label: str, **content: Any) -> None:
        if any(block.get("file") == file for block in self.blocks):
            raise ValueError(f"{file} is written twice")
        html = MARKDOWN.renderInline(caption)
        self.blocks.append({"kind": kind, "file": file, "label": label, "caption": html} | content)


def show_value(value: Any, decimals: int) -> str:
    """A cell as the page shows it. Values too small for `decimals` keep their magnitude.

    >>> [show_value(value, 3) for value in (12805, 0.96912, 3.2e-9, float("nan"), True)]
    ['12,805', '0.969', '3.2e-09', 'NA', 'yes']
    """
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.isna(value) is True:
        return "NA"
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, Real):
        tiny = decimals >= 3 and 0 < abs(float(value)) < 0.5 * 10**-decimals
        return f"{value:.1e}" if tiny else f"{value:z,.{decimals}f}"
    return str(value)
