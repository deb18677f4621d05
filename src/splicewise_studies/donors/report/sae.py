"""SAE by itself: windows, thresholds and imbalance (Tables 1 and 2, Figures 3 and 4)."""

import pandas as pd

from splicewise_studies.common.results import means
from splicewise_studies.donors.comparison import ratio_name
from splicewise_studies.donors.report.curves import draw_curves
from splicewise_studies.donors.report.run import RATIO, Run
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import new_figure


def add_windows(section: Section, run: Run) -> None:
    draws = run.tables["window_areas"]
    areas = means(draws, "window")
    thresholds = means(run.tables["thresholds"].query("ratio == 1"), "window")["threshold"]
    spread = draws.groupby("window", sort=False)["auc_roc"].std()

    def paper(column: str, item: str) -> dict[str, list[int | str]]:
        return run.paper(column, (f"Table 1: {item}, {window}" for window in areas.index))

    table = {
        "Window": areas.index,
        "True": areas["true"].astype(int),
        **paper("True", "unique true sites"),
        "False": areas["unique_false"].astype(int),
        **paper("False", "unique false sites"),
        "Threshold": thresholds,
        **paper("Threshold", "threshold"),
        "AUC-ROC %": 100 * areas["auc_roc"],
        **paper("AUC-ROC %", "AUC-ROC (%)"),
        **({"2 x AUC - 1, %": 200 * areas["auc_roc"] - 100} if run.as_published else {}),
        "SE %": 100 * areas["auc_roc_se"],
        "SD of draws %": 100 * spread,
    }
    best = areas["auc_roc"].idxmax()
    close = (areas["auc_roc"] >= areas["auc_roc"].max() - areas["auc_roc_se"][best]).sum()
    section.heading("Window size")
    section.text(
        "SAE scores a site by how much better each of its bases predicts every other in true "
        "donors than in false ones; higher is more real. AUC-ROC is the chance that a true site "
        f"outscores a false one. It is highest for the window {best}, and {close} of the "
        f"{len(areas)} windows lie within one standard error of that. Each window has its own set "
        "of unique sites, so small differences say little."
    )
    section.table(
        "table1",
        pd.DataFrame(table, index=areas.index),
        f"Unique sites, SAE's threshold and its AUC-ROC in {run.settings['folds']}-fold "
        f"cross-validation on balanced data. SE is Hanley and McNeil's. {run.averaged}",
        "Table 1",
        decimals=2,
    )
    figure, axes = new_figure(1, 2, height=3.5)
    for panel, zoom in zip(axes, (False, True), strict=True):
        draw_curves(panel, run.tables["window_curves"], "roc", "window", zoom=zoom)
    axes[0].legend(title="Window", loc="lower right")
    caption = (
        "ROC curves of SAE for each window, on the first draw; the corner is enlarged at right."
    )
    section.figure("figure3", figure, caption, "Figure 3")


def add_imbalance(section: Section, run: Run) -> None:
    areas = means(run.tables["unique_areas"].query("method == 'sae'"), "ratio")
    ratios = [ratio_name(ratio) for ratio in areas.index]
    folds = run.tables["thresholds"]
    folds = folds[(folds["window"] == run.window) & folds["ratio"].isin(areas.index)]
    overall = means(folds, "ratio").loc[areas.index]
    section.heading("Threshold and imbalance")
    section.text(
        "False sites far outnumber true ones. The threshold and the ROC curve look at each class "
        "by itself, so adding false sites should leave them alone, while precision must fall. From "
        f"{ratios[0]} to {ratios[-1]}, the threshold goes from {overall['threshold'].iloc[0]:.2f} "
        f"to {overall['threshold'].iloc[-1]:.2f} and AUC-PR from {areas['auc_pr'].iloc[0]:.3f} to "
        f"{areas['auc_pr'].iloc[-1]:.3f}. A human gene has hundreds of false GTs for each donor, "
        "so expect far lower precision there."
    )
    table = {
        RATIO: areas.index,
        "True": areas["true"].astype(int),
        **run.paper("True", (f"Table 2: true sites, {ratio}" for ratio in ratios)),
        "False": areas["false"].astype(int),
        **run.paper("False", (f"Table 2: false sites, {ratio}" for ratio in ratios)),
        "Threshold": overall["threshold"],
        "Sensitivity": overall["sensitivity"],
        "Specificity": overall["specificity"],
    }
    section.table(
        "table2",
        pd.DataFrame(table),
        f"Unique sites at each ratio, with SAE's threshold and the rates at it. {run.averaged}",
        "Table 2",
        decimals={RATIO: 1, "Threshold": 2},
    )
    first = folds.query("draw == 0").pivot(index="fold", columns="ratio", values="threshold")
    section.table(
        "thresholds_by_fold",
        first[areas.index]
        .rename(columns=lambda ratio: f"At {ratio_name(ratio)}")
        .rename_axis("Fold")
        .reset_index(),
        f"The score at which sensitivity equals specificity, in each fold of a random "
        f"{run.settings['threshold_share']:.0%} of the first draw. The threshold is their mean.",
        "Additional file 1",
        decimals=2,
    )
    figure, axes = new_figure(1, 2, height=3.5)
    curves = run.tables["unique_curves"].query("method == 'sae'")
    for panel, curve, title in zip(
        axes, ("roc", "pr"), ("(a) ROC", "(b) Precision-recall"), strict=True
    ):
        draw_curves(panel, curves, curve, "ratio", ratio_name)
        panel.set_title(title)
    axes[0].legend(title="True : false", loc="lower right")
    section.figure("figure4", figure, "SAE at each ratio, on the first draw.", "Figure 4")
