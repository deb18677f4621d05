"""Try a mutation, in a real browser."""

import pytest
from playwright.sync_api import expect

from splicewise import compare_sequences
from splicewise.formats.dna import decode, encode, reverse_complement


def edits(view):
    view.settle()
    return [chip.split()[0] for chip in view.locator(".edits button").all_inner_texts()]


def donor(view, junction=540):
    view.settle()
    (row,) = (row for row in view.rows() if row[1:4] == ["donor", str(junction), "+"])
    return row


def compare(view, original, copy):
    view.get_by_label("One DNA").fill(original)
    view.get_by_text("Already have").click()
    view.get_by_label("Edited copy").fill(copy)
    view.press("Edit or compare")


def test_the_result_is_the_librarys_and_follows_the_model(visit, exon):
    def expected(*model):
        table = compare_sequences(exon, exon[:539] + "C" + exon[540:], *model, strand="+")
        row = table.query("junction == 540 and site == 'donor'").iloc[0]
        return [f"{row.ref_score:.2f}", "→", f"{row.alt_score:.2f}"], abs(row.change)

    def shown():
        row = donor(view)
        before, after = (float(each.lstrip("<")) for each in row[4].split(" → "))
        return row[5].split(), pytest.approx(before - after, abs=0.016)

    view = visit("mutation")
    view.example()
    assert shown() == expected()
    expect(view.locator("tbody tr").first.locator("td").nth(4)).to_be_visible()
    view.get_by_label("Model").select_option("maxent")
    expect(view.locator(".source")).to_have_text("Model: Maximum entropy")
    assert shown() == expected("maxent")
    assert edits(view) == ["540G>C"]


def test_the_editor_works_like_a_text_editor(page, visit, exon, examples):
    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return edits(view)

    view = visit("mutation")
    view.get_by_label("Model").select_option("maxent")
    view.example()
    view.press("Take back 540G>C")
    expect(view.locator("table")).to_have_count(0)
    view.locator("[data-base='541']").click()
    assert exon[540:544] == "GTAA"
    assert after("c", "c", "u") == ["541_543delinsCCT"]
    assert after("Backspace") == ["541_543delinsCC"]
    assert after("Control+z", "Control+z") == ["541_542delinsCC"]
    assert after("Control+Shift+z") == ["541_543delinsCCT"]
    assert after(*["Control+z"] * 3) == []
    assert after("Delete", "Delete") == ["541_542del"]
    assert after("Backspace") == ["540_542del"]
    assert after(*["Control+z"] * 3, "ArrowRight", "Insert", *"gac", "Backspace") == [
        "541_542insGA"
    ]
    assert after("x") == ["541_542insGA"]
    expect(view.locator(".editor .error")).to_contain_text("Only A, C, G, T")

    view.get_by_label("One DNA").evaluate("area => (area.focus(), area.setSelectionRange(99, 102))")
    page.keyboard.press("Control+c")
    view.locator(".bases").focus()
    assert after("Control+v") == [f"541_542insGA{examples['exon'].read_text()[99:102]}"]
    view.press("Undo edit")
    view.press("C")
    view.press("Undo edit")
    by_editing = view.download("tsv")
    compare(view, exon, exon[:541] + "GA" + exon[541:])
    assert view.download("tsv") == by_editing


def test_a_position_that_names_no_base_edits_none(visit):
    view = visit("mutation")
    view.get_by_label("Model").select_option("maxent")
    view.example()
    place = view.get_by_label("Base", exact=True)
    for text in ("901", "c.360+1", "360+1", "0", "5.4"):
        place.fill(text)
        view.press("A")
        expect(view.locator(".editor .error")).to_contain_text("from 1 to 900")
        assert edits(view) == ["540G>C"]
    place.fill("541")
    view.press("A")
    assert edits(view) == ["540_541delinsCA"]


def test_weak_and_unscorable_sites_are_reported(visit, exon):
    view = visit("mutation")
    weak = exon[:537] + "TTTGTTTTT" + exon[546:]
    compare(view, weak, weak[:541] + "A" + weak[542:])
    expect(view.locator("h2")).to_contain_text("weak site")
    assert donor(view)[::6] == ["loss", "GT or GC destroyed"]
    expect(view.locator(".picture")).to_be_visible()
    expect(view.locator(".verdict.unlikely")).to_have_count(0)

    for original, cause in [(exon[:543] + "R" + exon[544:], "ambiguous"), (exon[:543], "end")]:
        compare(view, original, original[:539] + "C" + original[540:])
        expect(view.locator("h2")).to_contain_text("cannot be scored")
        assert donor(view)[0] == "not scored"
        assert cause in donor(view)[6]


def test_what_is_compared_is_shown_and_must_align(visit, exon, examples):
    view = visit("mutation")
    copy = view.get_by_label("Edited copy")
    compare(view, exon, exon[:540] + "A" + exon[541:])
    expect(view.locator(".result-heading")).to_contain_text("Compared with the original: 541G>A.")
    view.get_by_text("Already have").click()
    expect(copy).to_be_visible()

    for text, cause in [
        (decode(reverse_complement(encode(exon))), "reverse complement"),
        (examples["genes"].read_text()[:1000], "do not align"),
    ]:
        copy.fill(text)
        view.press("Edit or compare")
        expect(view.locator("details .error")).to_contain_text(cause)
        expect(view.locator("table")).to_have_count(0)
