"""The report's first screen as a figure and a Markdown table, for the manual."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from splicewise.errors import UsageError
from splicewise.formats.files import open_output
from splicewise_studies.report.style import BLUE, GREEN, GREY, ORANGE, RED, new_figure
from splicewise_studies.workflow.settings import show_setting

Study = dict[str, Any]
README_MARK = "<!-- snakemake summary_in_docs -->"
COLOURS = {"held": GREEN, "did not hold": RED, "not judged": GREY}


def write_summary(
    sections: Sequence[str],
    figure: str,
    table: str,
    changes: Mapping[str, Sequence[Any]],
    demo: bool,
) -> None:
    """`changes` has the default and the value of each setting that differs."""
    loaded = (json.loads(Path(path).read_bytes()) for path in sections)
    studies = [study for study in loaded if study["claims"]]
    if not studies:
        raise UsageError("none of these studies has a claim to summarise")
    changed = ", ".join(f"`{key}: {show_setting(value)}`" for key, (_, value) in changes.items())
    data = "the demo" if demo else "a run on downloaded data"
    run = f"{data} with {changed or 'the default settings'}"
    lines = [
        f"# Results\n\n`snakemake summary` wrote this page from {run}.\n",
        f"![Each published number beside this run's]({Path(figure).name})\n",
        "| Study | Claim | Measure | Paper | This run | Verdict |\n|---|---|---|---|---|---|",
        *(_row(study["title"], claim) for study in studies for claim in study["claims"]),
    ]
    if stand_ins := [f"- {text}" for study in studies for text in study["stand_ins"]]:
        lines += ["\n## Stand-in data\n", *stand_ins]
    with open_output(table) as handle:
        handle.write("\n".join([*lines, ""]).encode())
    with open_output(figure) as handle:
        _plot(studies).savefig(handle, format="png", dpi=150)


def put_in_readme(table: str, readme: str) -> None:
    """Copy a summary's rows on the papers to their place between the README's two marks."""
    rows = [line for line in Path(table).read_text("utf-8").splitlines() if line.startswith("|")]
    of_papers = rows[:2] + [row for row in rows[2:] if re.search(r"\d", row.split(" | ")[3])]
    before, _, after = Path(readme).read_text("utf-8").split(README_MARK)
    with open_output(readme) as handle:
        handle.write(
            README_MARK.join([before, "\n".join(["", "", *of_papers, "", ""]), after]).encode()
        )


def _row(title: str, claim: dict[str, Any]) -> str:
    keys = "name", "published_text", "found_text"
    measures = ("<br>".join(measure[key] for measure in claim["measures"]) for key in keys)
    verdict = f"**{claim['verdict'].capitalize()}.** {claim['test']}"
    return f"| {' | '.join([title, claim['text'], *measures, verdict])} |"


def _plot(studies: list[Study]) -> Figure:
    claims = [(study["title"], claim) for study in studies for claim in study["claims"]]
    # Our own claims have no paper's number to be drawn beside.
    claims = [each for each in claims if any(m["published"] for m in each[1]["measures"])] or claims
    sizes = [max(len(claim["measures"]), 1) for _, claim in claims]
    height = 0.4 + 0.25 * sum(sizes) + 0.75 * len(sizes)
    figure, axes = new_figure(len(claims), 1, height, 9.5, squeeze=False, height_ratios=sizes)
    for panel, (title, claim), size in zip(axes.flat, claims, sizes, strict=True):
        measures = claim["measures"]
        places = range(len(measures))
        paper, found = (np.array([m[k] for m in measures], float) for k in ("published", "found"))
        panel.hlines(places, paper, found, color=GREY, linewidth=0.8)
        panel.plot(paper, places, "o", color=ORANGE, markersize=8, label="Paper")
        panel.plot(found, places, "D", color=BLUE, markersize=5, label="This run")
        panel.set_yticks(places, [measure["name"] for measure in measures])
        panel.set_ylim(size - 0.5, -0.5)
        if all(measure["found_text"].endswith("%") for measure in measures):
            panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.set_title(f"{title}\n{claim['text']}", loc="left", fontsize=9)
        verdict = claim["verdict"]
        panel.set_title(verdict.capitalize(), loc="right", weight="bold", color=COLOURS[verdict])
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
