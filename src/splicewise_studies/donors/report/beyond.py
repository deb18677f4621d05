"""What the paper did not test: paired differences, the spread over draws, and folds by gene."""

import pandas as pd

from splicewise_studies.common.claims import LEVEL
from splicewise_studies.common.results import means
from splicewise_studies.donors.comparison import ratio_name
from splicewise_studies.donors.report.run import RATIO, Run, model_name
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import BLUE, GREY, new_figure


def paired_tests(run: Run) -> pd.DataFrame:
    """SAE's lead over each baseline on unique sites, summed up over the draws."""
    draws = run.tables["unique_areas"].query("method != 'sae'")
    tests = draws.groupby(["ratio", "method", "model"], sort=False).agg(
        lead=("sae_lead", "mean"),
        se=("sae_lead_se", "mean"),
        sd=("sae_lead", "std"),
        p=("p_value", "median"),
        significant=("p_value", lambda values: (values < LEVEL).sum()),
    )
    return tests.reset_index()


def add_paired_tests(section: Section, run: Run) -> None:
    tests = paired_tests(run)
    section.heading("Beyond the paper: are the differences real?")
    section.text(
        "The paper compares standard errors as if each method had its own sites. All score the "
        "same sites, so DeLong's paired test is much sharper. Draws share their true sites: their "
        "spread shows the luck of the false ones, and they are not independent replicates."
    )
    by_ratio = run.tables["unique_areas"].query("method != 'sae'").groupby("ratio", sort=False)
    height = 1.2 + 0.22 * len(tests) / len(by_ratio)
    figure, axes = new_figure(1, len(by_ratio), height, squeeze=False, sharex=True, sharey=True)
    for panel, (ratio, draws) in zip(axes.flat, by_ratio, strict=True):
        names = list(map(model_name, draws["method"], draws["model"]))
        colours = [BLUE if value < LEVEL else "white" for value in draws["p_value"]]
        panel.axvline(0, color=GREY, linewidth=0.7)
        panel.scatter(draws["sae_lead"], names, 16, colours, edgecolors=BLUE, linewidths=0.6)
        panel.set_title(ratio_name(float(str(ratio))))
    axes[0, 0].invert_yaxis()
    figure.supxlabel(
        "AUC-ROC of SAE minus that of the baseline (right of 0: SAE is better)", fontsize=9
    )
    section.figure(
        "paired_differences",
        figure,
        f"SAE against each baseline on unique sites. A dot is a draw, filled where P < {LEVEL}.",
    )
    table = {
        RATIO: tests["ratio"],
        "Baseline": list(map(model_name, tests["method"], tests["model"])),
        "SAE's lead": tests["lead"],
        "Paired SE": tests["se"],
        "SD of draws": tests["sd"],
        "Median P": tests["p"],
        f"Draws with P < {LEVEL}": tests["significant"],
    }
    section.table(
        "paired_tests",
        pd.DataFrame(table),
        "DeLong's test of SAE's lead in AUC-ROC, two-sided and not corrected for the number of "
        f"tests. {run.averaged}",
        decimals={RATIO: 1, "SAE's lead": 4, "Paired SE": 4, "SD of draws": 4},
    )


def gene_folds(run: Run) -> pd.DataFrame:
    """Mean areas for each site and model, in random folds and in folds of whole genes."""
    draws, keys = run.tables["gene_areas"], ["site", "method", "model"]
    random, genes = (draws[draws["folds"] == folds] for folds in ("random", "genes"))
    columns = {
        "random": means(random, *keys)["auc_roc"],
        "genes": means(genes, *keys)["auc_roc"],
        "sd": genes.groupby(keys, sort=False)["auc_roc"].std(),
        "pr": means(genes, *keys)["auc_pr"],
    }
    return pd.DataFrame(columns).reset_index()


def add_gene_folds(section: Section, run: Run) -> None:
    areas = gene_folds(run)
    section.heading("Beyond the paper: unseen genes")
    section.text(
        "Random folds put sites of one gene on both sides of the split, which can flatter a model. "
        "Here each gene stays in one fold. The largest loss of AUC-ROC, over all models, is "
        f"{max((areas['random'] - areas['genes']).max(), 0):.4f}."
    )
    table = {
        "Site": areas["site"],
        "Method": list(map(model_name, areas["method"], areas["model"])),
        "AUC-ROC, random folds": areas["random"],
        "AUC-ROC, gene folds": areas["genes"],
        "SD of draws": areas["sd"],
        "AUC-PR, gene folds": areas["pr"],
    }
    section.table(
        "gene_folds",
        pd.DataFrame(table),
        f"All true sites, duplicates included, at {ratio_name(run.settings['gene_folds_ratio'])}. "
        "Acceptors are read in MaxEntScan's window of 23 bases. "
        + run.settings["pretrained"]
        * "Pretrained models are not refitted, and may have seen these genes. "
        + run.averaged,
        decimals=4,
    )
