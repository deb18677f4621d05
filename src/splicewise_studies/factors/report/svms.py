"""The report on the paper's models: Tables 2, 4, 5 and 6, and what they leave unsaid."""

import pandas as pd

from splicewise_studies.factors.paper import BASIC, HYBRID, PAPERS_BEST
from splicewise_studies.factors.report import figures
from splicewise_studies.factors.report.run import Run, show
from splicewise_studies.report.section import Section

PAPERS_MEASURES = ("sensitivity", "specificity", "accuracy")
RANKING_MEASURES = ("auc_roc", "auc_pr", "mcc", "precision")
_TABLES = {2: (BASIC, "train"), 4: (HYBRID, "train"), 5: (BASIC, "test"), 6: (HYBRID, "test")}


def describe_svms(section: Section, run: Run) -> dict[str, float]:
    """Write the four tables, and return their numbers."""
    section.heading("The paper's models")
    section.text(
        "Classes are weighted, C and gamma are tuned on balanced accuracy, and the threshold is "
        "where sensitivity meets specificity (for domains alone, where most proteins tie, it is "
        "the SVM's own). Cross-validation is nested: selection, scaling, "
        "tuning and the threshold never see the fold that they are judged on. Brackets hold 95% "
        "intervals. Precision is at the share of factors among the table's human proteins, "
        f"{run.study.prevalence:.1%}."
    )
    values = {}
    for number, (names, role) in _TABLES.items():
        rows, table = run.study.rows(role), []
        for name in names:
            cells = run.cells(name, rows, *PAPERS_MEASURES, *RANKING_MEASURES)
            table.append({"features": name, **cells})
            for measure in PAPERS_MEASURES:
                item = f"Table {number}: {name}, {measure} (%)"
                values[item] = 100 * run.measure(name, rows)[measure]
        kind = "basic" if names is BASIC else "hybrid"
        where = "Cross-validation" if role == "train" else "The independent test"
        caption = f"{where} of the {kind} feature sets."
        section.table(f"table{number}", pd.DataFrame(table), caption, f"Table {number}")
    tuned = [(name, *model.setting) for name, model in run.svms.items()]
    caption = "The final models' settings. Gamma is times the number of features."
    table_of_settings = pd.DataFrame(tuned, columns=["features", "C", "gamma"])
    section.table("settings", table_of_settings, caption, decimals=4)
    test = run.study.rows("test")
    scored = {n: (run.study.labels[test], run.margins(n)[test]) for n in (*BASIC, PAPERS_BEST)}
    section.figure("svm_curves", figures.curves(scored), "The independent test, with AUC-ROC.")
    found = run.measure(PAPERS_BEST, test)
    section.finding(
        f"**The paper's best model finds {found['sensitivity']:.0%} of the independent factors** "
        f"and rejects {found['specificity']:.0%} of the other proteins, for an AUC of "
        f"{show(found, 'auc_roc')}. As only {run.study.prevalence:.1%} of these proteins are "
        f"factors, {found['precision']:.0%} of its calls are right."
    )
    return values


def audit_homology(section: Section, run: Run, names: list[str]) -> None:
    """Write how much the test set resembles the training set, and what that is worth."""
    test, identity = run.study.rows("test"), run.settings["redundancy"]["identity"]
    senses = {
        "homologue": f"{identity:.0%} identity or more with any training protein",
        "factor_homologue": f"{identity:.0%} identity or more with a training factor",
        "factor_hit": "any significant hit to a training factor",
    }
    audit = [
        {"test proteins with": text, **run.counts(test[run.homologues[sense].to_numpy()[test]])}
        for sense, text in senses.items()
    ]
    section.heading("Homology between training and test")
    section.text("Each set is thinned alone, as in the paper, so relatives may span sets.")
    section.table("audit", pd.DataFrame(audit), "Test proteins that resemble training proteins.")
    views = {"all": test, "without homologues": run.unrelated("test")}
    table = [
        {"model": name, "test set": view, **run.counts(rows)}
        | run.cells(name, rows, "sensitivity", "specificity", "auc_roc")
        for name in names
        for view, rows in views.items()
    ]
    caption = f"The independent test, with and without proteins that have {senses['homologue']}."
    section.table("without_homologues", pd.DataFrame(table), caption)


def describe_other_species(section: Section, run: Run, names: list[str]) -> None:
    """Write the test on each other species, with and without orthologues of training proteins."""
    study, table, lacking = run.study, [], []
    for species in study.other_species:
        views = {
            "all": study.rows(species),
            "without orthologues": run.unrelated(species, "orthologue"),
        }
        has_domains = (study.proteins["domains"].iloc[views["all"]] != "").any()
        lacking += [species] * (not has_domains)
        table += [
            {"species": species, "model": name, "proteins": view, **run.counts(rows)}
            | run.cells(name, rows, "sensitivity", "specificity", "auc_roc")
            for name in names
            if has_domains or "domains" not in name
            for view, rows in views.items()
        ]
    if not table:
        return
    section.heading("Other species")
    section.text(
        "The human models score each species' annotated factors and a sample of its other "
        "proteins. A protein counts as an orthologue when its best human hit is a training protein."
    )
    if lacking:
        section.text(
            f"There are no domains in the table for {' or '.join(lacking)}, so the models that use "
            "domains, the paper's best among them, cannot be tested there."
        )
    section.table("other_species", pd.DataFrame(table), "The cross-species test.", "File S1")
