"""What one run of the study produced, and the paper's numbers where they apply."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from splicewise_studies.common.results import Tables
from splicewise_studies.donors.comparison import METHOD_NAMES, PAPER_WINDOW
from splicewise_studies.donors.sampling import paper_window, window_name

# Tables give the ratio as a number, since spreadsheets take 1:5 for a time of day.
RATIO = "False per true"


@dataclass(frozen=True)
class Run:
    tables: Tables
    settings: Mapping[str, Any]
    published: pd.DataFrame | None
    demo: bool = False

    @property
    def window(self) -> str:
        return window_name(paper_window(self.settings["window"]))

    @property
    def as_published(self) -> bool:
        """Whether the comparisons ran on the paper's sites, in the paper's window."""
        return self.published is not None and self.window == PAPER_WINDOW

    @property
    def averaged(self) -> str:
        draws = self.settings["draws"]
        return f"Means of {draws} draws of the false sites." if draws > 1 else "One draw."

    @property
    def baselines(self) -> str:
        """Which models stand for SAE's baselines in the paper's tables and figures."""
        if self.settings["pretrained"]:
            return "SAE's baselines are MaxEntScan's models, pretrained on human genes."
        return "All five models are trained on the same sites."

    def contenders(self, table: pd.DataFrame) -> pd.DataFrame:
        """One model for each method: as in the paper, a pretrained one where there is one."""
        source = "pretrained" if self.settings["pretrained"] else "trained"
        return table[(table["method"] == "sae") | (table["model"] == source)]

    def paper(self, column: str, items: Iterable[str]) -> dict[str, list[int | str]]:
        """A table column with the published value of each item; none if there is no paper."""
        if self.published is None or not self.as_published:
            return {}
        printed = dict(zip(self.published["item"], self.published["published"], strict=True))
        values = [printed.get(item, "") for item in items]
        return {f"{column} (paper)": [int(v) if v.isdigit() else v for v in values]}

    def printed(self, items: Iterable[str]) -> list[float]:
        """The published value of each item as a number; NaN where there is none."""
        return [
            float(value or "nan") for column in self.paper("", items).values() for value in column
        ]


def model_name(method: str, model: str) -> str:
    return METHOD_NAMES[method] + (", pretrained" if model == "pretrained" else "")
