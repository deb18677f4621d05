"""The five jobs in a real browser, compared with the command line."""

import gzip

import pytest

from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome

expect = pytest.importorskip("playwright.sync_api").expect

desktop_only = pytest.mark.parametrize("screen", [{}], ids=["desktop"])


def test_find_sites(visit, run, command_rows, examples):
    view = visit("sites")
    view.example()
    expected = command_rows("scan", examples["genes"])
    expect(view.locator("h2")).to_have_text(f"{len(expected):,} sites in 10,000 bases")
    assert view.locator(".track .mark").count() > 10

    view.get_by_role("button", name="After base").click()
    shown = view.rows()
    keys = ["contig", "junction", "strand", "site", "score", "probability"]
    assert [row[:4] + row[5:] for row in shown] == [[r[k] for k in keys] for r in expected[:12]]
    for row, site in zip(shown, expected, strict=False):
        assert (row[4][3:5] if site["site"] == "donor" else row[4][6:8]) == site["motif"].lower()

    view.locator("tbody tr").nth(3).click()
    expect(view.locator("h3")).to_contain_text(f"after base {int(expected[3]['junction']):,}")
    view.get_by_label("DNA or RNA").fill("ACGT")  # downloads belong to the results, not the form
    for format in ("tsv", "bed", "gff3"):
        assert view.download(format) == run("scan", examples["genes"], "--format", format).out


@desktop_only
def test_every_model_is_explained(visit, command_rows, examples):
    view = visit("sites")
    view.upload(gzip.compress(examples["exon"].read_bytes()), "exon.fa.gz")
    for model, letters in {"context": 28, "maxent": 9, "sae": 11, "wmm": 9}.items():
        view.get_by_label("Model").select_option(model)
        view.press("Find sites")
        expected = command_rows("scan", examples["exon"], "--model", model)
        expect(view.locator("h2")).to_contain_text(f"{len(expected)} sites")
        view.locator(".filters select").first.select_option("donor")
        view.settle()
        spelt = "".join(view.locator(".close-up .letter").all_text_contents())
        assert len(spelt) == letters
        assert view.locator("tr[aria-current] code").text_content().upper()[:9] in spelt


def test_check_a_boundary(visit, command_rows, examples):
    view = visit("check")
    for model in ("context", "published"):
        view.get_by_label("Judge boundaries by").select_option(model)
        view.example()
        row, _ = command_rows(
            "check", examples["exon"], "-", "-m", model, stdin="GATA1 313 540 x 0 +"
        )
        expect(view.locator("h2 .badge")).to_have_text(row["verdict"])
        expect(view.locator(".facts")).to_contain_text(f"Rule: {row['rule']}{row['reason']}")
        scores = {cells[0]: cells[3] for cells in view.rows()}
        assert (scores["313"], scores[row["alternative"]]) == (
            row["score"],
            row["alternative_score"],
        )
    view.press("Check that one")
    expect(view.get_by_label("Cut after base")).to_have_value("301")
    expect(view.locator("h2 .badge")).to_have_text("real")


def test_a_real_site_is_offered_even_if_the_rules_reject_it(visit, pytestconfig):
    genome = Genome(pytestconfig.rootpath / "resources/demo/chrX_excerpt.fa.gz")
    bases = decode(genome.fetch("chrX_48533985_48550818", 12704 - 900, 12704 + 900))
    view = visit("check")
    view.get_by_label("One DNA").fill(bases)  # with an acceptor of WAS after base 900
    view.get_by_label("Site", exact=True).select_option("acceptor")
    view.get_by_label("Judge boundaries by").select_option("published")
    for junction in ("896", "904"):
        view.get_by_label("Cut after base").fill(junction)
        view.press("Check")
        expect(view.locator(".card .advice")).to_contain_text("stream, after base 900:")
        expect(view.locator(".card .advice")).to_contain_text("It fails the check too")


def test_find_exons(page, visit, run, command_rows, examples):
    view = visit("exons")
    view.example()
    expected = command_rows("exons", examples["genes"])
    assert [row[1:4] + row[5:] for row in view.rows()] == [
        [str(int(r["start"]) + 1), r["end"], r["strand"], r["probability"], r["verdict"]]
        for r in expected[:12]
    ]
    expect(view.locator(".track .exon")).to_have_count(len(expected))
    expect(view.locator(".track :is(.head, .cross)")).to_have_count(2 * len(expected))
    assert view.download("gff3") == run("exons", examples["genes"], "--format", "gff3").out

    view.get_by_role("button", name="Compare donors nearby").click()
    facts = page.locator("[data-view=check] .facts")
    expect(facts).to_contain_text(f"Score{expected[0]['donor_score']}")


def test_splicing_factors(visit, run, command_rows, examples):
    view = visit("factors")
    view.example()
    expected = command_rows("factors", examples["proteins"])
    expected.sort(key=lambda row: -float(row["probability"]))
    assert [row[:2] for row in view.rows()] == [list(row.values())[:2] for row in expected]
    assert view.download("tsv") == run("factors", examples["proteins"]).out


def test_a_proteins_regions_are_drawn_along_it(visit, command_rows, examples):
    view = visit("factors")
    view.example()
    expected = {row["protein"]: row for row in command_rows("factors", examples["proteins"])}
    view.locator("tbody tr", has_text="U2AF1").click()
    regions = [part.split(":") for part in expected["U2AF1"]["regions"].split(";")]
    first, last = next(map(int, span.split("-")) for kind, span, _ in regions if kind == "rs_rich")
    line, box = (
        view.locator(f".regions .protein {part}").bounding_box() for part in ("", ".rs_rich")
    )
    residue = line["width"] / int(expected["U2AF1"]["length"])
    drawn = (box["x"] - line["x"]) / residue, box["width"] / residue
    assert drawn == pytest.approx((first - 1, last - first + 1), abs=0.5)
    view.locator("tbody tr", has_text="LYZ").click()
    assert view.locator(".regions figcaption").inner_text() == "No region stands out."


@desktop_only
def test_names_stay_text(page, visit, exon):
    name = "<b/id=made>x</b>&amp;"
    view = visit("sites")
    view.upload(f">{name}\n{exon}\n>empty\n>long\n{'A' * 400_000}".encode(), "<i id=made>.fa")
    view.press("Find sites")
    assert view.rows()[0][0] == name
    expect(view.locator(".held")).to_contain_text("<i id=made>.fa")
    view.locator("figure select").select_option("empty")
    expect(page.locator("#made")).to_have_count(0)


@desktop_only
def test_the_keyboard_is_enough(page, visit):
    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    view = visit("sites")
    tab_to(view.get_by_role("button", name="Example"))
    page.keyboard.press("Enter")
    view.settle()
    tab_to(view.locator(".track"))
    page.keyboard.type("++++")
    expect(view.locator(".track .letter").first).to_be_visible()
    tab_to(view.locator("tbody tr").first)
    for key in ("PageDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(view.locator("tbody tr").nth(1)).to_be_focused()
    junction = int(view.rows()[1][1])
    expect(view.locator("h3")).to_contain_text(f"after base {junction:,}")
    expect(view.locator(".track .ring")).to_be_visible()
    tab_to(view.get_by_role("button", name="Mutate this site"))
    page.keyboard.press("Enter")
    expect(page.locator("[data-view=mutation] .cursor")).to_be_visible()


@desktop_only
def test_every_view_fits_a_phone(page, visit):
    def overflow(box):
        return box.evaluate("box => box.scrollWidth - box.clientWidth")

    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("sites", "check", "exons", "mutation", "factors"):
        view = visit(name)
        view.example()
        for spacing in ("0", "0.15em"):  # the second stands for a font wider than any in use
            page.evaluate("spacing => document.body.style.letterSpacing = spacing", spacing)
            for box in (page.locator("html"), view.locator(".scroller")):
                assert overflow(box) == 0, (name, spacing)


@desktop_only
def test_fifty_thousand_rows_make_a_small_page(visit, command_rows, tmp_path, pytestconfig):
    genome = Genome(pytestconfig.rootpath / "resources/demo/chrX_excerpt.fa.gz")
    bases = decode(genome.fetch(max(genome.lengths, key=genome.lengths.get), 0, 160_000))
    (tmp_path / "long.fa").write_text(f">long\n{bases}")
    expected = command_rows("scan", tmp_path / "long.fa", "-m", "maxent", "--min-score", -99)
    assert len(expected) > 50_000

    view = visit("sites")
    view.get_by_label("Model").select_option("maxent")
    view.get_by_label("Minimum score").fill("-99")
    view.upload(bases.encode())
    view.press("Find sites")
    expect(view.locator(".pager")).to_contain_text(f"of {len(expected):,}")
    assert view.locator("*").count() < 10_000
    for extreme in (max, min):
        view.get_by_role("button", name="Score").click()
        assert float(view.rows()[0][5]) == extreme(float(row["score"]) for row in expected)


def test_the_details_are_those_of_the_chosen_site(visit, screen):
    def check_details():
        view.settle()
        marked = view.locator("tr[aria-current] td").all_text_contents()
        expect(details.locator("h3")).to_have_text(
            f"{marked[3].capitalize()} after base {marked[1]}, {marked[2]} strand"
        )
        assert marked[4].upper()[:9] in "".join(
            view.locator(".close-up .letter").all_text_contents()
        )
        return marked[1]

    view, choose = visit("sites"), "tap" if screen.get("has_touch") else "click"
    details = view.get_by_role("region", name="Details")
    view.example()
    getattr(view.locator("tbody tr").nth(4), choose)()
    assert check_details() == f"{int(view.rows()[4][1]):,}"
    expect(details.locator("h3")).to_be_in_viewport()

    mark = view.locator(".track .mark").nth(-3)  # the table still has the focus
    title = mark.locator("title").text_content()
    getattr(mark.locator(".head"), choose)(force=True)
    assert f"after base {check_details()}," in title
    expect(details.locator("h3")).to_be_in_viewport()

    view.press("After base")
    check_details()
    view.locator(".filters select").nth(1).select_option("-")
    check_details()


def test_long_and_similar_names_can_be_told_apart(page, visit, exon):
    names = [f"ENST00000376670.9|ENSG00000102145.15|GATA1_patient_sample_{end}" for end in "AB"]
    view = visit("sites")
    view.get_by_label("DNA or RNA").fill("".join(f">{name}\n{exon}\n" for name in names))
    view.press("Find sites")
    assert [row[0] for row in view.rows()[:2]] == names
    view.locator("tbody tr").nth(1).click()
    for place in (".details", "figure"):
        expect(view.locator(f"{place} .name")).to_have_text(names[1])
    cut_short = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .name, .scroller").evaluate_all(cut_short) == 0
