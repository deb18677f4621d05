"""The report's section on exon boundaries (Thanaraj and Robinson 2000)."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from splicewise_studies.boundaries.report.claims import add_claims
from splicewise_studies.boundaries.report.exons import add_exons
from splicewise_studies.boundaries.report.held_out import add_held_out, add_shipped
from splicewise_studies.boundaries.report.numbers import reproduced_numbers
from splicewise_studies.boundaries.report.profiles import add_profiles
from splicewise_studies.boundaries.report.rules import add_rules
from splicewise_studies.boundaries.report.trees import add_trees
from splicewise_studies.common.claims import listed
from splicewise_studies.common.comparison import compare, read_comparison
from splicewise_studies.common.results import Tables
from splicewise_studies.report.section import Section

ABOUT = (
    "Gene finders often put an exon's boundary a few bases from the real one. Can a handful of "
    "rules, learned by decision trees, tell real sites from the false ones within 50 nt? "
    "Thanaraj and Robinson (2000), *Prediction of exact boundaries of exons*, Briefings in "
    "Bioinformatics 1(4)."
)


def _name(setting: str) -> str:
    if setting.startswith("hs3d_"):
        return "HS3D"
    return "GENIE" if setting == "genie" else f"`{Path(setting).name}`"


def _data(settings: Mapping[str, Any]) -> str:
    genes = f"the genes of {_name(settings['genes'])}"
    origins = {
        site: _name(settings[site]) if settings[site] else "those genes"
        for site in ("donors", "acceptors")
    }
    return (
        "The paper's EST-confirmed sites and MZEF's source are not to be had. Here the exon finder "
        f"is an MZEF-style one, trained and tested on {genes}. Real donors come from "
        f"{origins['donors']} and real acceptors from {origins['acceptors']}. Every other GT or AG "
        "within 50 nt of a real site counts as false, so a few false sites are likely to be "
        "alternative sites that the annotation lacks."
    )


def write_section(
    path: str, tables: Tables, settings: Mapping[str, Any], published: str, demo: bool
) -> None:
    """`published` is the file of the paper's numbers. The demo's are not set beside them."""
    section = Section(path, "Exon boundaries (Thanaraj and Robinson 2000)", ABOUT, _data(settings))
    add_claims(section, tables, read_comparison(published), demo)
    sets = {_name(settings[key]) for key in ("genes", "donors", "acceptors") if settings[key]}
    section.stand_in(
        f"The sites of {listed(sorted(sets))} stand in for the lost EST-confirmed ones, and our "
        "own exon finder for MZEF."
    )
    paper = None if demo else read_comparison(published)
    add_profiles(section, tables)
    add_trees(section, tables)
    add_rules(section, tables, settings["tree"]["smallest_node"])
    add_held_out(section, tables)
    add_exons(section, tables, settings, paper)
    if "shipped_sites" in tables:
        add_shipped(section, tables)
    if paper is not None:
        section.heading("Every published number")
        section.comparison(compare(paper, reproduced_numbers(tables)))
    section.save()
