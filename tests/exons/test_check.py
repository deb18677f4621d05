import re
from io import StringIO
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError, UsageError
from splicewise.exons import packing
from splicewise.exons.check import check_boundaries
from splicewise.exons.judges import load_judge
from splicewise.exons.rules import published_rules, save_rules
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.sites.models.registry import load_model

pytestmark = pytest.mark.filterwarnings("ignore:.*does not fit")
MODELS = ["published", "tree", "maxent", "context"]
SITE_COLUMNS = ["junction", "strand", "site", "score", "verdict", "rule", "alternative"]


def other_strand(dna):
    return decode(reverse_complement(encode(dna)))


def bed6(spans, strand="+", contig="g"):
    return "".join(f"{contig}\t{a}\t{b}\te{a}\t0\t{strand}\n" for a, b in spans).encode()


def star(introns, strand=1):
    return "".join(f"g\t{a + 1}\t{b}\t{strand}\t1\t0\t9\t0\t30\n" for a, b in introns).encode()


def gtf(spans, name="t"):
    attributes = f'gene_id "G"; transcript_id "{name}";'
    return "".join(f"g\tx\texon\t{a + 1}\t{b}\t.\t+\t.\t{attributes}\n" for a, b in spans).encode()


@pytest.mark.parametrize("model", MODELS)
def test_most_annotated_boundaries_are_real(excerpt, model):
    table = check_boundaries(*excerpt, model)
    assert len(table) == 2 * len(excerpt[1].introns)
    assert (table.verdict == "real").groupby([table.site, table.strand]).mean().min() > 0.85


@pytest.mark.parametrize("model", MODELS)
def test_a_shifted_boundary_is_false_and_the_real_site_is_named(gene, model):
    dna, exons = gene
    table = check_boundaries({"g": dna}, bed6((a - 1, b + 1) for a, b in exons[1:-1]), model)
    assert set(table.verdict) == {"false"}
    assert (table.alternative == np.ravel(exons[1:-1])).mean() > 0.75


def test_the_published_rules_offer_the_real_site_four_bases_away(excerpt):
    introns = excerpt[1].introns
    names = np.array(excerpt[1].contigs)[introns.contig]
    rows = zip(names, introns.start - 4, introns.end + 4, introns.strand, strict=True)
    shifted = "".join(f"{c} {a + 1} {b} {1 + (s < 0)} 0 0 1 0 30\n" for c, a, b, s in rows)
    table = check_boundaries(excerpt[0], shifted.encode(), "published")
    real = np.column_stack([introns.start, introns.end]).ravel()
    assert (table.alternative.fillna(-1) == real).mean() > 0.96


def test_transcripts_junctions_and_exons_give_the_same_verdicts(gene):
    dna, exons = gene
    introns = [(left[1], right[0]) for left, right in pairwise(exons)]
    mzef = "".join(f"{a + 1} - {b} 0.9\n" for a, b in exons[1:-1]).encode()
    transcript, *others = (
        check_boundaries({"chrg": dna}, features, "published")[SITE_COLUMNS]
        for features in (gtf(exons), star(introns), star(introns, 0), bed6(exons[1:-1]), mzef)
    )
    assert transcript.junction.tolist() == np.ravel(exons)[1:-1].tolist()  # no outer ends
    inner = transcript[1:-1].reset_index(drop=True)
    for table, expected in zip(others, (transcript, transcript, inner, inner), strict=True):
        pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("strand", "-.")
def test_the_reverse_complement_mirrors_the_result(gene, model, strand):
    dna, exons = gene
    mirrored = [(len(dna) - b, len(dna) - a) for a, b in exons[-2:0:-1]]
    forward = check_boundaries({"g": dna}, bed6(exons[1:-1]), model)
    reverse = check_boundaries({"g": other_strand(dna).lower()}, bed6(mirrored, strand), model)
    assert set(reverse.strand) == {"-"}
    reverse = reverse[::-1].reset_index(drop=True).assign(strand="+")
    reverse[["junction", "alternative"]] = len(dna) - reverse[["junction", "alternative"]]
    pd.testing.assert_frame_equal(reverse[SITE_COLUMNS], forward[SITE_COLUMNS], check_dtype=False)


@given(st.data())
def test_scores_and_alternatives_equal_a_plain_search(data):
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    dna = "".join(rng.choice(list("ACGTN"), 260, p=[0.248] * 4 + [0.008]))
    spans = [sorted(rng.choice(261, 2, replace=False)) for _ in range(6)]
    spans += [(0, motif.start()) for motif in re.finditer("GT", dna) if motif.start()]
    model = load_model("wmm")
    # The record in front would lend its bases to a window that ran off the start.
    features = bed6([(9, 70)], contig="f") + bed6(spans)
    table = check_boundaries({"f": "AGGT" * 20, "g": dna}, features, model, keep=0.95)
    by_odds = check_boundaries({"f": "AGGT" * 20, "g": dna}, features, model)
    for row in table[2:].itertuples():
        pattern = "(?=G[TC])" if row.site == "donor" else "(?<=AG)"
        near = [
            m.start() for m in re.finditer(pattern, dna) if 0 < abs(m.start() - row.junction) <= 50
        ]
        own, *scores = model.score_at(row.site, encode(dna), [row.junction, *near])
        if row.rule != "AT-AC":
            assert row.score == pytest.approx(own, nan_ok=True)
            assert (row.verdict == "undecided") == np.isnan(own)
        if row.rule in ("weak", "best", "strong", "outscored"):
            low, high = load_judge(model).cutoffs[row.site]
            between = "outscored" if np.any(np.array(scores) > own) else "best"
            printed = round(float(own), 2)
            assert row.rule == (
                "weak" if printed < low else "strong" if printed >= high else between
            )
        if np.isnan(scores).all():
            assert row.alternative is pd.NA
        else:
            assert row.alternative_score == scores[near.index(row.alternative)] == np.nanmax(scores)
            distances = abs(np.array(near) - row.junction)
            weights = model.calibration[row.site].slope * np.array(scores, float) - distances / 20
            chosen = near.index(by_odds.alternative[row.Index])
            assert by_odds.alternative_score[row.Index] == scores[chosen]
            assert weights[chosen] == pytest.approx(np.nanmax(weights))


@pytest.mark.parametrize("model", ["published", "context"])
def test_result_does_not_depend_on_pack_size_or_threads(excerpt, monkeypatch, model):
    expected = check_boundaries(*excerpt, model)
    monkeypatch.setattr(packing, "PACK_SIZE", 30_000)
    pd.testing.assert_frame_equal(check_boundaries(*excerpt, model, threads=2), expected)


@pytest.mark.parametrize("model", ["published", "maxent"])
@pytest.mark.parametrize(
    ("ends", "rules"),
    [("ATAC", ["AT-AC", "AT-AC"]), ("ATAG", ["motif", None]), ("GNAG", ["unscorable", None])],
)
def test_other_motifs_are_labelled(model, ends, rules):
    dna = (
        f"CTGACCAAGCAG{ends[:2]}AAGTATCCTGACTAACTTTTCTTTCTCTTTCC{ends[2:]}GTGAAGAAGCTGAAGGACGAGAAG"
    )
    table = check_boundaries({"g": dna}, star([(12, 48)]), model)
    verdicts = {"AT-AC": "undecided", "motif": "false", "unscorable": "undecided", None: "real"}
    assert table.motif.tolist() == [ends[:2], ends[2:]]
    assert table.verdict.tolist() == [verdicts[rule] for rule in rules]
    assert table.rule[0] == rules[0]
    assert (table.score.isna() == (table.verdict == "undecided")).all()


def test_a_gc_donor_is_judged_on_its_merits():
    dna = {"g": "C" * 30 + "AAG" + "GCAAGT" + "C" * 30 + "GCCTCC" + "C" * 30}
    table = check_boundaries(dna, bed6([(2, 33), (2, 69)]), "published")
    assert table[table.site == "donor"].verdict.tolist() == ["real", "false"]


def test_features_that_cannot_be_placed_are_undecided():
    table = check_boundaries({"g": "C" * 99}, b"g 30 60\nabsent 30 60 x 0 +\n", "published")
    assert table.rule.tolist() == ["no-strand"] * 2 + ["no-contig"] * 2
    assert set(table.verdict) == {"undecided"}


@pytest.mark.parametrize("keep", [0.8, 0.95, 0.99])
def test_keep_is_about_the_share_of_real_sites_accepted(excerpt, keep):
    lost = (check_boundaries(*excerpt, "maxent", keep=keep).verdict != "real").mean()
    assert lost == pytest.approx(1 - keep, rel=0.5)


def test_a_middling_site_stands_or_falls_with_its_neighbours():
    middling, strong = "CAGGTCTCT", "CAGGTAAGT"
    for gap, rule, verdict in ((41, "outscored", "false"), (42, "best", "real")):
        dna = "A" * 60 + middling + "A" * gap + strong + "A" * 60
        donor = check_boundaries({"g": dna}, bed6([(30, 63)]), "maxent", keep=0.95).iloc[1]
        assert (donor.rule, donor.verdict) == (rule, verdict)


@pytest.mark.parametrize("model", ["maxent", "context"])
def test_a_site_has_one_verdict_as_a_boundary_and_as_an_alternative(gene, model):
    dna, exons = gene
    first = check_boundaries({"g": dna}, bed6(exons[1:-1]), model).dropna().query("site == 'donor'")
    second = check_boundaries({"g": dna}, bed6((1, at) for at in first.alternative), model)[1::2]
    assert second.verdict.tolist() == first.alternative_verdict.tolist()
    assert second.score.tolist() == first.alternative_score.tolist()


@pytest.mark.parametrize(
    ("features", "options", "error", "message"),
    [
        (b"g 1 9\ng 1 999\n", {}, DataError, "line 2: the feature reaches 999, but g has 50 bases"),
        (b"other 1 9\n", {}, DataError, "such as other.*such as g, h"),
        (b"10 - 30 0.9\n", {}, DataError, "names no sequence"),
        (b"g 1 9\n", {"model": "nope"}, UsageError, "published, tree, .*context"),
        (b"g 1 9\n", {"keep": 0.9}, UsageError, "fixed verdicts"),
        (b"g 1 9\n", {"model": "maxent", "keep": 95}, UsageError, "such as 0.95"),
    ],
)
def test_bad_input(features, options, error, message):
    with pytest.raises(error, match=message):
        check_boundaries({"g": "A" * 50, "h": "A"}, features, **{"model": "published"} | options)


@pytest.fixture
def fasta(gene, tmp_path):
    path = tmp_path / "gene.fa"
    path.write_text(f">g a gene\n{gene[0]}\n")
    return path


def test_command_prints_the_table_of_the_function(run, fasta, gene, tmp_path):
    save_rules(tmp_path / "rules.npz", published_rules(), {})
    result = run("check", fasta, "-", "--model", tmp_path / "rules.npz", stdin=gtf(gene[1]))
    printed = pd.read_table(StringIO(result.out), dtype={"feature_verdict": str})
    table = check_boundaries(fasta, gtf(gene[1]), "published")
    assert list(printed)[:6] == ["contig", "junction", "strand", "site", "score", "verdict"]
    pd.testing.assert_frame_equal(printed, table, check_dtype=False, atol=0.0051)
    assert f"{len(table)} boundaries: " in result.err


def test_command_filters_a_pipe_and_names_it_in_errors(run, fasta, gene):
    good, bad = gtf(gene[1]), gtf([(a, b + 1) for a, b in gene[1]], "shifted")
    options = "--model", "maxent", "--keep", 1, "--filtered", "-"
    assert run("check", fasta, "-", *options, stdin=bad + good).out == good.decode()
    assert "standard input, line 2" in run("check", fasta, "-", *options, stdin="g 1 9\ng x").err


def test_a_transcript_of_one_exon_has_no_boundary(run, fasta):
    result = run("check", fasta, "-", "--model", "published", stdin=gtf([(100, 200)]))
    assert (result.status, result.out.count("\n")) == (0, 1)
    assert "no splice sites" in result.err


def test_a_failed_run_leaves_both_outputs_untouched(run, fasta, tmp_path):
    outputs = [tmp_path / "table.tsv", tmp_path / "kept.bed"]
    for path in outputs:
        path.write_text("earlier")
    options = "-m", "published", "-o", outputs[0], "--filtered", outputs[1]
    assert run("check", fasta, "-", *options, stdin="g 9 1").status == 1
    assert [path.read_text() for path in outputs] == ["earlier"] * 2


def test_a_name_stays_text_in_a_spreadsheet(run, fasta):
    result = run("check", fasta, "-", "-m", "published", stdin="g 50 90 =1+1 0 -")
    table = pd.read_table(StringIO(result.out))
    assert (set(table.feature), set(table.strand)) == ({"'=1+1"}, {"-"})
