"""The factor study's part of the report."""

from pathlib import Path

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
from splicewise_studies.report.section import Section

ABOUT = (
    "Can a protein's sequence tell whether it is a splicing factor? Hsu et al. (2011), "
    "*Incorporating Evolutionary Information and Functional Domains for Identifying RNA Splicing "
    "Factors in Humans*, trained SVMs on composition, PSI-BLAST profiles and InterPro domains."
)
SNAPSHOT = (
    "**The UniProt tables came from a mirror that records no release.** The project's mirror is a "
    "snapshot joined from public copies of 2014 to 2023, not a real export: its keywords are "
    "complete for human alone, and its InterPro column is filled for human only, without repeat "
    "and site entries."
)


def write_section(path: str | Path, run: Run, published: str | Path | None) -> None:
    """Write the section, with a comparison if the paper's numbers are given."""
    section = Section(path, "Splicing factors (Hsu et al. 2011)", ABOUT, _describe_data(run))
    best = choose_best(run.models, run.study)
    values = describe_sets(section, run) | describe_features(section, run)
    values |= describe_svms(section, run)
    describe_models(section, run, best)
    audit_homology(section, run, [*finalists(run, best), *run.svms])
    without_domains = ["amino acids", "significant dipeptides + PSSM"]
    describe_other_species(section, run, [*without_domains, PAPERS_BEST, *finalists(run, best)])
    list_candidates(section, run, best)
    if published:
        paper = read_comparison(published)
        absent = "In no protein of this UniProt table: retired by InterPro, or left out of it."
        notes = {i: absent for i in paper["item"] if i.startswith("Table 3") and i not in values}
        for row in run.redundancy[1:].to_dict("records"):
            at_identity = paper["item"].str.endswith(f" {row['identity']:.0%} identity")
            notes |= dict.fromkeys(paper["item"][at_identity], f"By {row['program']}.")
        caption = "Every number in the paper beside this run's. The protein lists differ."
        section.comparison(compare(paper, values, notes), f"{caption} {_describe_origin(run)}")
    section.save()


def _describe_origin(run: Run) -> str:
    if run.receipt is None:
        return f"The proteins are from `{Path(run.settings['proteins']).name}`."
    return f"UniProt release {run.receipt.release}." if run.receipt.release else SNAPSHOT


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
    database = "these human proteins" if pssm["database"] == "proteome" else f"`{pssm['database']}`"
    return (
        f"{_describe_origin(run)}\n\nThe paper's own protein lists are not available. {factors} "
        f"{sampled}PSI-BLAST searched {database}{', after a prefilter' * pssm['prefilter']}; the "
        "paper searched NCBI's nr."
    )
