"""The report's section on donor sites."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from splicewise_studies.common.comparison import read_comparison
from splicewise_studies.common.results import Tables
from splicewise_studies.donors.comparison import compare_with_paper
from splicewise_studies.donors.report import baselines, beyond, sae, sequences
from splicewise_studies.donors.report.claims import add_claims
from splicewise_studies.donors.report.findings import findings
from splicewise_studies.donors.report.run import Run
from splicewise_studies.report.section import Section

ABOUT = (
    "Can a few bases around a GT tell a real 5' splice site from a false one? Meher et al. "
    "(2014, *BMC Bioinformatics*, doi:10.1186/s12859-014-0362-6) proposed a simple score, the "
    "sum of absolute errors (SAE), and compared it with four established methods."
)


def write_section(
    path: str | Path, tables: Tables, settings: Mapping[str, Any], published: str, demo: bool
) -> None:
    """`published` is the file of the paper's numbers. Only HS3D's results are set beside them."""
    paper = read_comparison(published)
    if settings["test"]["source"] != "genie":
        paper = paper[~paper["item"].str.startswith("Table 4")]
    papers_sites = settings["sites"]["source"] == "hs3d" and not demo
    run = Run(tables, settings, paper if papers_sites else None, demo)
    section = Section(path, "Donor sites (Meher et al. 2014)", ABOUT, _describe_data(settings))
    add_claims(section, run, paper)
    _add_stand_ins(section, settings)
    for finding in findings(run):
        section.finding(finding)
    sequences.add_sites(section, run)
    sequences.add_associations(section, run)
    sequences.add_similarity(section, run)
    sae.add_windows(section, run)
    sae.add_imbalance(section, run)
    baselines.add_unique(section, run)
    if "test_areas" in tables:
        baselines.add_test(section, run)
    baselines.add_redundant(section, run)
    beyond.add_paired_tests(section, run)
    beyond.add_gene_folds(section, run)
    if run.published is not None:
        section.heading("Every published number")
        section.text(
            "The paper's third step prints the score with its sign reversed, and its thresholds "
            "lack the formula's factor of 2. Scores here follow the thresholds and the paper's web "
            "server. Its Figure 7 shows that server, and has no counterpart here."
        )
        section.comparison(compare_with_paper(run.published, tables, run.window))
    section.save()


def _add_stand_ins(section: Section, settings: Mapping[str, Any]) -> None:
    sites = settings["sites"]
    if file := sites["genome"] or sites["true_donors"]:
        section.stand_in(f"The sites of `{Path(file).name}` stand in for HS3D.")
    tests = {"genie": "GENIE's genes", "held_out": "Held-out genes"}
    if test := tests.get(settings["test"]["source"]):
        section.stand_in(f"{test} stand in for the lost DGSplicer test set.")


def _describe_data(settings: Mapping[str, Any]) -> str:
    sites, test = settings["sites"], settings["test"]
    names = {key: f"`{Path(value).name}`" for key, value in sites.items() if isinstance(value, str)}
    if sites["source"] == "hs3d":
        text = "True and false human sites of HS3D (Pollastro and Rampone 2002), as in the paper."
    elif sites["source"] == "genome":
        text = (
            f"The sites annotated in {names['annotation']} on {names['genome']}. False sites are a "
            "sample of the other GT and AG in those genes."
        )
    else:
        text = f"The donors in {names['true_donors']} and {names['false_donors']}."
    if test["source"] == "genie":
        text += (
            " The paper's test set, DGSplicer, is no longer to be had. The donors of its source, "
            "the GENIE genes (Reese, Kulp, Gentles and Ohler), stand in for it."
        )
    elif test["source"] == "held_out":
        text += f" The donors of {test['share']:.0%} of the genes are set aside as a test."
    return text
