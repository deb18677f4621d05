"""Giving input in a real browser, and keeping it."""

import gzip
import re

import pytest
from Bio import bgzf
from playwright.sync_api import expect

DROP = """(target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_errors_appear_beside_the_field_and_keep_the_input(visit, exon):
    view = visit("check")
    area, place = view.get_by_label("One DNA"), view.get_by_label("Cut after base")
    for text, junction, field, cause in [
        ("ACGT\nMKLPE", "3", area, "line 2: .* looks like protein"),
        (exon, "1,000", place, "only 900 bases"),
        (exon, "5.4", place, "whole number"),
        (exon, "c.360+1", place, "whole number"),
    ]:
        area.fill(text)
        place.fill(junction)
        place.press("Enter")
        expect(field).to_have_accessible_description(re.compile(cause))
        expect(field).to_be_focused()
        expect(area).to_have_value(text)


def test_a_title_without_its_mark_is_asked_about(visit, exon):
    view = visit("sites")
    for answer, name, shift in [("It is a title", "KRAS", 0), ("It is sequence", "sequence", 4)]:
        view.get_by_label("DNA or RNA").fill(f"KRAS\n{exon}")
        view.press("Find sites")
        expect(view.locator(".inputs .error")).to_contain_text("“KRAS”, a title or sequence?")
        view.press(answer)
        assert [name, str(540 + shift), "+", "donor"] in [row[:4] for row in view.rows()]


def test_bgzip_is_read_and_a_refused_file_runs_nothing(visit, exon, tmp_path):
    with bgzf.BgzfWriter(tmp_path / "new.fa.gz") as packed:
        packed.write(f">new\n{'N' * 70_000}{exon}\n".encode())  # two blocks
    content = (tmp_path / "new.fa.gz").read_bytes()
    view = visit("sites")
    area = view.get_by_label("DNA or RNA")
    area.fill(exon)
    for refused, cause in [
        (content[:-28], "cut short"),
        (gzip.compress(b"A" * 22_000_000, 1), "limit is 10,000,000"),
        (b"PK\3\4\0\0word/document.xml", "not plain text"),
    ]:
        view.upload(refused)
        view.press("Find sites")
        expect(area).to_have_accessible_description(re.compile(f"fa was not read: .*{cause}"))
        expect(area).to_have_value(exon)
        expect(view.locator("h2")).to_have_count(0)
    view.press("Keep the earlier input")
    view.press("Find sites")
    expect(view.locator("h2")).to_contain_text("in 900 bases")
    view.upload(content, "new.fa.gz")
    view.press("Find sites")
    expect(view.locator("h2")).to_contain_text("in 70,900 bases")


def test_all_dropped_files_are_read(visit, exon, genbank):
    view = visit("sites")
    files = [["a.fa", f">first\n{exon}"], ["b.gb", genbank(exon)], ["bare one.txt", exon]]
    view.locator("h1").evaluate(DROP, files)
    view.press("Find sites")
    expect(view.locator("h2")).to_contain_text("in 2,700 bases")
    best = view.rows()[:3]
    assert [row[0] for row in best] == ["first", "NC_000023", "bare_one.txt"]
    assert best[0][1:] == best[1][1:] == best[2][1:]


def test_a_share_can_be_written_in_several_ways(visit, command_rows, examples):
    view = visit("factors")
    share = view.get_by_label("Expected share")
    view.example()
    for text, meant in [("20%", 0.2), ("0,5", 0.5), ("12,5 %", 0.125)]:
        share.fill(text)
        view.press("Predict")
        expected = command_rows("factors", examples["proteins"], "--prevalence", meant)
        shown = dict(row[:2] for row in view.rows())
        assert shown == {row["protein"]: row["probability"] for row in expected}
    for text in ("20", "0", "100%", "a fifth"):
        share.fill(text)
        view.press("Predict")
        expect(share).to_have_accessible_description(re.compile("between 0 and 1, such as 0.2"))


def test_results_name_their_model_and_go_out_of_date(visit):
    view = visit("sites")
    warning, area = view.get_by_text("Out of date"), view.get_by_label("DNA or RNA")
    view.example()
    expect(warning).to_be_hidden()
    view.get_by_label("Model").select_option("maxent")
    expect(warning).to_be_visible()
    expect(view.locator(".source")).to_contain_text("Context")
    view.press("Run again")
    expect(view.locator(".source")).to_have_text("Model: Maximum entropy")
    expect(warning).to_be_hidden()
    area.press("a")
    expect(warning).to_be_visible()
    area.press("Backspace")
    expect(warning).to_be_hidden()


def test_example_clear_and_files_can_be_undone(visit, exon):
    view = visit("check")
    area, place = view.get_by_label("One DNA"), view.get_by_label("Cut after base")
    area.fill(exon)
    place.fill("540")
    view.press("Check")
    for action in (view.example, lambda: view.press("Clear"), lambda: view.upload(b"ACGT")):
        action()
        expect(area).not_to_have_value(exon)
        view.press("Undo")
        expect(area).to_have_value(exon)
        expect(place).to_have_value("540")
        expect(view.locator("h2")).to_contain_text("This donor looks real")
    view.press("Redo")
    expect(area).to_have_value("ACGT")


def test_work_outlives_a_reload_and_a_link(page, visit, exon):
    editor = visit("mutation")
    editor.get_by_label("Model").select_option("maxent")
    editor.example()
    editor.press("T")
    view = visit("sites")
    view.get_by_label("DNA or RNA").fill(exon)
    view.get_by_label("Model").select_option("mm1")
    view.get_by_label("Minimum score").fill("-2,5")
    view.press("Find sites")
    view.locator(".filters select").first.select_option("acceptor")
    view.press("After base")
    view.locator("tbody tr").nth(2).click()
    view.get_by_label("Minimum score").fill("3")
    view.settle()
    before = view.inner_text()

    def leave_and_return():
        page.get_by_role("link", name="JSON API").click()
        page.wait_for_url("**/openapi.json")
        page.go_back()

    for action in (page.reload, leave_and_return):
        action()
        view.settle()
        assert view.inner_text() == before
        expect(view.get_by_label("DNA or RNA")).to_have_value(exon)
        expect(view.get_by_label("Model")).to_have_value("mm1")
        expect(view.get_by_label("Minimum score")).to_have_value("3")
    expect(visit("mutation").locator(".edits button")).to_contain_text("540G>T")
    assert page.context.storage_state(indexed_db=True) == {"cookies": [], "origins": []}


@pytest.mark.parametrize("screen", [{}], ids=["desktop"])
def test_work_too_large_to_keep_gets_a_warning(page, visit):
    view = visit("sites")
    view.get_by_role("button", name="Clear").click()  # browsers warn only after a click
    view.upload(b"ACGT" * 1_500_000)
    expect(view.locator(".held")).to_be_visible()
    with page.expect_event("dialog") as dialog:
        page.evaluate("setTimeout(() => location.reload())")
    assert dialog.value.type == "beforeunload"
    dialog.value.dismiss()
    expect(view.locator(".held")).to_be_visible()
