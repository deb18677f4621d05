"""SAE against the other methods (Tables 3 to 6, Figures 5 and 6)."""

import pandas as pd

from splicewise_studies.common.results import means
from splicewise_studies.donors.comparison import AREA_NAMES, METHOD_NAMES, ratio_name
from splicewise_studies.donors.report.curves import draw_curves
from splicewise_studies.donors.report.run import RATIO, Run
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import new_figure


def _area_table(run: Run, draws: pd.DataFrame, by: str, items: dict[object, str]) -> pd.DataFrame:
    """A row for each value of `by` and each method; `items` has templates of published items."""
    areas = means(run.contenders(draws), by, "method")
    trained = means(draws.query("model == 'trained'"), by, "method").loc[areas.index]
    table = {by: areas.index.get_level_values(by)}
    table["Method"] = areas.index.get_level_values("method").map(METHOD_NAMES)
    for column, name in AREA_NAMES.items():
        named = (
            items.get(key, "").format(f"{name} of {METHOD_NAMES[m]}") for key, m in areas.index
        )
        table |= {name: areas[column], f"SE ({name[4:]})": areas[f"{column}_se"]}
        table |= run.paper(name, named)
        if column == "auc_roc" and run.as_published:
            table["2 x AUC - 1"] = 2 * areas[column] - 1
        if run.settings["pretrained"]:
            table[f"{name} (trained here)"] = trained[column]
    return pd.DataFrame(table).reset_index(drop=True)


def _add_areas(section: Section, run: Run, number: int, table: pd.DataFrame, caption: str) -> None:
    if run.settings["pretrained"]:
        caption += f" {run.baselines} *Trained here* is our own fit, to the same sites as SAE."
    decimals = {RATIO: 1, "SE (ROC)": 4, "SE (PR)": 4}
    section.table(f"table{number}", table, f"{caption} {run.averaged}", f"Table {number}", decimals)


def _add_ratio_table(section: Section, run: Run, number: int, copies: str) -> None:
    items: dict[object, str] = {
        ratio: f"Table {number}: {{}}, {ratio_name(ratio)}" for ratio in run.settings["ratios"]
    }
    table = _area_table(run, run.tables[f"{copies}_areas"], "ratio", items)
    table = table.rename(columns={"ratio": RATIO})
    caption = (
        f"The five methods on {copies} sites, in {run.settings['folds']}-fold cross-validation."
    )
    _add_areas(section, run, number, table, caption)


def add_unique(section: Section, run: Run) -> None:
    section.heading("SAE against four other methods")
    section.text(
        "- **WMM**, a weight matrix, treats positions as independent.\n"
        "- **MM1**, a Markov chain, lets each base depend on the one before it.\n"
        "- **MDD** splits the sites by their consensus bases, with a weight matrix for each part.\n"
        "- **MEM**, the maximum entropy model of MaxEntScan, fits all pairs of positions.\n\n"
        "These four read MaxEntScan's nine bases: three of the exon, the GT and four more."
    )
    _add_ratio_table(section, run, 3, "unique")
    curves = run.contenders(run.tables["unique_curves"]).groupby("ratio", sort=False)
    figure, axes = new_figure(2, len(curves), height=4.9, squeeze=False, sharey="row")
    for column, (ratio, part) in zip(axes.T, curves, strict=True):
        for panel, curve in zip(column, ("roc", "pr"), strict=True):
            draw_curves(panel, part, curve, "method", METHOD_NAMES.__getitem__, zoom=True)
        column[0].set_title(ratio_name(float(str(ratio))))
    for panel in axes[:, 1:].flat:
        panel.set_ylabel("")
    axes[0, 0].legend(loc="lower right")
    section.figure(
        "figure5",
        figure,
        "ROC curves (top, the corner only) and precision-recall curves (bottom) on unique sites "
        f"at each ratio of true to false, on the first draw. {run.baselines}",
        "Figure 5",
    )


def add_test(section: Section, run: Run) -> None:
    draws = run.tables["test_areas"]
    sizes = draws.groupby("sites")["true"].first()
    shared = sizes["all"] - sizes["unseen"]
    section.heading("An independent test")
    section.text(
        f"The models are trained on the balanced unique sites, and tested on {sizes['all']:,} "
        "other true donors and as many false ones, with duplicates left in. "
        f"{shared:,} of those donors ({shared / sizes['all']:.0%}) share their 40 central bases "
        "with a site of the study. The rows marked *unseen* leave out all such sites."
    )
    table = _area_table(run, draws, "sites", {"all": "Table 4: {}"})
    _add_areas(section, run, 4, table.rename(columns={"sites": "Sites"}), "The independent test.")
    figure, axes = new_figure(1, 2, height=3.5)
    curves = run.contenders(run.tables["test_curves"]).query("sites == 'all'")
    titles = "(a) ROC, the corner only", "(b) Precision-recall"
    for panel, curve, title in zip(axes, ("roc", "pr"), titles, strict=True):
        draw_curves(panel, curves, curve, "method", METHOD_NAMES.__getitem__, zoom=True)
        panel.set_title(title)
    axes[0].legend(loc="lower right")
    caption = f"All sites of the independent test, on the first draw. {run.baselines}"
    section.figure("figure6", figure, caption, "Figure 6")


def add_redundant(section: Section, run: Run) -> None:
    sizes = means(run.tables["redundant_sizes"], "ratio").round().astype(int)
    ratios = [ratio_name(ratio) for ratio in sizes.index]
    table = {RATIO: sizes.index, "True": sizes["true"], "False": sizes["false"]}
    for kind in ("true", "false"):
        column, items = (
            f"Redundant {kind}",
            (f"Table 5: redundant {kind} sites, {r}" for r in ratios),
        )
        table |= {column: sizes[f"redundant_{kind}"], **run.paper(column, items)}
    table["False, same as a true"] = sizes["false_as_true"]
    before, after = (
        run.tables[f"{copies}_areas"].query("method == 'sae'")["auc_roc"].mean()
        for copies in ("unique", "redundant")
    )
    section.heading("With duplicates left in")
    section.text(
        "Removing duplicates takes out the commonest true windows, which are the easiest, but also "
        "the false windows identical to a true one, which are the hardest. With both left in, as "
        f"they are in a genome, SAE's mean AUC-ROC is {after:.3f}, against {before:.3f} without. "
        "As in the paper, the imbalanced sets keep the numbers of false sites above, so their "
        "ratios are nominal."
    )
    section.table(
        "table5",
        pd.DataFrame(table),
        f"A site is redundant if it repeats the window of another of its class. {run.averaged}",
        "Table 5",
        decimals={RATIO: 1},
    )
    _add_ratio_table(section, run, 6, "redundant")
