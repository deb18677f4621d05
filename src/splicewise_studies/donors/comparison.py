"""The study's results under the names that `resources/published/donors.tsv` gives them."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from splicewise_studies.common.comparison import compare
from splicewise_studies.common.results import Tables, means

METHOD_NAMES = {"sae": "SAE", "maxent": "MEM", "mdd": "MDD", "mm1": "MM1", "wmm": "WMM"}
AREA_NAMES = {"auc_roc": "AUC-ROC", "auc_pr": "AUC-PR"}
PAPER_WINDOW = "-3..+6"
SIMILARITY_PANELS = [("true", "true"), ("false", "false"), ("true", "false"), ("false", "true")]

# An item, its reproduced value and a note
Entry = tuple[str, float, str]


def ratio_name(ratio: float) -> str:
    return f"1:{ratio:g}"


def compare_with_paper(published: pd.DataFrame, tables: Tables, window: str) -> pd.DataFrame:
    """A row for each published number. Most need `window` to be the paper's."""
    entries = [*_data(tables["counts"]), *_table_1(tables["window_areas"], tables["thresholds"])]
    if window == PAPER_WINDOW:
        entries += _figure_2(tables["similarity"])
        entries += _sizes("Table 2", tables["unique_sizes"])
        entries += _sizes("Table 5", tables["redundant_sizes"])
        for title, name in (("Table 3", "unique_areas"), ("Table 6", "redundant_areas")):
            for ratio, areas in tables[name].groupby("ratio"):
                entries += _areas(title, areas, f", {ratio_name(float(str(ratio)))}")
        if "test_areas" in tables:
            areas = tables["test_areas"].query("sites == 'all'")
            entries += [
                ("Table 4: true sites", areas["true"].iloc[0], ""),
                *_areas("Table 4", areas),
            ]
    values = {item: value for item, value, _ in entries}
    return compare(published, values, {item: note for item, _, note in entries})


def _records(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples())


def _data(counts: pd.DataFrame) -> Iterator[Entry]:
    for row in _records(counts.query("set == 'donor'")):
        yield f"Data: {row.kind} donors", row.sites, ""
        yield f"Data: genes with {row.kind} donors", row.genes, ""
        yield f"Data: most {row.kind} donors in a gene", row.most_in_a_gene, ""


def _figure_2(similarity: pd.DataFrame) -> Iterator[Entry]:
    most = similarity.query("partners > 0")["matches"].max() / similarity["matches"].max()
    yield "Figure 2: highest similarity (%)", 100 * most, ""
    partners = means(similarity.query("matches == 7"), "kind", "other")["partners"]
    for letter, (kind, other) in zip("abcd", SIMILARITY_PANELS, strict=True):
        item = f"Figure 2{letter}: {other} sites 77% similar to a {kind} site"
        yield item, partners[kind, other], ""


def _table_1(areas: pd.DataFrame, thresholds: pd.DataFrame) -> Iterator[Entry]:
    balanced = means(thresholds.query("ratio == 1"), "window")["threshold"]
    for row in _records(means(areas, "window")):
        window, gini = row.Index, f"2 x AUC - 1 is {200 * row.auc_roc - 100:.2f}."
        yield f"Table 1: unique true sites, {window}", round(row.true), ""
        yield f"Table 1: unique false sites, {window}", round(row.unique_false), ""
        yield f"Table 1: threshold, {window}", balanced[window], ""
        yield f"Table 1: AUC-ROC (%), {window}", 100 * row.auc_roc, gini
        yield f"Table 1: SE of AUC-ROC, {window}", row.auc_roc_se, ""


def _sizes(title: str, sizes: pd.DataFrame) -> Iterator[Entry]:
    for row in _records(means(sizes, "ratio")):
        ratio = ratio_name(row.Index)
        yield f"{title}: true sites, {ratio}", round(row.true), ""
        yield f"{title}: false sites, {ratio}", round(row.false), ""
        yield f"{title}: redundant true sites, {ratio}", round(row.redundant_true), ""
        yield f"{title}: redundant false sites, {ratio}", row.redundant_false, "Mean of the draws."


def _areas(title: str, areas: pd.DataFrame, suffix: str = "") -> Iterator[Entry]:
    """The paper's baselines were MaxEntScan's pretrained models; our own go in the note."""
    rows = {row.Index: row._asdict() for row in _records(means(areas, "method", "model"))}
    for method, name in METHOD_NAMES.items():
        trained = rows[method, "trained"]
        row = rows.get((method, "pretrained"), trained)
        for column, area in AREA_NAMES.items():
            notes = [f"2 x AUC - 1 is {2 * row[column] - 1:.3f}."] if column == "auc_roc" else []
            if row is not trained:
                notes.append(f"Trained here, the method reaches {trained[column]:.3f}.")
            elif method != "sae":
                notes.append("Trained here; the paper used MaxEntScan's pretrained model.")
            yield f"{title}: {area} of {name}{suffix}", row[column], " ".join(notes)
            yield f"{title}: SE of {area} of {name}{suffix}", row[f"{column}_se"], ""
