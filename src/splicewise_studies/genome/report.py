"""The report's section on scanning whole genes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from splicewise_studies.common.claims import LEVEL, fisher_p, show_p
from splicewise_studies.report.section import Measure, Section
from splicewise_studies.report.style import GREY, PALETTE, new_figure

SITES = ("donor", "acceptor")
SHORT = ("maxent", "sae", "mdd", "mm1", "wmm", "maxentscan")
COLOURS = dict(zip(("deep", "context", *SHORT), ("black", *PALETTE), strict=True))
DEEPSS_AUC = {"donor": 0.990, "acceptor": 0.988}
TEST, VALIDATION = "chr20", "resources/demo/chrX_excerpt.fa.gz"
UNSEEN = {
    TEST: "No shipped model was trained on them.",
    VALIDATION: "The shipped `deep` and `context` were not trained on them; the short models were.",
}


def write_section(path: str, files: Mapping[str, Any], genome: str, held_out: bool) -> None:
    """The test is on the genes of `genome`: all of them, or those `held_out` of the retraining."""
    accuracy, curves, calibration, speed, training = (
        pd.read_csv(files[name], sep="\t")
        for name in ("accuracy", "curves", "calibration", "speed", "training")
    )
    tested = f"{'held-out' if held_out else 'the'} genes of `{Path(genome).name}`"
    real = accuracy.groupby("site")["real"].first()
    seen = UNSEEN.get(genome, "If they are human, the shipped models may have learnt from them.")
    section = Section(
        path,
        title="Scanning genomes",
        about="A gene holds hundreds of false GTs and AGs for each real splice site. This study "
        "asks how well and how fast the models of `splicewise scan` find the real ones. `deep` and "
        "`context` read the sequence around a site and its neighbouring sites; the others read 9 "
        "to 23 bases. A plain name is the shipped human model, and *retrained* marks one that this "
        "run trained.",
        data=f"Tested on {tested}, with {real['donor']:,} donors and {real['acceptor']:,} "
        f"acceptors. {seen}",
    )
    _claims(section, accuracy, genome in UNSEEN)
    _accuracy(section, accuracy, curves, tested)
    _calibration(section, calibration)
    _speed(section, speed)
    if files["hs3d"]:
        _hs3d(section, files["hs3d"])
    section.heading("Training data")
    section.table(
        "training",
        training,
        "What each model was given, after duplicates and test sites were removed. A record is a "
        "gene or a window.",
    )
    section.save()


def _claims(section: Section, table: pd.DataFrame, unseen: bool) -> None:
    ranking = table.pivot(index="model", columns="site", values="average_precision")
    counts = table.assign(hits=table["top_k"] * table["real"]).groupby("model")
    hits, real = counts["hits"].sum().round().astype(int), counts["real"].sum()
    short = ranking[ranking.index.isin(SHORT)].mean(axis=1).idxmax()

    def measures(model: str) -> list[Measure]:
        return [Measure(f"Average precision of {model}, {s}s", ranking[s][model]) for s in SITES]

    for model, other, named in (
        ("deep", "context", "context"),
        ("context", short, "the best short-window model"),
    ):
        p_value = fisher_p(hits[[model, other]].tolist(), real[[model, other]].tolist())
        test = (
            f"Of the {real[model]:,} top candidates, {hits[model]:,} are real by {model} and "
            f"{hits[other]:,} by {other} ({show_p(p_value)})."
        )
        section.claim(
            f"The shipped {model} model finds splice sites better than {named}.",
            measures(model),
            bool(hits[model] > hits[other] and p_value < LEVEL) if unseen else None,
            test if unseen else "These genes may be of another species, or not new to the models.",
        )
    for model in ranking.index[ranking.index.str.contains("retrained")]:
        for measure in measures(model):
            section.measure(measure)


def _style(model: str) -> dict[str, str]:
    method, _, retrained = model.partition(",")
    return {"color": COLOURS[method], "linestyle": "--" if retrained else "-", "label": model}


def _accuracy(section: Section, table: pd.DataFrame, curves: pd.DataFrame, tested: str) -> None:
    ranking = table.pivot(index="model", columns="site", values="average_precision")
    false = table.groupby("model")["false_at_90_recall"].sum()
    best = ranking.mean(axis=1).idxmax()
    short = ranking[ranking.index.str.startswith(SHORT)].mean(axis=1).idxmax()
    ours, theirs = ranking.loc[best], ranking.loc[short]
    section.finding(
        f"On {tested}, **the best model is `{best}`, with an average precision of "
        f"{ours['donor']:.2f} for donors and {ours['acceptor']:.2f} for acceptors**. The best "
        f"short model, `{short}`, has {theirs['donor']:.2f} and {theirs['acceptor']:.2f}."
    )
    section.finding(
        f"To find 90% of the real sites, `{best}` accepts {false[best]:,} false ones and "
        f"`{short}` {false[short]:,}."
    )
    section.heading("Accuracy")
    section.text(
        "The candidates are every GT and AG on the sense strand of a test gene. One is real if an "
        "annotated isoform uses it, so a site that annotation has missed counts as an error."
    )
    figure, axes = new_figure(1, 2, sharey=True)
    for site, panel in zip(SITES, axes, strict=True):
        for model, curve in curves[curves["site"] == site].groupby("model", sort=False):
            panel.plot(curve["recall"], curve["precision"], **_style(model))
        panel.set(title=f"{site.title()}s", xlabel="Recall", xlim=(0, 1), ylim=(0, 1.02))
    axes[0].set_ylabel("Precision")
    axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    section.figure("precision_recall", figure, f"Precision and recall on {tested}.")
    section.table(
        "accuracy",
        table,
        "Top k is the precision among as many top candidates as there are real sites. The cut-off "
        "is each model's default, which was set on the training genes. Average precision is of "
        "all candidates, as with `scan --all`; at the cut-off, those below it rank last.",
    )


def _calibration(section: Section, table: pd.DataFrame) -> None:
    section.heading("Calibration")
    figure, axes = new_figure(1, 2, height=3.2, sharey=True)
    shown = table[table["model"].str.match(r"(deep|context|maxent)\b") & (table["observed"] > 0)]
    for site, panel in zip(SITES, axes, strict=True):
        panel.plot([1e-5, 1], [1e-5, 1], color=GREY, linewidth=0.8, linestyle=":")
        for model, bins in shown[shown["site"] == site].groupby("model", sort=False):
            panel.loglog(bins["predicted"], bins["observed"], "o", markersize=4, **_style(model))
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
        f"On one core of this machine, `deep` scans both strands at {rates['deep']:.1f} Mb a "
        f"second, `context` at {rates['context']:.0f} and `maxent` at {rates['maxent']:.0f}."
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
    ours = table[table["model"] == "context, HS3D"].set_index("site")["auc_roc"]
    section.finding(
        f"On HS3D's 140-nt task, a `context` model trained on HS3D has an AUC-ROC of "
        f"{ours['donor']:.3f} for donors and {ours['acceptor']:.3f} for acceptors; DeepSS "
        f"reports {DEEPSS_AUC['donor']:.3f} and {DEEPSS_AUC['acceptor']:.3f}."
    )
    section.heading("HS3D")
    section.table(
        "hs3d",
        table,
        f"The mean of {len(paths)} folds of HS3D alone, with each gene and its copies in one fold. "
        "Each fold trains the models anew. "
        "With 70 bases on each side, `context` has little of its usual context and no neighbouring "
        "sites. DeepSS's figures are its authors' own, on their own split.",
        decimals=4,
    )
