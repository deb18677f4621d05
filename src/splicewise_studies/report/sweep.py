"""A study's main numbers at each value of one setting."""

import json
import math
import textwrap
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from splicewise.errors import UsageError
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BLUE, GREY, new_figure

COLUMNS = 4


def write_sweep(path: str | Path, setting: str, sections: Mapping[str, str]) -> None:
    """`sections` has the study's section.json for each value, by that value as text."""
    runs = {label: json.loads(Path(file).read_bytes()) for label, file in sections.items()}
    first, title = next((label, run["title"]) for label, run in runs.items())
    found = pd.DataFrame(
        [{m["name"]: m["found"] for m in run["measures"]} for run in runs.values()], index=[*runs]
    )
    if found.empty:
        raise UsageError(f"the study '{title}' has no main numbers to plot against {setting}")
    about = f"The study ran once for each value. The rest of this report is for `{first}`."
    section = Section(path, f"{title}, by {setting}", about, "")
    caption = f"The study's main numbers at each value of `{setting}`. Each has its own scale."
    section.figure("sweep", _plot(found, setting), caption)
    verdicts = pd.DataFrame(
        [{c["text"]: c["verdict"] for c in run["claims"]} for run in runs.values()], index=[*runs]
    )
    section.table("sweep", found.reset_index(names=setting), "The figure's numbers.", decimals=4)
    if (verdicts != "not judged").any(axis=None):
        section.table("verdicts", verdicts.T.reset_index(names="claim"), "Verdicts at each value.")
    section.save()


def _plot(found: pd.DataFrame, setting: str) -> Figure:
    columns = min(found.shape[1], COLUMNS)
    rows = math.ceil(found.shape[1] / columns)
    figure, axes = new_figure(rows, columns, 0.4 + 2 * rows, 2.5 * columns, squeeze=False)
    figure.set_layout_engine("constrained", hspace=0.1, wspace=0.05)
    numbers = pd.to_numeric(found.index, errors="coerce")
    # Seeds and windows have no order, so no line joins them.
    ordered = not numbers.isna().any() and setting != "seed"
    places = numbers.to_numpy() if ordered else range(len(found))
    for panel, name in zip(axes.flat, found, strict=False):
        values = pd.Series(found[name].to_numpy(), places).sort_index()
        panel.plot(values, "o-" if ordered else "o", color=BLUE)
        panel.set_xticks(places, found.index, rotation=45 * (len(found) > 4))
        panel.set_title(textwrap.fill(str(name), 28), fontsize=9)
        panel.ticklabel_format(axis="y", useOffset=False)
        panel.grid(axis="y", color=GREY, alpha=0.15)
        panel.margins(0.15)
    for panel in axes.flat[found.shape[1] :]:
        panel.remove()
    figure.supxlabel(setting, fontsize=9)
    return figure
