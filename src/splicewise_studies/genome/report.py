"""The report's section on scanning whole genes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from splicewise.formats.model_file import load_arrays
from splicewise_studies.report.section import Section
from splicewise_studies.report.style import GREY, PALETTE, new_figure

SITES = ("donor", "acceptor")
COLOURS = dict(
    zip(("context", "maxent", "sae", "mdd", "mm1", "wmm", "maxentscan"), PALETTE, strict=True)
)
DEEPSS_AUC = {"donor": 0.990, "acceptor": 0.988}


def write_section(path: str, files: Mapping[str, Any], test: str | None) -> None:
    """`test` is the test genome, or None for held-out genes."""
    accuracy, curves, calibration, speed = (
        pd.read_csv(files[name], sep="\t")
        for name in ("accuracy", "curves", "calibration", "speed")
    )
    sources = load_arrays(files["model"], "sites")[0]["about"]["trained_on"]
    training = pd.DataFrame(sources).T.rename_axis("source").reset_index()
    tested = f"the genes of `{Path(test).name}`" if test else "held-out genes"
    section = Section(
        path,
        title="Scanning genomes",
        about="A gene holds hundreds of false GTs and AGs for each real splice site. This study "
        "trains the models of `splicewise scan`, and asks how well and how fast they find the real "
        "ones. The `context` model reads the sequence around a site and its neighbouring sites; "
        "the others read 9 to 23 bases.",
        data=f"Trained on {', '.join(f'`{name}`' for name in training['source'])}, with "
        f"{training['donors'].sum():,} donors and {training['acceptors'].sum():,} acceptors, and "
        f"tested on {tested}. No training site has its central 40 bases in the test sequence.",
    )
    _accuracy(section, accuracy, curves, tested)
    _calibration(section, calibration)
    _speed(section, speed)
    if files["hs3d"]:
        _hs3d(section, files["hs3d"])
    section.heading("Training data")
    section.table(
        "training",
        training,
        "What the `context` model learnt from, after duplicates and test sites were removed. "
        "A record is a gene or a window."
        + " The short models leave out HS3D's sites."
        * ("HS3D" in sources),
    )
    section.save()


def _accuracy(section: Section, table: pd.DataFrame, curves: pd.DataFrame, tested: str) -> None:
    ranking = table.pivot(index="model", columns="site", values="average_precision")
    false = table.groupby("model")["false_at_90_recall"].sum()
    baseline = ranking.drop("context").mean(axis=1).idxmax()
    ours, theirs = ranking.loc["context"], ranking.loc[baseline]
    section.finding(
        f"On {tested}, **`context` has an average precision of {ours['donor']:.2f} for donors and "
        f"{ours['acceptor']:.2f} for acceptors**. The best short model, `{baseline}`, has "
        f"{theirs['donor']:.2f} and {theirs['acceptor']:.2f}."
    )
    section.finding(
        f"To find 90% of the real sites, `context` accepts {false['context']:,} false ones and "
        f"`{baseline}` {false[baseline]:,}."
    )
    section.heading("Accuracy")
    section.text(
        "The candidates are every GT and AG on the sense strand of a test gene. One is real if an "
        "annotated isoform uses it, so a site that annotation has missed counts as an error."
    )
    figure, axes = new_figure(1, 2, sharey=True)
    for site, panel in zip(SITES, axes, strict=True):
        for model, curve in curves[curves["site"] == site].groupby("model", sort=False):
            panel.plot(curve["recall"], curve["precision"], color=COLOURS[model], label=model)
        panel.set(title=f"{site.title()}s", xlabel="Recall", xlim=(0, 1), ylim=(0, 1.02))
    axes[0].set_ylabel("Precision")
    axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    section.figure("precision_recall", figure, f"Precision and recall on {tested}.")
    section.table(
        "accuracy",
        table,
        "Top k is the precision among as many top candidates as there are real sites. The cut-off "
        "is each model's default, which was set on the training genes.",
    )


def _calibration(section: Section, table: pd.DataFrame) -> None:
    section.heading("Calibration")
    figure, axes = new_figure(1, 2, height=3.2, sharey=True)
    shown = table[table["model"].isin(["context", "maxent"]) & (table["observed"] > 0)]
    for site, panel in zip(SITES, axes, strict=True):
        panel.plot([1e-5, 1], [1e-5, 1], color=GREY, linewidth=0.8, linestyle=":")
        for model, bins in shown[shown["site"] == site].groupby("model", sort=False):
            panel.loglog(
                bins["predicted"],
                bins["observed"],
                "o-",
                markersize=4,
                color=COLOURS[model],
                label=model,
            )
        panel.set(title=f"{site.title()}s", xlabel="Predicted probability")
        panel.minorticks_off()
    axes[0].set_ylabel("Share that is real")
    axes[0].legend()
    section.figure(
        "calibration",
        figure,
        "Test candidates in bins of probability. On the dotted line, a probability means what it "
        "says; a test set with more real sites per base than the training genes lies above it.",
    )


def _speed(section: Section, table: pd.DataFrame) -> None:
    rates = table.set_index("model")["Mb_a_second"]
    section.finding(
        f"On one core of this machine, `context` scans both strands at {rates['context']:.0f} Mb a "
        f"second, and `maxent` at {rates['maxent']:.0f}."
    )
    section.heading("Speed")
    section.table(
        "speed",
        table,
        "A scan with default settings on one thread, from reading the FASTA file to writing the "
        "table, without the program's start-up. Unlike other tables, it varies from run to run.",
        decimals=2,
    )


def _hs3d(section: Section, paths: Sequence[str]) -> None:
    folds = pd.concat(pd.read_csv(path, sep="\t") for path in paths)
    table = folds.groupby(["site", "model"], sort=False, as_index=False).agg(
        real=("real", "sum"),
        false=("false", "sum"),
        auc_roc=("auc_roc", "mean"),
        standard_error=("auc_roc", "sem"),
    )
    table["DeepSS_reported"] = table["site"].map(DEEPSS_AUC)
    ours = table[table["model"] == "context"].set_index("site")["auc_roc"]
    section.finding(
        f"On HS3D's 140-nt task, `context` has an AUC-ROC of {ours['donor']:.3f} for donors and "
        f"{ours['acceptor']:.3f} for acceptors; DeepSS reports {DEEPSS_AUC['donor']:.3f} and "
        f"{DEEPSS_AUC['acceptor']:.3f}."
    )
    section.heading("HS3D")
    section.table(
        "hs3d",
        table,
        f"The mean of {len(paths)} folds of HS3D alone, with each gene and its copies in one fold. "
        "With 70 bases on each side, `context` has little of its usual context and no neighbouring "
        "sites. DeepSS's figures are its authors' own, on their own split.",
        decimals=4,
    )
