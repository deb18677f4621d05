"""The report on the models that go beyond the paper."""

from typing import Any

import numpy as np
import pandas as pd

from splicewise.factors.classifier import NAMES, probabilities
from splicewise_studies.common.claims import LEVEL, show_p
from splicewise_studies.common.uncertainty import delong_test
from splicewise_studies.factors.export import calibrate
from splicewise_studies.factors.paper import PAPERS_BEST
from splicewise_studies.factors.report import figures
from splicewise_studies.factors.report.run import Run, show
from splicewise_studies.factors.report.svms import RANKING_MEASURES
from splicewise_studies.factors.study import HUMAN
from splicewise_studies.report.section import Measure, Section

CANDIDATES = 200


def finalists(run: Run, best: str) -> list[str]:
    """The only new models that meet the test set: the best, and the kinds that are shipped."""
    return list(dict.fromkeys([best, *(name for name in NAMES if name in run.models)]))


def describe_models(section: Section, run: Run, best: str) -> None:
    """Write the choice by cross-validation, and the independent test of what was chosen."""
    study, names = run.study, [PAPERS_BEST, *finalists(run, best)]
    train, test = study.rows("train"), study.rows("test")
    section.heading("Better models")
    section.text(
        "`sequence` is an SVM on composition, length and local extremes. `all domains` and "
        "`homology` (the best hits and shared relatives among training proteins) are logistic "
        "regressions, as are the blends. "
        + (
            f"`esm` is an SVM on embeddings from `{run.settings['esm']['model']}`."
            if "esm" in run.models
            else "ESM-2 was not run; `factors.esm.enabled` adds it."
        )
    )
    table: list[dict[str, Any]] = [
        {"model": name, **run.cells(name, train, "auc_roc", "auc_pr"), "chosen": name == best}
        for name in (PAPERS_BEST, *run.models)
    ]
    caption = "Nested cross-validation, which alone chooses the model."
    section.table("model_choice", pd.DataFrame(table), caption)

    labels, baseline = study.labels[test], run.margins(PAPERS_BEST)[test]
    errors = {name: 1 - run.measure(name, test)["auc_roc"] for name in names}
    ratios = {name: error / max(errors[PAPERS_BEST], 1e-9) for name, error in errors.items()}
    table = [
        {"model": name, **run.cells(name, test, "sensitivity", "specificity", *RANKING_MEASURES)}
        | {"relative error": ratios[name]}
        | {"P": delong_test(labels, run.margins(name)[test], baseline).p_value}
        for name in names
    ]
    caption = (
        "The independent test. The error is 1 - AUC-ROC, relative to the paper's best model in the "
        "first row; P is DeLong's test against that model."
    )
    section.table("best_models", pd.DataFrame(table), caption)
    scored = {name: (labels, run.margins(name)[test]) for name in names}
    section.figure("best_curves", figures.curves(scored), "The independent test, with AUC-ROC.")
    found, p_value = run.measure(best, test), table[names.index(best)]["P"]
    section.measure(Measure("AUC-ROC of the model chosen here", found["auc_roc"]))
    section.finding(
        f"**The model that cross-validation chose ({best}) has an independent AUC of "
        f"{show(found, 'auc_roc')}**, and {describe_gain(ratios[best], p_value)}. This run's own "
        "`sequence` model, which needs neither BLAST nor PyTorch, reaches "
        f"{run.measure('sequence', test)['auc_roc']:.3f}."
    )
    _describe_calibration(section, run, finalists(run, best))
    _describe_rna_binding(section, run, names, best)


def describe_gain(error_ratio: float, p_value: float) -> str:
    """How a model compares with the paper's best, given the ratio of their errors."""
    verb = "cannot be told from" if p_value >= LEVEL else "beats" if error_ratio < 1 else "trails"
    return f"{verb} the paper's best, with {error_ratio:.0%} of its error ({show_p(p_value)})"


def _probabilities(run: Run, name: str, prevalence: float) -> np.ndarray:
    model = run.models[name]
    train = run.study.rows("train")
    line = calibrate(model.scores[train], run.study.labels[train])
    return probabilities(model.scores, *line, prevalence)


def _describe_calibration(section: Section, run: Run, names: list[str]) -> None:
    test, tables = run.study.rows("test"), []
    labels = run.study.labels[test]
    for name in names:
        chances = _probabilities(run, name, labels.mean())[test]
        bands = pd.cut(chances, [0, 0.01, 0.05, 0.2, 0.5, 1]).rename_categories(
            lambda band: f"{band.left:g} to {band.right:g}"
        )
        rows = pd.DataFrame({"model": name, "probability": bands, "p": chances, "y": labels})
        grouped = rows.groupby(["model", "probability"], observed=True)
        tables.append(
            grouped.agg(proteins=("y", "size"), expected=("p", "sum"), found=("y", "sum"))
        )
    caption = "Calibration on the independent test: factors expected and found, by probability."
    section.table("calibration", pd.concat(tables).reset_index(), caption, decimals=1)


def _describe_rna_binding(section: Section, run: Run, names: list[str], best: str) -> None:
    study = run.study
    binders, test = study.rows("rna_binding"), study.rows("test")
    if len(binders) < 2:
        return
    rows = np.r_[test[study.labels[test]], binders]
    table = [
        {"model": name, **run.counts(rows), **run.cells(name, rows, "specificity", "auc_roc")}
        for name in names
    ]
    caption = "Independent factors against the other RNA-binding proteins, which no model has seen."
    section.table("rna_binding", pd.DataFrame(table), caption)
    found = run.measure(best, rows)
    section.finding(
        f"**Against other RNA-binding proteins its AUC is {found['auc_roc']:.2f}**, and it calls "
        f"{1 - found['specificity']:.0%} of them factors. The paper left those proteins out."
    )


def list_candidates(section: Section, run: Run, best: str) -> None:
    """Write the human proteins that score highest without being listed as factors."""
    study = run.study
    table = study.proteins[["accession", "gene"]].assign(
        probability=_probabilities(run, best, study.prevalence),
        RNA_binding=study.proteins["set"] == "rna_binding",
        scored_by=np.where(study.roles == "train", "the other folds", "the final model"),
    )
    unlisted = table[~study.labels & (study.proteins["species"] == HUMAN)]
    section.heading("Candidates")
    section.table(
        "candidates",
        unlisted.nlargest(CANDIDATES, "probability"),
        f"The highest scores of {best} among proteins that neither the literature list nor the "
        "annotation calls splicing factors. No protein is scored by a model that trained on it. "
        "These are predictions, and some may be known factors that the labels miss.",
        rows_shown=25,
    )
