"""Look up a variant: the endpoints, and the view in a real browser. No score is pinned."""

import gzip
import re

import numpy as np
import pytest
from Bio.Seq import translate
from playwright.sync_api import expect

from splicewise import Genome, score_variants
from splicewise.formats.dna import decode
from splicewise.web.reference import MAX_VARIANTS, Reference, bundled_gene

EXAMPLE, DESTROYED, HARMLESS = "TSC2:c.976-15G>A", "TSC2:c.848+1G>A", "TSC2:c.848+200dup"
VCF = (
    "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    "16\t2057179\t.\tG\tA,*\t.\t.\t.\n16\t2056900\tcopy\tN\t<DUP>\t.\t.\tEND=2057400\n"
)
SHEET = f"sample,variant\n<b>P1,{HARMLESS}\nP2,{DESTROYED}\n=P3,BRCA1:c.5A>G\n"


@pytest.fixture
def options(tsc2):
    return "-g", tsc2[0], "-a", tsc2[1]


@pytest.fixture(scope="module")
def isoforms(tsc2, tmp_path_factory):
    """A gene with exons 8 to 10 of TSC2 in one transcript, and without exon 9 in another."""
    exons = {"long.1": (0, 1, 2), "short.1": (0, 2)}
    spans = [(2056644, 2056769), (2057105, 2057178), (2058747, 2058873)]
    path = tmp_path_factory.mktemp("secret") / "genes.gtf"
    line = 'chr16\t.\texon\t{}\t{}\t.\t+\t.\tgene_id "G"; transcript_id "{}";\n'
    path.write_text("".join(line.format(*spans[n], name) for name in exons for n in exons[name]))
    return tsc2[0], str(path)


@pytest.fixture(scope="module")
def own_genome(start_server, isoforms):
    return start_server(reference=Reference.open(*isoforms))


def test_the_bundled_gene_codes_for_tuberin(tsc2):
    reference = bundled_gene()
    (gene,) = reference.transcripts
    coding = (reference.genome.fetch("chr16", *exon) for exon in gene.exons.clip(*gene.cds))
    protein = translate("".join(map(decode, coding)), cds=True)
    assert (len(protein), protein[:10]) == (1807, "MAKPTSKDSG")
    padded = Genome(tsc2[0])
    for span in [(-5, 10), (2_044_990, 2_045_010), (2_050_000, 2_050_100), (30, 20)]:
        assert np.array_equal(reference.genome.fetch("chr16", *span), padded.fetch("chr16", *span))
    assert decode(reference.genome.fetch("chr16", 2_090_999, 2_091_002))[1:] == "NN"


def test_the_bundled_gene_lies_where_its_header_says(mirror):
    with gzip.open(mirror / "hg38" / "chr16.fa.gz", "rt") as stream:
        bases = "".join(stream.read(2_200_000).splitlines()[1:]).upper()
    assert (
        decode(bundled_gene().genome.fetch("chr16", 2_045_000, 2_091_000))
        == bases[2_045_000:2_091_000]
    )


@pytest.mark.parametrize("text", [EXAMPLE, SHEET, VCF])
def test_rows_and_files_are_the_commands(ask, run, command_rows, options, text):
    answer = ask("variants", variants=text).json()
    expected = command_rows("variants", "-", *options, stdin=text)
    assert len(answer["rows"]) == len(expected)
    for row, printed, query in zip(answer["rows"], expected, answer["queries"], strict=True):
        assert list(row) == list(printed)
        for name, value in row.items():
            if isinstance(value, float):
                assert value == float(printed[name])
            else:
                assert ("NA" if value is None else str(value)) == printed[name].lstrip("'")
        drawn = ask("variant", variants=query).json()
        assert drawn["row"] == {name: row[name] for name in drawn["row"]}
        assert (drawn["svg"] is None) == (row["score"] is None)
    assert (
        ask("variants", variants=text, format="tsv").text
        == run("variants", "-", *options, stdin=text).out
    )


def test_the_picture_is_the_commands(ask, run, options, tmp_path):
    assert run("variants", EXAMPLE, *options, "--plot", tmp_path / "a.png").status == 0
    reply = ask("variant", variants=EXAMPLE, format="png")
    assert reply.headers["content-type"] == "image/png"
    assert reply.content == (tmp_path / "a.png").read_bytes()


def test_a_path_is_only_text(ask, own_genome, isoforms, tmp_path):
    for name, content in [("list.txt", EXAMPLE), ("calls.vcf", VCF)]:
        (tmp_path / name).write_text(content)
        for endpoint in ("variants", "variant"):
            reply = ask(endpoint, variants=str(tmp_path / name))
            assert (reply.status_code, "has no column of names" in reply.text) == (422, True)
    for field in ("genome", "annotation", "model"):
        assert ask("variants", variants=EXAMPLE, **{field: isoforms[0]}).json()["field"] == field
    assert (
        own_genome.get("/api/settings").json()["reference"] == "chr16.fa, with genes from genes.gtf"
    )


@pytest.mark.parametrize(
    ("endpoint", "job", "status", "field"),
    [
        ("variants", {"variants": ""}, 422, "variants"),
        ("variants", {"variants": VCF.split("16\t")[0]}, 422, "variants"),
        ("variants", {"variants": f"{EXAMPLE}\n" * (MAX_VARIANTS + 2)}, 413, "variants"),
        (
            "variants",
            {"variants": VCF + "16\t9\t.\tN\t<DEL>\t.\t.\tEND=999999\n" * 6},
            413,
            "variants",
        ),
        ("variants", {"variants": EXAMPLE, "format": "vcf"}, 422, "format"),
        ("variant", {"variants": SHEET}, 422, "variants"),
        ("variant", {"variants": EXAMPLE, "transcript": "other"}, 422, "transcript"),
        ("variant", {"variants": "TSC2:c.976-15T>A", "format": "svg"}, 422, "format"),
    ],
)
def test_refusals_name_their_field(ask, endpoint, job, status, field):
    reply = ask(endpoint, **job)
    assert (reply.status_code, reply.json()["field"]) == (status, field)


def test_an_annotation_needs_its_genome(run):
    result = run("serve", "--annotation", "genes.gtf")
    assert (result.status, "needs --genome" in result.err) == (2, True)


def test_a_mutation_is_scored_as_its_variant(ask, exon):
    for edited, name in [
        (exon[:540] + "A" + exon[541:], "s:g.541G>A"),
        (exon[:540] + exon[542:], "s:g.541_542del"),
        (exon[1:], "s:g.1del"),
    ]:
        row = ask("mutation-picture", sequence=exon, edited=edited).json()["row"]
        expected = score_variants(name, {"s": exon}).iloc[0]
        assert (row["status"], row["summary"]) == (expected.status, expected.summary)
        assert row["score"] == (pytest.approx(expected.score, abs=1e-3) if row["verdict"] else None)


def fits(page):
    return page.evaluate(
        "[document.documentElement, ...document.querySelectorAll('.scroller')]"
        ".every(box => box.scrollWidth <= box.clientWidth)"
    )


def test_a_name_is_looked_up_first_and_has_a_link(page, visit, run, command_rows, options):
    (row,) = command_rows("variants", DESTROYED, *options)
    view = visit("variant")
    page.goto("/")
    expect(view.locator(".reference")).to_contain_text("serve --genome GRCh38")
    view.get_by_label("A variant").fill(DESTROYED)
    page.keyboard.press("Enter")
    expect(view.locator(".verdict")).to_have_text(
        f"Likely to alter splicing (score {row['score']})"
    )
    expect(view.locator(".sentence")).to_have_text(row["summary"])
    expect(view.locator(".picture")).to_have_js_property("complete", True)
    # On a phone the picture is laid out anew, not shrunk until it cannot be read.
    assert view.locator(".picture").evaluate("each => each.width / each.naturalWidth") > 0.8
    assert fits(page)
    assert view.download("tsv") == run("variants", DESTROYED, *options).out
    assert "Likely to alter splicing" in view.download("svg")

    link = page.url
    view.example()
    expect(view.locator("h2")).to_have_text(EXAMPLE)
    assert page.url != link
    other = page.context.new_page()
    other.goto(link)
    expect(other.locator(".sentence")).to_have_text(row["summary"])
    page.goto(link)
    expect(view.locator("h2")).to_have_text(DESTROYED)

    view.get_by_label("A variant").fill("BRCA1:c.5A>G")
    view.press("Look up")
    expect(view.locator(".verdict")).to_contain_text("Not scored")
    expect(view.locator(".details")).to_contain_text("serve --genome GRCh38")
    view.get_by_label("A variant").fill(f"{EXAMPLE}\nsee notes")
    view.press("Look up")
    view.locator("tbody tr").nth(1).click()
    expect(view.locator(".sentence")).to_contain_text("Expected a name")
    view.get_by_label("A variant").fill("hello")
    view.press("Look up")
    expect(view.locator(".field .error").first).to_contain_text(re.compile("found 'hello'.$"))
    assert page.url.endswith("#variant")


def test_a_list_or_a_vcf_gives_a_table(page, visit, run, options):
    view = visit("variant")
    view.get_by_label("A variant").fill(SHEET)
    view.press("Look up")
    assert [(row[0], row[2], row[5]) for row in view.rows()] == [
        (DESTROYED, "likely", "P2"),
        (HARMLESS, "unlikely", "<b>P1"),
        ("BRCA1:c.5A>G", "not scored", "=P3"),
    ]
    expect(view.locator(".details h2")).to_have_text(DESTROYED)
    view.locator("tbody tr").nth(1).click()
    expect(view.locator(".verdict")).to_contain_text("Unlikely")
    assert fits(page)
    assert page.url.endswith("#variant")
    page.reload()
    expect(view.locator(".verdict")).to_contain_text("Unlikely")

    files = """bytes => {
        const dragged = new DataTransfer();
        dragged.items.add(new File([new Uint8Array(bytes)], "calls.vcf.gz"));
        return dragged;
    }"""
    dropped = page.evaluate_handle(files, list(gzip.compress(VCF.encode())))
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    view.press("Look up")
    expect(view.locator(".details")).to_contain_text("exon 9 is duplicated")
    assert view.download("vcf") == run("variants", "-", *options, "--format", "vcf", stdin=VCF).out


class TestWithOwnGenome:
    @pytest.fixture
    def client(self, own_genome):
        return own_genome

    def test_another_transcript_can_be_chosen_and_linked(self, page, visit, isoforms):
        name = "chr16-2057179-G-A"
        rows = score_variants(name, *isoforms, transcripts="all").set_index("transcript")
        view = visit("variant")
        expect(view.locator(".reference")).to_have_count(0)
        view.get_by_label("A variant").fill(name)
        view.press("Look up")
        expect(view.locator("h2")).to_contain_text("long.1(G)")
        view.locator(".details select").select_option("short.1")
        expect(view.locator("h2")).to_contain_text(f"short.1(G):{rows.hgvs['short.1']}")
        expect(view.locator(".sentence")).to_have_text(rows.summary["short.1"])
        assert "short.1(G)" in view.download("svg")
        assert fits(page)
        other = page.context.new_page()
        other.goto(page.url)
        expect(other.locator("h2")).to_contain_text("short.1(G)")


def test_a_mutation_gets_the_same_picture(page, visit, ask, exon):
    view = visit("mutation")
    view.example()
    view.locator("[data-base='541']").click()
    page.keyboard.press("a")  # beside the example's edit, so the two are one
    edited = exon[:539] + "CA" + exon[541:]
    drawn = ask("mutation-picture", sequence=exon, edited=edited).json()
    expect(view.locator(".verdict")).to_have_text(drawn["verdict"])
    expect(view.locator(".picture")).to_be_visible()
    assert "Splice sites with the variant" in view.download("svg")
    assert fits(page)
    view.locator("[data-base='521']").click()
    page.keyboard.press("Delete")
    expect(view.locator(".drawn")).to_contain_text("one edit at a time")
