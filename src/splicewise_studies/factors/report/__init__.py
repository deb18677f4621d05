"""The factor study's part of the report."""

from pathlib import Path

import pandas as pd

from splicewise_studies.common.claims import Share, claim_shares
from splicewise_studies.common.comparison import compare, read_comparison
from splicewise_studies.factors.beyond import choose_best
from splicewise_studies.factors.paper import PAPERS_BEST
from splicewise_studies.factors.report.beyond import describe_models, finalists, list_candidates
from splicewise_studies.factors.report.data import describe_features, describe_sets
from splicewise_studies.factors.report.run import Run
from splicewise_studies.factors.report.svms import (
    audit_homology,
    describe_other_species,
    describe_svms,
)
from splicewise_studies.report.section import Measure, Section

ABOUT = (
    "Can a protein's sequence tell whether it is a splicing factor? Hsu et al. (2011), "
    "*Incorporating Evolutionary Information and Functional Domains for Identifying RNA Splicing "
    "Factors in Humans*, trained SVMs on composition, PSI-BLAST profiles and InterPro domains."
)


def write_section(path: str | Path, run: Run, published: str | Path, demo: bool) -> None:
    """`published` is the file of the paper's numbers. The demo's are not set beside them."""
    section = Section(path, "Splicing factors (Hsu et al. 2011)", ABOUT, _describe_data(run))
    paper = read_comparison(published)
    _add_claim(section, run, paper, demo)
    section.stand_in(f"The paper's protein lists are lost. {run.origin}")
    if Path(run.settings["pssm"]["database"]).name != "nr":
        section.stand_in(f"PSI-BLAST searched {_database(run)}, not NCBI's nr.")
    best = choose_best(run.models, run.study)
    values = describe_sets(section, run) | describe_features(section, run)
    values |= describe_svms(section, run)
    describe_models(section, run, best)
    audit_homology(section, run, [*finalists(run, best), *run.svms])
    without_domains = ["amino acids", "significant dipeptides + PSSM"]
    describe_other_species(section, run, [*without_domains, PAPERS_BEST, *finalists(run, best)])
    list_candidates(section, run, best)
    if not demo:
        section.heading("Every published number")
        absent = "In no protein of this UniProt table: retired by InterPro, or left out of it."
        notes = {i: absent for i in paper["item"] if i.startswith("Table 3") and i not in values}
        for row in run.redundancy[1:].to_dict("records"):
            at_identity = paper["item"].str.endswith(f" {row['identity']:.0%} identity")
            notes |= dict.fromkeys(paper["item"][at_identity], f"By {row['program']}.")
        caption = "Every number in the paper beside this run's. The protein lists differ."
        section.comparison(compare(paper, values, notes), f"{caption} {run.origin}")
    section.save()


def _add_claim(section: Section, run: Run, paper: pd.DataFrame, demo: bool) -> None:
    printed = pd.to_numeric(paper.set_index("item")["published"])
    found = run.measure(PAPERS_BEST, run.study.rows("test"))
    cases = {
        "sensitivity": (found["factors"], printed["Table 1: independent proteins at 30% identity"]),
        "specificity": (found["others"], printed["Split: test negatives"]),
    }
    shares = [
        Share(
            measure.capitalize(),
            found[measure],
            int(ours),
            printed[f"Table 6: {PAPERS_BEST}, {measure} (%)"] / 100,
            int(theirs),
        )
        for measure, (ours, theirs) in cases.items()
    ]
    text = "An SVM on dipeptides, PSSMs and domains finds new factors, at these rates."
    claim_shares(section, text, shares, demo)
    section.measure(Measure("AUC-ROC of the paper's best model", found["auc_roc"]))


def _database(run: Run) -> str:
    database = run.settings["pssm"]["database"]
    return "the human proteins" if database == "proteome" else f"`{database}`"


def _describe_data(run: Run) -> str:
    settings, pssm = run.settings, run.settings["pssm"]
    terms = ", ".join(f"`{term}`" for term in settings["labels"]["splicing"])
    if settings["literature"] is None:
        factors = f"The factors, marked by {terms}, are split into a training and a test set."
    else:
        seiler = "the list of Barbosa-Morais et al. (2006) as given by Seiler et al. (2018)"
        listed = seiler if settings["literature"] == "seiler" else f"`{settings['literature']}`"
        factors = f"Training factors are from {listed}; independent ones are the rest with {terms}."
    sampled = "Only a sample of each set is used. " * any(settings["sample"].values())
    database = _database(run)
    return (
        f"{run.origin}\n\nThe paper's own protein lists are not available. {factors} "
        f"{sampled}PSI-BLAST searched {database}{', after a prefilter' * pssm['prefilter']}; the "
        "paper searched NCBI's nr."
    )
