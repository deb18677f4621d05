import pandas as pd
import pytest

from splicewise_studies.report.page import write_page
from splicewise_studies.report.section import Measure, Section
from splicewise_studies.report.style import new_figure

GENE = "<b>ABC1</b>"
CONFIG = {"name": "mine", "data": "downloaded", "studies": ["donors"], "donors": {"folds": 10}}
CHANGES = {"donors.folds": (5, 10)}


def write_section(folder):
    section = Section(folder / "section.json", "Donors", about="About.", data=f"Genes: {GENE}")
    section.claim(f"{GENE} is best.", [Measure("AUC", 0.8, 0.9)], False, "It trails.")
    section.stand_in("Mice stand in for men.")
    section.finding(f"**Best** is {GENE}")
    section.heading("Sizes")
    wide = pd.DataFrame({f"column_{number}": [1 / 3, None] for number in range(14)})
    ranges = pd.DataFrame({f"a_long_heading_{n}": ["0.816 (0.771 to 0.862)"] for n in range(9)})
    section.table("ranges", ranges, "Ranges.", label="Table 1")
    section.table("wide", wide, "Wide.", label="Table 1")
    section.table("genes", pd.DataFrame({"gene": [GENE, "=1+1", "-3..+6"]}), "Two.", rows_shown=2)
    figure, axes = new_figure()
    axes.plot([0, 1])
    section.figure("line", figure, 'A "line".', label="Figure 1")
    section.comparison(pd.DataFrame({"item": ["AUC"], "published": ["0.90"]}))
    section.save()
    return section.path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_section(tmp_path_factory.mktemp("run") / "results/donors").parent


def test_tables_and_figures_are_saved(study):
    assert (study / "comparison.tsv").read_text() == "item\tpublished\nAUC\t0.90\n"
    rows = (study / "tables/wide.tsv").read_text().splitlines()
    assert [row.split("\t")[0] for row in rows] == ["column_0", "0.333333", "NA"]
    assert (study / "figures/line.png").read_bytes().startswith(b"\x89PNG")
    assert (study / "figures/line.pdf").read_bytes().startswith(b"%PDF")


def test_text_in_a_table_is_no_formula_to_a_spreadsheet(study):
    assert (study / "tables/genes.tsv").read_text().split() == ["gene", GENE, "'=1+1", "-3..+6"]


def test_the_same_section_gives_the_same_bytes(study, tmp_path):
    write_section(tmp_path)
    for file in study.rglob("*.*"):
        assert (tmp_path / file.relative_to(study)).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("width", [360, 1400])
def test_the_page_stands_alone_in_a_browser(study, chromium, tmp_path, width):
    report = tmp_path / "report.html"
    write_page(report, {"donors": str(study / "section.json")}, CONFIG, CHANGES, {})
    page = chromium.new_page(viewport={"width": width, "height": 800})
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(report.as_uri())

    assert requested == [report.as_uri()]
    assert page.locator(".claims tbody td").all_inner_texts() == [
        *(f"{GENE} is best.", "AUC", "0.900", "0.800", "Did not hold It trails.")
    ]
    assert page.locator("#changes li").first.inner_text() == "donors.folds is 10, not 5"
    assert "Mice stand in" in page.locator("#stand-ins").inner_text()
    assert not page.locator("#donors-table-wide").is_visible()
    page.get_by_text("Sizes").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    clipped = "[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth)"
    assert page.evaluate(clipped) == (width < 1000)
    names = page.locator("figcaption > b:first-child").all_inner_texts()
    assert len(set(names)) == len(names) == 5
    assert page.evaluate("document.images[0].naturalWidth") > 1000
    assert page.locator(".findings li").inner_text() == f"Best is {GENE}"
    assert page.locator("#donors-table-genes td").all_inner_texts() == [GENE, "=1+1"]
    assert "The first 2 of 3 rows" in page.locator("#donors-table-genes figcaption").inner_text()
    for link in page.locator(".claims a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    with page.expect_download() as download:
        page.locator("#donors-table-genes a").click()
    assert download.value.path().read_bytes() == (study / "tables/genes.tsv").read_bytes()
