"""What a person sees of an answer: the picture, the card and the report. No score is pinned."""

import csv
import random
import re
import sys
from html import unescape
from io import BytesIO
from xml.etree import ElementTree

import pytest
from matplotlib.text import Text

from splicewise import DataError, Genome, plot_variants
from splicewise.formats.dna import decode, reverse_complement
from splicewise.genome.transcripts import read_transcripts
from splicewise.variants import picture, shortlist
from splicewise.variants.run import open_run
from splicewise.variants.shortlist import Shortlist

HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
DESTROYED, HARMLESS, WRONG = "TSC2:c.848+1G>A", "TSC2:c.848+200dup", "TSC2:c.848+1T>A"


@pytest.fixture
def command(run, tsc2):
    return lambda *arguments: run("variants", *arguments, "-g", tsc2[0], "-a", tsc2[1])


def vcf(*records):
    return (HEADER + "".join("{}\t{}\t.\t{}\t{}\t.\t.\t{}\n".format(*r) for r in records)).encode()


def scenes(variants, *reference, **options):
    with open_run(variants, *reference, **options) as run:
        return Shortlist(run).gather().scenes(1000)


def texts(figure):
    return [each.get_text() for each in figure.findobj(Text)]


def svg_texts(content):
    """matplotlib draws letters as shapes, and names them in a comment."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    return [
        unescape(each.text.strip())
        for each in ElementTree.fromstring(content, parser).iter(ElementTree.Comment)
    ]


def size(exons, gap):
    return sum(b - a - max(min(b, gap[1]) - max(a, gap[0]), 0) for a, b in exons)


@pytest.mark.parametrize("strand", [1, -1])
def test_a_scene_agrees_with_its_row_whatever_the_edit(tsc2, strand):
    bases, (gene,) = Genome(tsc2[0]).fetch("chr16", 2_045_000), read_transcripts(tsc2[1])
    exons = gene.exons - 2_045_000
    if strand < 0:
        bases, exons = reverse_complement(bases), len(bases) - exons[::-1, ::-1]
    text, draw, records = decode(bases), random.Random(strand), []
    sizes, starts = (
        ",".join(map(str, x)) for x in (exons[:, 1] - exons[:, 0], exons[:, 0] - exons[0, 0])
    )
    sign = "+" if strand > 0 else "-"
    bed = f"c {exons[0, 0]} {exons[-1, 1]} g 0 {sign} 0 0 0 {len(exons)} {sizes} {starts}"
    for _ in range(60):
        at = draw.choice(exons.ravel()[1:-1]) + draw.randint(-6, 5)
        length = draw.choice([1, 1, 2, 9, 400])
        old, kind = text[at : at + length], draw.choice(["change", "delete", "copy", "insert"])
        new = {"change": "".join(draw.choice("ACGT".replace(base, "")) for base in old[:2])}
        new |= {"delete": "", "copy": old * 2, "insert": "TTAGG" + old}
        records.append(("c", at, text[at - 1] + old, text[at - 1] + new[kind], "."))
    found = scenes(vcf(*records), {"c": text}, bed.encode())
    assert len(found) == 60
    assert len({scene.answer["consequence"] for scene in found}) >= 4
    for scene in found:
        edit, answer = scene.edit, scene.answer
        assert scene.strand == strand
        assert size(scene.exons, edit.gap(0)) == (exons[:, 1] - exons[:, 0]).sum()
        assert scene.view[0] <= edit.span[0] < edit.span[1] <= scene.view[1]
        if answer["consequence"] not in ("none", None):
            best = scene.chains[0]
            assert best.kind == answer["consequence"]
            assert (
                size(best.exons, edit.gap(1)) - size(scene.exons, edit.gap(0))
                == answer["size_change"]
            )
        assert (len(scene.chains) == 2) == ("Nearly as likely" in answer["summary"])
        if edit.removed == edit.added:
            for kind, site in enumerate(("donor", "acceptor")):
                falls = [0, *(each.ref - each.alt for each in scene.sites if each.kind == kind)]
                assert max(falls) == pytest.approx(
                    answer[f"{site}_loss"], abs=0.1 if max(falls) < 0.1 else 1e-4
                )
        if scene.letters:
            ref, alt = (each.replace("-", "") for each in scene.letters)
            forward = ref if strand > 0 else ref[::-1].translate(str.maketrans("ACGT", "TGCA"))
            assert forward in text
            assert len(alt) - len(ref) == len(answer["alt"]) - len(answer["ref"])
        assert f"score {answer['score']:.3f}" in " ".join(texts(picture.draw([scene])))


@pytest.mark.parametrize(
    ("kind", "end", "words"),
    [
        ("DEL", 2_058_000, ["Predicted: exon deletion", "\N{MINUS SIGN}74", "1,100 deleted"]),
        ("DUP", 2_057_400, ["Predicted: exon duplication", "+74", "500 inserted"]),
    ],
)
def test_rearranged_exons_are_drawn_with_their_sizes(tsc2, kind, end, words):
    shown = texts(plot_variants(vcf(("chr16", 2_056_900, "N", f"<{kind}>", f"END={end}")), *tsc2))
    assert set(words) <= set(shown)
    assert {"9", "10", "74", "127", "1,568"} <= set(shown)


def test_a_harmless_variant_still_shows_the_reference_sites(tsc2):
    (scene,) = scenes(HARMLESS, *tsc2)
    assert scene.answer["verdict"] == "unlikely"
    (donor,) = (site for site in scene.sites if site.used and site.column == scene.exons[8][1])
    assert min(donor.ref, donor.alt) > 0.3
    assert "Predicted: no change" in texts(picture.draw([scene]))


def test_without_genes_the_strand_that_changes_is_drawn(tsc2):
    bases = Genome(tsc2[0]).fetch("chr16", 2_055_178, 2_059_178)  # with c.848's donor in the middle
    for name, text, strand in [
        ("s:g.2001G>A", bases, "plus"),
        ("s:g.2000C>T", reverse_complement(bases), "minus"),
    ]:
        shown = texts(plot_variants(name, {"s": decode(text)}))
        assert "G>A" in shown
        assert "Annotated splicing" not in shown
        assert shown[-1].startswith(f"The {strand} strand")


def test_an_exon_alone_and_a_deleted_gene_can_be_drawn(tsc2):
    shown = texts(plot_variants("chr16-2057179-G-A", tsc2[0], b"chr16 2057104 2057178 e 0 +"))
    assert "exon" in shown
    assert not any(re.search(r"\d{3},\d{3}", text) for text in shown)
    gene = b"chr16 2056600 2057178 g 0 + 0 0 0 2 169,74 0,504"
    (scene,) = scenes(vcf(("chr16", 2_056_000, "N", "<DEL>", "END=2058000")), tsc2[0], gene)
    assert "\N{MINUS SIGN}169" in texts(picture.draw([scene], picture.NARROW))


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_a_plot_leaves_the_table_as_it_is(command, tmp_path, suffix, start):
    result = command(HARMLESS, WRONG, DESTROYED, "--plot", tmp_path / f"a.{suffix}")
    assert (result.status, result.out) == (0, command(HARMLESS, WRONG, DESTROYED).out)
    assert "leaves out the rows without a score (1)" in result.err
    content = (tmp_path / f"a.{suffix}").read_bytes()
    assert content.startswith(start)
    if suffix == "pdf":
        assert b"/Count 2" in content
    if suffix == "svg":
        titles = [text for text in svg_texts(content) if text.startswith("TSC2:")]
        assert [title[:12] for title in titles] == [DESTROYED[:12], HARMLESS[:12]]


def test_a_long_list_has_its_likeliest_drawn(command, tmp_path, monkeypatch):
    monkeypatch.setitem(picture.MOST_PICTURES, "svg", 1)
    result = command(HARMLESS, DESTROYED, "--plot", tmp_path / "a.svg")
    assert "shows the 1 likeliest of 2 scored rows" in result.err
    assert [t for t in svg_texts((tmp_path / "a.svg").read_bytes()) if "TSC2:" in t] == [DESTROYED]


def test_a_users_text_stays_text(tsc2, recwarn):
    name = "$\\frac{a$ <b>--> \x1b\N{CJK UNIFIED IDEOGRAPH-60A3}"
    image, record = BytesIO(), f"chr16\t2057179\t{name}\tG\tA\t.\t.\t.\n"
    picture.save(scenes((HEADER + record).encode(), *tsc2), image, "svg")
    assert any(text.startswith("$\\frac{a$ <b") for text in svg_texts(image.getvalue()))
    assert not recwarn


def test_outputs_are_checked_first_and_never_replace_an_input(run, tmp_path):
    (names := tmp_path / "names.svg").write_text(DESTROYED)
    (link := tmp_path / "link.html").symlink_to(names)
    for options, status, message in [
        (["--plot", tmp_path / "a.jpg"], 2, "ends in .svg or .png or .pdf"),
        (["--report", tmp_path / "a.tsv"], 2, "ends in .html"),
        (["--plot", tmp_path / "no" / "a.svg"], 1, "cannot write"),
        (["--report", tmp_path / "no" / "a.html"], 1, "cannot write"),
        (["--plot", tmp_path / "a.svg", "-o", tmp_path / "a.svg"], 2, "same name"),
        (["--plot", names], 2, "would replace the input"),
        (["--report", link], 2, "would replace the input"),
        (["-o", names], 2, "would replace the input"),
    ]:
        result = run("variants", names, "-g", tmp_path / "missing.fa", *options)
        assert (result.status, message in result.err) == (status, True), result.err
    assert names.read_text() == DESTROYED
    assert {path.name for path in tmp_path.iterdir()} == {"names.svg", "link.html"}


def test_with_nothing_to_draw_the_other_outputs_are_kept(command, tmp_path, tsc2):
    plot, table, page = (tmp_path / name for name in ("a.svg", "a.tsv", "a.html"))
    result = command(WRONG, "--plot", plot, "-o", table, "--report", page)
    assert (result.status, "nothing to draw" in result.err) == (1, True)
    assert (plot.exists(), "mismatch" in table.read_text(), "mismatch" in page.read_text()) == (
        False,
        True,
        True,
    )
    with pytest.raises(DataError, match="nothing to draw"):
        plot_variants(HEADER.encode(), *tsc2)


def test_a_terminal_gets_a_card_for_one_variant(command, monkeypatch, tmp_path):
    (row,) = csv.DictReader(command(DESTROYED).out.splitlines(), delimiter="\t")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    (sheet := tmp_path / "one.csv").write_text(f"variant,sample\n{DESTROYED},P\x1b[2J7\n")
    shown = command(sheet).out
    assert shown.startswith(f"{DESTROYED}\nchr16:2057179 G>A; intron 9, +1\n\nLikely to alter")
    assert max(map(len, shown.splitlines())) <= 60
    for part in (row["summary"], row["score"], f"loss {row['donor_loss']}", "sample P [2J7"):
        assert part in " ".join(shown.split())
    assert "Not scored (ref_mismatch)" in command(WRONG).out
    for arguments in ([DESTROYED, HARMLESS], [DESTROYED, "--format", "tsv"]):
        assert command(*arguments).out.startswith("contig\t")


def test_the_shortlist_is_the_top_of_the_whole_table(tsc2, monkeypatch):
    monkeypatch.setattr("splicewise.variants.inputs.BATCH_BASES", 20_000)
    names = [f"TSC2:c.848+{at}del" for at in (90, 70, 1, 50, 2, 30, 3, 4, 200)]
    with open_run([WRONG, *names], *tsc2) as run:
        whole = run.table().sort("score", descending=True, nulls_last=True, maintain_order=True)
    with open_run([WRONG, *names], *tsc2) as run:
        best = Shortlist(run, 3)
        run.write(BytesIO(), "tsv", best.add)
    assert best.rows.equals(whole.head(3))
    assert (best.subjects["id"].to_list(), best.seen, best.scored) == (
        best.rows["id"].to_list(),
        10,
        9,
    )


def test_a_report_says_what_it_leaves_out(command, tmp_path, monkeypatch):
    monkeypatch.setattr(shortlist, "Shortlist", lambda run: Shortlist(run, 1))
    result = command(HARMLESS, DESTROYED, WRONG, "--report", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert "the 1 likeliest of 3 rows" in result.err
    assert "The other 2 are only in" in page
    assert (page.count("<tr class"), "c.848+1G" in page, str(tmp_path.parent) in page) == (
        1,
        True,
        False,
    )


def test_a_report_sorts_filters_and_needs_no_other_file(command, chromium, tmp_path):
    rows = [("variant", "<i>$who", "^AF$"), (HARMLESS, "<script>x", "0.5"), (WRONG, "b{}", "1e-6")]
    rows.append((DESTROYED, "a & b", "0.25"))
    (tmp_path / "list.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert command(tmp_path / "list.tsv", "--report", tmp_path / "a.html").status == 0
    with chromium.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: faults.append(line.text))
        page.on("request", lambda sent: sent.url.endswith("/a.html") or faults.append(sent.url))
        page.goto((tmp_path / "a.html").as_uri())

        def shown():
            return page.locator("tbody tr:visible td:nth-child(5)").all_inner_texts()

        assert page.locator("th").nth(4).inner_text() == "<i>$who"
        assert shown() == ["a & b", "<script>x", "b{}"]
        page.get_by_role("button", name="^AF$").click()
        assert shown() == ["b{}", "a & b", "<script>x"]
        page.get_by_role("button", name="score").click()
        assert shown() == ["<script>x", "a & b", "b{}"]
        page.get_by_label("Verdict").select_option("unscored")
        assert shown() == ["b{}"]
        page.get_by_label("Verdict").select_option("")
        page.get_by_label("Search").fill("tsc2 848+1g")
        assert (shown(), page.get_by_role("status").inner_text()) == (["a & b"], "1 of 3 rows")
        assert (
            page.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 2
        )
    assert not faults
