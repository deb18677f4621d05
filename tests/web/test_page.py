"""The five jobs in a real browser, compared with the command line."""

import gzip
import re

import pytest

from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome

expect = pytest.importorskip("playwright.sync_api").expect


def open_view(page, name):
    page.goto(f"/#{name}")
    return page.locator(f"[data-view={name}]")


def settle(view):
    expect(view.locator(".results[aria-busy=false]")).to_be_attached()
    expect(view.locator("[aria-busy=true]")).to_have_count(0)


def press(view, name):
    view.get_by_role("button", name=name).click()
    settle(view)


def upload(view, content, name="upload.fa"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    view.locator("[type=file]").first.set_input_files(file)


def shown_rows(view):
    """The cells of the table's page, with numbers as the command line writes them."""
    rows = view.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return [[cell.replace("\N{MINUS SIGN}", "-").replace(",", "") for cell in row] for row in rows]


def downloaded(view, format):
    with view.page.expect_download() as download:
        view.get_by_role("button", name=f"Download {format.upper()}").click()
    assert re.fullmatch(rf"splicewise-[a-z]+\.{format}", download.value.suggested_filename)
    return download.value.path().read_text()


def test_find_sites(page, run, command_rows, examples):
    view = open_view(page, "sites")
    press(view, "Example")
    expected = command_rows("scan", examples["genes"])
    expect(view.locator("h2")).to_have_text(f"{len(expected):,} sites in 10,000 bases")
    assert view.locator(".track .mark").count() > 10

    view.get_by_role("button", name="After base").click()
    shown = shown_rows(view)
    keys = ["contig", "junction", "strand", "site", "score", "probability"]
    assert [row[:4] + row[5:] for row in shown] == [[r[k] for k in keys] for r in expected[:12]]
    for row, site in zip(shown, expected, strict=False):
        assert (row[4][3:5] if site["site"] == "donor" else row[4][6:8]) == site["motif"].lower()

    view.locator("tbody tr").nth(3).click()
    expect(view.locator("h3")).to_contain_text(f"after base {int(expected[3]['junction']):,}")
    view.get_by_label("DNA or RNA").fill("ACGT")  # downloads belong to the results, not the form
    for format in ("tsv", "bed", "gff3"):
        assert downloaded(view, format) == run("scan", examples["genes"], "--format", format).out


def test_every_model_is_explained(page, command_rows, examples):
    view = open_view(page, "sites")
    upload(view, gzip.compress(examples["exon"].read_bytes()), "exon.fa.gz")
    for model, letters in {"context": 28, "maxent": 9, "sae": 11, "wmm": 9}.items():
        view.get_by_label("Model").select_option(model)
        press(view, "Find sites")
        expected = command_rows("scan", examples["exon"], "--model", model)
        expect(view.locator("h2")).to_contain_text(f"{len(expected)} sites")
        view.locator(".filters select").first.select_option("donor")
        settle(view)
        spelt = "".join(view.locator(".close-up .letter").all_text_contents())
        assert len(spelt) == letters
        assert shown_rows(view)[0][4].upper()[:9] in spelt


def test_check_a_boundary(page, command_rows, examples):
    view = open_view(page, "check")
    for model in ("context", "published"):
        view.get_by_label("Judge boundaries by").select_option(model)
        view.locator(".results").evaluate("results => results.ariaBusy = null")
        press(view, "Example")
        row, _ = command_rows(
            "check", examples["exon"], "-", "-m", model, stdin="GATA1 313 540 x 0 +"
        )
        expect(view.locator("h2 .badge")).to_have_text(row["verdict"])
        expect(view.locator(".facts")).to_contain_text(f"Rule: {row['rule']}{row['reason']}")
        scores = {cells[0]: cells[3] for cells in shown_rows(view)}
        assert (scores["313"], scores[row["alternative"]]) == (
            row["score"],
            row["alternative_score"],
        )
    press(view, "Check that one")
    expect(view.get_by_label("Cut after base")).to_have_value("301")
    expect(view.locator("h2 .badge")).to_have_text("real")


def test_find_exons(page, run, command_rows, examples):
    view = open_view(page, "exons")
    press(view, "Example")
    expected = command_rows("exons", examples["genes"])
    assert [row[1:4] + row[5:] for row in shown_rows(view)] == [
        [str(int(r["start"]) + 1), r["end"], r["strand"], r["probability"], r["verdict"]]
        for r in expected[:12]
    ]
    expect(view.locator(".track .exon")).to_have_count(len(expected))
    expect(view.locator(".track :is(.head, .cross)")).to_have_count(2 * len(expected))
    assert downloaded(view, "gff3") == run("exons", examples["genes"], "--format", "gff3").out

    view.get_by_role("button", name="Compare donors nearby").click()
    facts = page.locator("[data-view=check] .facts")
    expect(facts).to_contain_text(f"Score{expected[0]['donor_score']}")


def test_try_a_mutation(page, command_rows, examples, exon):
    def command_loss(position, ref, alt):
        vcf = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        vcf += f"GATA1\t{position}\t.\t{ref}\t{alt}\t.\t.\t.\n"
        rows = command_rows("variants", "-", "--genome", examples["exon"], stdin=vcf)
        return pytest.approx(max(float(row["donor_loss"]) for row in rows), abs=0.0051)

    def shown_loss():
        settle(view)
        (row,) = (row for row in shown_rows(view) if row[1:3] == ["donor", "540"])
        return float(row[0].removeprefix("loss -"))

    view = open_view(page, "mutation")
    press(view, "Example")
    assert shown_loss() == command_loss(540, "G", "C")
    press(view, "Undo 540G>C")
    expect(view.locator("table")).to_have_count(0)

    page.keyboard.press("ArrowRight")
    page.keyboard.press("Delete")
    assert shown_loss() == command_loss(540, "GG", "G")
    press(view, "Undo 541del")
    view.locator("[data-base='542']").click()
    view.get_by_label("Insert after").check()
    view.get_by_role("button", name="C", exact=True).dblclick()
    assert shown_loss() == command_loss(542, "T", "TCC")
    press(view, "Edit or compare")
    expect(view.get_by_role("button", name="Undo 542_543insCC")).to_be_visible()
    by_editing = downloaded(view, "tsv")

    view.get_by_text("Already have").click()
    view.get_by_label("Edited copy").fill(exon[:542] + "CC" + exon[542:])
    press(view, "Edit or compare")
    assert downloaded(view, "tsv") == by_editing


def test_splicing_factors(page, run, command_rows, examples):
    view = open_view(page, "factors")
    press(view, "Example")
    expected = command_rows("factors", examples["proteins"])
    expected.sort(key=lambda row: -float(row["probability"]))
    assert shown_rows(view) == [list(row.values()) for row in expected]
    assert downloaded(view, "tsv") == run("factors", examples["proteins"]).out


def test_errors_appear_beside_the_field_and_keep_the_input(page, exon):
    view = open_view(page, "check")
    area, place = view.get_by_label("One DNA"), view.get_by_label("Cut after base")
    for text, junction, field, cause in [
        ("ACGT\nMKLPE", "3", area, "line 2: .* looks like protein"),
        (exon, "1,000", place, "only 900 bases"),
        (exon, "5.4", place, "whole number"),
    ]:
        area.fill(text)
        place.fill(junction)
        place.press("Enter")
        expect(field).to_have_accessible_description(re.compile(cause))
        expect(field).to_be_focused()
        expect(area).to_have_value(text)
    for content, cause in [
        (gzip.compress(b"A" * 22_000_000, 1), "limit is 10,000,000"),
        (gzip.compress(exon.encode())[:-20], "damaged"),
        (exon.encode("utf-16"), "not plain text"),
    ]:
        upload(view, content)
        expect(area).to_have_accessible_description(re.compile(cause))
        expect(area).to_have_value(exon)


def test_names_stay_text(page, exon):
    name = "<b/id=made>x</b>&amp;"
    view = open_view(page, "sites")
    upload(view, f">{name}\n{exon}\n>empty\n>long\n{'A' * 400_000}".encode(), "<i id=made>.fa")
    press(view, "Find sites")
    assert shown_rows(view)[0][0] == name
    expect(view.locator(".held")).to_contain_text("<i id=made>.fa")
    view.locator("figure select").select_option("empty")
    expect(page.locator("#made")).to_have_count(0)


def test_the_keyboard_is_enough(page):
    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    view = open_view(page, "sites")
    tab_to(view.get_by_role("button", name="Example"))
    page.keyboard.press("Enter")
    settle(view)
    tab_to(view.locator(".track"))
    page.keyboard.type("++++")
    expect(view.locator(".track .letter").first).to_be_visible()
    tab_to(view.locator("tbody tr").first)
    for key in ("PageDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(view.locator("tbody tr").nth(1)).to_be_focused()
    junction = int(shown_rows(view)[1][1])
    expect(view.locator("h3")).to_contain_text(f"after base {junction:,}")
    expect(view.locator(".track .ring")).to_be_visible()
    tab_to(view.get_by_role("button", name="Mutate this site"))
    page.keyboard.press("Enter")
    expect(page.locator("[data-view=mutation] .cursor")).to_be_visible()


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("sites", "check", "exons", "mutation", "factors"):
        view = open_view(page, name)
        press(view, "Example")
        for box in (page.locator("html"), view.locator(".scroller")):
            assert box.evaluate("box => box.scrollWidth - box.clientWidth") == 0, name


def test_fifty_thousand_rows_make_a_small_page(page, command_rows, tmp_path, pytestconfig):
    genome = Genome(pytestconfig.rootpath / "resources/demo/chrX_excerpt.fa.gz")
    bases = decode(genome.fetch(max(genome.lengths, key=genome.lengths.get), 0, 160_000))
    (tmp_path / "long.fa").write_text(f">long\n{bases}")
    expected = command_rows("scan", tmp_path / "long.fa", "-m", "maxent", "--min-score", -99)
    assert len(expected) > 50_000

    view = open_view(page, "sites")
    view.get_by_label("Model").select_option("maxent")
    view.get_by_label("Minimum score").fill("-99")
    upload(view, bases.encode())
    press(view, "Find sites")
    expect(view.locator(".pager")).to_contain_text(f"of {len(expected):,}")
    assert view.locator("*").count() < 10_000
    for extreme in (max, min):
        view.get_by_role("button", name="Score").click()
        assert float(shown_rows(view)[0][5]) == extreme(float(row["score"]) for row in expected)
