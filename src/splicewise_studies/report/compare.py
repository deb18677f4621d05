"""Two kept runs side by side: the settings that differ and the numbers that moved."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from splicewise.errors import UsageError
from splicewise.formats.files import open_output
from splicewise.formats.spreadsheets import defuse_formula
from splicewise_studies.common.comparison import read_comparison
from splicewise_studies.report.page import render
from splicewise_studies.workflow.settings import STUDIES, flatten, show_setting

KINDS = {
    "setting": "Settings that differ",
    "claim": "Verdicts that changed",
    "main number": "Main numbers that moved",
    "number of the paper": "Counterparts of the papers' numbers that moved",
}


class Change(NamedTuple):
    study: str
    kind: str
    item: str
    first: str
    second: str
    change: str


class Comparison(NamedTuple):
    names: tuple[str, str]
    changes: list[Change]
    notes: list[str]


def compare_runs(first: Path, second: Path) -> Comparison:
    """Compare the studies that two folders of results/runs/ share."""
    runs = first, second
    holders = {s: [run for run in runs if (run / s / "settings.json").exists()] for s in STUDIES}
    shared = [study for study, found in holders.items() if len(found) == 2]
    if not shared:
        raise UsageError(f"the runs {first.name} and {second.name} have no study in common")
    changes: list[Change] = []
    notes = []
    for study in shared:
        changes += _changes(study, first / study, second / study)
        tables = [{f.name: f.read_bytes() for f in (run / study).glob("tables/*")} for run in runs]
        names = sorted(tables[0].keys() | tables[1].keys())
        differing = [name for name in names if tables[0].get(name) != tables[1].get(name)]
        notes.append(f"{study}: {len(differing)} of {len(names)} tables differ.")
    notes += [f"{s}: only in {found[0].name}." for s, found in holders.items() if len(found) == 1]
    return Comparison((first.name, second.name), changes, notes)


def _changes(study: str, *folders: Path) -> Iterator[Change]:
    first, second = map(_values, folders)
    for kind, item in first | second:
        old, new = (values.get((kind, item), "NA") for values in (first, second))
        if old != new:
            change = "" if kind == "setting" else _difference(old, new)
            yield Change(study, kind, item, old, new, change)


def _values(folder: Path) -> dict[tuple[str, str], str]:
    """What a study's run found, by kind and item, as text with the digits that matter."""
    settings, section = (
        json.loads((folder / name).read_bytes()) for name in ("settings.json", "section.json")
    )
    values = {("setting", key): show_setting(value) for key, value in flatten(settings).items()}
    values |= {("claim", claim["text"]): claim["verdict"] for claim in section["claims"]}
    values |= {("main number", m["name"]): f"{m['found']:.4f}" for m in section["measures"]}
    if (folder / "comparison.tsv").exists():
        found = read_comparison(folder / "comparison.tsv")[["item", "reproduced"]].to_numpy()
        values |= {("number of the paper", item): value for item, value in found}
    return values


def _difference(old: str, new: str) -> str:
    """
    >>> _difference("0.968", "0.971"), _difference("12", "9"), _difference("NA", "3")
    ('+0.003', '-3', '')
    """
    try:
        return f"{float(new) - float(old):+.{len(new.partition('.')[2])}f}"
    except ValueError:
        return ""


def write_comparison(comparison: Comparison, page: str, table: str) -> None:
    render("compare.html", page, kinds=KINDS, **comparison._asdict())
    with open_output(table) as handle:
        _table(comparison).map(defuse_formula).to_csv(handle, sep="\t", index=False)


def describe(comparison: Comparison) -> str:
    """The comparison for a terminal, without the papers' hundreds of numbers."""
    table = _table(comparison)
    table = table[table.iloc[:, 1] != "number of the paper"]
    return "\n".join([table.to_string(index=False)] * bool(len(table)) + comparison.notes)


def _table(comparison: Comparison) -> pd.DataFrame:
    columns = ["study", "kind", "item", *comparison.names, "change"]
    return pd.DataFrame(list(map(tuple, comparison.changes)), columns=columns)
