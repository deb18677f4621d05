"""The report's conclusions follow its inputs: each is tested with results that reverse it."""

import json
from dataclasses import asdict
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from splicewise.assets.sources import Receipt, file_digest, receipt_path
from splicewise_studies.boundaries.report import claims as boundaries
from splicewise_studies.boundaries.report.held_out import add_held_out
from splicewise_studies.common.claims import Share, claim_shares
from splicewise_studies.common.comparison import read_comparison
from splicewise_studies.donors.comparison import METHOD_NAMES
from splicewise_studies.donors.report import claims as donors
from splicewise_studies.donors.report.findings import describe_areas
from splicewise_studies.donors.report.run import Run
from splicewise_studies.factors.report import origin
from splicewise_studies.factors.report.beyond import describe_gain
from splicewise_studies.report.section import Section
from splicewise_studies.report.summary import README_MARK, put_in_readme, write_summary

PUBLISHED = Path(__file__).parents[2] / "resources/published"
SITES = "donor", "acceptor"


@pytest.fixture
def section(tmp_path):
    return Section(tmp_path / "section.json", "A study", "", "")


def verdicts(section):
    return [claim["verdict"] for claim in section.claims]


def donor_run(area=lambda published: published, lead=0.0, p=0.5, window=(3, 6)):
    paper = read_comparison(PUBLISHED / "donors.tsv")
    printed = paper.set_index("item")["published"]
    found = [area(float(printed[f"Table 3: AUC-ROC of {n}, 1:1"])) for n in METHOD_NAMES.values()]
    areas = pd.DataFrame({"method": list(METHOD_NAMES), "auc_roc": found, "auc_pr": 0.9})
    areas = areas.assign(model="trained", ratio=1, sae_lead=lead, sae_lead_se=0.001, p_value=p)
    tables = {"unique_areas": areas, "gene_areas": areas.assign(site="donor", folds="genes")}
    return Run(tables, {"window": window, "ratios": [1], "pretrained": False}, paper)


@pytest.mark.parametrize(
    ("area", "verdict", "blames_the_formula"),
    [
        (lambda published: published, "are reproduced", False),
        (lambda published: min(published, 0.925), "are partly reproduced", False),
        (lambda published: published - 0.1, "are not reproduced", False),
        (lambda published: (published + 1) / 2, "are not reproduced", True),
    ],
)
def test_whether_the_donor_areas_are_reproduced(area, verdict, blames_the_formula):
    text = describe_areas(donor_run(area))
    assert verdict in text
    assert ("2 x AUC - 1" in text) == blames_the_formula


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ({}, ["held", "held"]),
        ({"area": lambda published: published - 0.02}, ["did not hold", "held"]),
        ({"lead": -0.004, "p": 0.01}, ["held", "did not hold"]),
        ({"lead": -0.004, "p": 0.2}, ["held", "held"]),
        ({"lead": 0.004, "p": 0.01}, ["held", "held"]),
        ({"window": (3, 4)}, ["not judged"] * 2),
    ],
)
def test_the_donor_claims(section, results, expected):
    run = donor_run(**results)
    donors.add_claims(section, run, run.published)
    assert verdicts(section) == expected
    assert ("(P = " in section.claims[1]["test"]) == ("window" not in results)


@pytest.mark.parametrize(
    ("kept", "removed", "demo", "expected"),
    [
        (95, 650, False, ["held", "held"]),
        (80, 650, False, ["did not hold", "held"]),
        (95, 400, False, ["held", "did not hold"]),
        (80, 400, True, ["not judged"] * 2),
    ],
)
def test_the_boundary_claims(section, kept, removed, demo, expected):
    sites = pd.DataFrame({"site": SITES, "set": "test", "real": 500, "false": 2000})
    exons = {"false": 1000, "false_removed": removed, "true": 1000, "true_lost": 90}
    tables = {
        "sets": sites,
        "totals": sites.assign(
            model="published", depth="extended", real_kept=kept, false_removed=89
        ),
        "exon_check": pd.DataFrame([{"unit": "exon", "model": "published"} | exons]),
        "held_out": sites.assign(model="learned", false_left_share=5),
    }
    boundaries.add_claims(section, tables, read_comparison(PUBLISHED / "boundaries.tsv"), demo)
    assert verdicts(section) == expected


@pytest.mark.parametrize(
    ("learned", "verb"),
    [
        ((100, 100), "beat"),
        ((199, 199), "cannot be told from"),
        ((300, 300), "trail"),
        ((100, 300), "do not always beat"),
    ],
)
def test_learned_trees_against_the_published_rules(section, monkeypatch, learned, verb):
    monkeypatch.setattr(section, "figure", lambda *arguments: None)
    table = pd.DataFrame(product(["learned", "published"], SITES), columns=["model", "site"])
    table = table.assign(false_left=[*learned, 200, 200], false=2000)
    table = table.assign(false_left_share=10, real_kept=90)
    add_held_out(section, {"held_out": table, "curves": table})
    assert f"here {verb} the published rules" in section.findings[0]
    assert section.findings[0].count("(P ") == 2


@pytest.mark.parametrize(
    ("ratio", "p", "text"),
    [
        (0.6, 0.002, "beats the paper's best, with 60% of its error (P = 0.002)"),
        (0.6, 0.3, "cannot be told from the paper's best, with 60% of its error (P = 0.3)"),
        (1.5, 0.002, "trails the paper's best, with 150% of its error (P = 0.002)"),
    ],
)
def test_the_chosen_factor_model_comes_with_its_p_value(ratio, p, text):
    assert describe_gain(ratio, p) == text


def test_only_the_snapshot_is_called_no_real_export(tmp_path, monkeypatch):
    table = tmp_path / "mine.tsv"
    table.write_text("Entry\tSequence\n")

    def described(**receipt):
        if receipt:
            saved = Receipt("uniprot_human", "mirror", "2027-01-01", file_digest(table), **receipt)
            receipt_path(table).write_text(json.dumps(asdict(saved)))
        return origin.describe_origins({"human": table, "rat": table})

    assert described() == "The human and rat proteins are from `mine.tsv`."
    assert described(release=None).endswith("from UniProt, release unknown.")
    assert described(release="2026_05").endswith("from UniProt release 2026_05.")
    monkeypatch.setattr(origin, "SNAPSHOT_DIGESTS", [file_digest(table)])
    assert "not a real export" in described(release=None)


@pytest.mark.parametrize(("found", "verdict"), [(0.7, "Held"), (0.4, "Did not hold")])
def test_the_summary_for_the_manual(section, tmp_path, found, verdict):
    claim_shares(section, "It works.", [Share("Sensitivity", found, 100, 0.74, 65)], demo=False)
    section.stand_in("Mice stand in for `men`.")
    section.save()
    page, figure = tmp_path / "results.md", tmp_path / "results.png"
    write_summary([section.path], figure, page, {"seed": (1, 2)}, demo=False)
    assert f"| It works. | Sensitivity | 74.0% | {found:.1%} | **{verdict}.**" in page.read_text()
    assert "on downloaded data with `seed: 2`" in page.read_text()
    assert figure.read_bytes().startswith(b"\x89PNG")


def test_the_readme_gets_the_papers_rows_and_keeps_the_rest(tmp_path):
    head = "| Study | Claim | Measure | Paper | This run | Verdict |\n|---|---|---|---|---|---|\n"
    paper = "| Donors | It works. | AUC | 0.9 | 0.8 | **Held.** |\n"
    ours = "| Genome | Ours is better. | AP<br>AP | <br> | 0.9<br>0.8 | **Held.** |\n"
    (tmp_path / "results.md").write_text(f"# Results\n\n{head}{paper}{ours}")
    readme = tmp_path / "README.md"
    readme.write_text(f"Before\n{README_MARK}\nold\n{README_MARK}\nAfter\n")
    put_in_readme(tmp_path / "results.md", readme)
    assert readme.read_text() == f"Before\n{README_MARK}\n\n{head}{paper}\n{README_MARK}\nAfter\n"
