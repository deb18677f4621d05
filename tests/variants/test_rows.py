"""Which rows a variant gets, and what comes along with them."""

from io import StringIO

import pandas as pd
import pytest

from splicewise import score_variants
from splicewise.errors import DataError

SKIPPING = ((100, 200), (1200, 1300))


def shown(table):
    return list(zip(table["transcript"], table["verdict"], strict=True))


def test_a_harmed_isoform_gets_one_row(locus):
    shorter = ((150, 200), *locus.exons[1:])
    genes = locus.gtf(main=SKIPPING, full=locus.exons, shorter=shorter)
    broken, harmless = locus.edit(720, 721, "A"), locus.edit(900, 901, "CC")
    rows = shown(locus.score(broken, genes=genes))
    assert rows == [("main", "unlikely"), ("full", "likely")]
    assert shown(locus.score(harmless, genes=genes)) == [("main", "unlikely")]
    every = shown(locus.score(broken, genes=genes, transcripts="all"))
    assert every == [*rows, ("shorter", "likely")]


def test_isoforms_that_share_the_harmed_site_add_no_rows(locus):
    genes = locus.gtf(main=locus.exons, other=((150, 200), *locus.exons[1:]), skipping=SKIPPING)
    assert shown(locus.score(locus.edit(720, 721, "A"), genes=genes)) == [("main", "likely")]


def test_a_site_a_few_bases_away_neither_hides_nor_flips_a_loss(locus):
    genes = locus.gtf(main=locus.exons, near=((100, 200), (600, 724), (1200, 1300)))
    table = locus.score(locus.edit(720, 721, "A"), locus.edit(724, 725, "A"), genes=genes)
    harmed = table[table["verdict"] == "likely"]
    assert {(720, "main"), (724, "near")} <= {
        *zip(harmed["position"], harmed["transcript"], strict=True)
    }
    assert (harmed["effect"] < 0).all()


def test_a_variant_outside_the_main_transcript_gets_another(locus):
    genes = locus.gtf(main=locus.exons[1:], longer=locus.exons)
    assert shown(locus.score(locus.edit(200, 201, "A"), genes=genes)) == [("longer", "likely")]


def test_a_name_gives_its_own_transcript_first(locus):
    genes = 'chr1\tx\texon\t50\t1400\t.\t-\t.\tgene_id "A"; transcript_id "A1";\n'
    genes += locus.gtf(main=locus.exons, other=SKIPPING)
    names = ["other:n.101-480G>A", "G:n.220+1G>A", "main:n.220+1C>A"]
    table = score_variants(names, {"chr1": locus.sequence}, StringIO(genes), "maxent")
    assert table["transcript"].fillna("").tolist() == ["other", "main", "A1", "main", "A1", ""]
    assert table["position"].dropna().tolist() == [721] * 5
    assert table["id"].unique().tolist() == names
    assert table["status"].iloc[-1] == "ref_mismatch"


def test_a_sheet_keeps_its_columns_as_text(run, files):
    sheet = (
        "variant,score,input_score,=cmd(),record\nchr1-721-G-A,007,b,=1+1,x\nnothing,1.50,,@a,y\n"
    )
    status, out, _ = run("variants", "-", *files, stdin=sheet)
    table = pd.read_table(StringIO(out), dtype=str, keep_default_na=False)
    assert status == 0
    assert table.iloc[:, -4:].to_dict("list") == {
        "input_input_score": ["007", "1.50"],
        "input_score": ["b", ""],
        "'=cmd()": ["'=1+1", "'@a"],
        "input_record": ["x", "y"],
    }
    assert table["status"].tolist() == ["scored", "unreadable_name"]


@pytest.mark.parametrize("header", ["^a.*$", "*", "transcript_index", "allele", "a\tb"])
def test_any_header_is_only_a_header(run, files, header):
    status, out, _ = run("variants", "-", *files, stdin=f'variant,"{header}"\nchr1-721-G-A,=kept\n')
    names, cells = (line.split("\t") for line in out.splitlines())
    assert (status, len(names), cells[-1]) == (0, len(cells), "'=kept")
    assert names[-1].endswith(header.replace("\t", " "))


@pytest.mark.parametrize("genes", [True, None])
@pytest.mark.parametrize("model", ["maxent", "deep"])
def test_the_columns_and_their_types_do_not_depend_on_the_rows(locus, genes, model):
    usual = locus.score(locus.edit(720, 721, "A"), genes=genes, model=model)
    for variants in ([], [("chr1", 721, "G", "*")]):
        table = locus.score(*variants, genes=genes, model=model)
        assert len(table) == len(variants)
        assert table.dtypes.to_dict() == usual.dtypes.to_dict()


def test_the_default_table_is_short(locus):
    assert len(locus.score(locus.edit(720, 721, "A"), details=False).columns) <= 24
    assert score_variants([], {"chr1": locus.sequence}, model="maxent").empty


def test_an_annotation_of_another_build_stops_the_run(demo):
    gene = max(demo.genes, key=lambda gene: len(gene.exons))
    moved = {gene.contig: "ACGTACG" + gene.forward}
    with pytest.raises(DataError, match=r"does not fit .* another build"):
        score_variants(f"{gene.contig}-1-A-C", moved, demo.transcripts, "maxent")
