import numpy as np
import pandas as pd
import pytest

from splicewise.errors import DataError
from splicewise.formats.dna import encode
from splicewise.sites.models.registry import load_model

EVENTS = ["donor_loss", "donor_gain", "acceptor_loss", "acceptor_gain"]
GIVEN = ["position", "ref", "alt"]


@pytest.fixture(params=["maxent", "context", "deep"])
def model(request):
    return load_model(request.param).for_edits()


def direct(model, site, sequence, junction):
    """The score and probability of one junction of a whole sequence."""
    score = model.score_at(site, encode(sequence), [junction])
    return pytest.approx(score[0], abs=0.006), model.calibration[site].probability(score)[0]


@pytest.mark.parametrize(
    ("site", "start", "end", "new"),
    [
        ("donor", 720, 721, "A"),
        ("donor", 719, 722, "TCC"),
        ("donor", 721, 721, "AA"),
        ("donor", 721, 724, ""),
        ("donor", 721, 726, "AC"),
        ("acceptor", 599, 600, "C"),
    ],
)
def test_breaking_a_site_is_a_loss_with_both_scores(locus, model, site, start, end, new):
    row = locus.row(start, end, new, model=model)._asdict()
    junction = getattr(locus, site)
    ref, before = direct(model, site, locus.sequence, junction)
    alt, after = direct(model, site, locus.sequence[:start] + new + locus.sequence[end:], junction)
    assert row[f"{site}_loss_junction"] == row[f"{site}_junction"] == junction
    assert row[f"{site}_loss_ref"] == row[f"{site}_ref"] == ref
    assert row[f"{site}_loss_alt"] == row[f"{site}_alt"] == alt
    assert row[f"{site}_loss"] == pytest.approx(before - after, abs=0.001)
    assert row["effect"] < -0.5
    assert row[f"{site}_percentile"] < 5
    assert (row["gene"], row["strand"], row["status"]) == ("gene", "+", "scored")
    assert row["verdict"] == "likely"


def test_effect_has_the_sign_of_the_change(locus, model):
    weaker = locus.row(724, 725, "A", model=model)
    locus.plant(724, "A")
    stronger = locus.row(724, 725, "G", model=model)
    assert weaker.donor_change == pytest.approx(-stronger.donor_change)
    assert -1 < weaker.effect < 0 < stronger.effect < 1


def test_a_deep_variant_leaves_the_exon_alone(locus):
    row = locus.row(900, 901, "A" if locus.sequence[900] != "A" else "C")
    assert (row.effect, row.donor_change, row.donor_loss, row.donor_junction) == (0, 0, 0, 720)
    assert row.donor_loss_junction is pd.NA
    assert (row.verdict, row.consequence, row.size_change) == ("unlikely", "none", 0)


def test_a_new_site_is_a_gain_and_cryptic_if_it_is_used(locus):
    locus.plant(717, "AAGGTATGT")
    locus.plant(777, "CAGATAAGT")
    row = locus.row(780, 781, "G")
    assert row.donor_gain_junction == row.cryptic_donor_junction == 780
    assert row.cryptic_donor_score == pytest.approx(row.donor_gain_alt)
    assert row.donor_gain_alt > row.donor_alt
    assert row.donor_gain > 0.05
    assert (row.consequence, row.size_change) == ("donor_shift", 60)


def test_a_weakened_site_yields_to_a_cryptic_one_that_did_not_change(locus, model):
    locus.plant(737, "CAGGTAAGT")
    broken, unharmed = locus.row(720, 721, "A", model=model), locus.row(790, 790, "A")
    outcomes = {
        broken.consequence: broken.size_change,
        broken.runner_up: broken.runner_up_size_change,
    }
    assert outcomes["donor_shift"] == 20
    assert unharmed.cryptic_donor_junction is pd.NA


def test_every_spelling_of_a_variant_has_one_answer(locus, model):
    locus.plant(726, "ACACACACAT")
    spellings = [locus.edit(at, at + 2, "") for at in range(726, 734)]
    spellings.append(
        ("chr1", 721, locus.sequence[720:740], "GTAAGTACACACAT" + locus.sequence[736:740])
    )
    table = locus.score(*spellings, model=model)
    assert len(table.drop(columns=GIVEN).drop_duplicates()) == 1
    assert table["position"].tolist() == [*range(726, 734), 721]


@pytest.mark.parametrize("at", [717, 720, 726])
def test_an_insertion_that_copies_the_donor_loses_nothing(locus, at):
    twice = locus.sequence[717:726] * 2
    row = locus.row(at, at, twice[at - 717 :][:9])
    assert (row.donor_loss, row.donor_change, row.effect) == (0, 0, 0)


@pytest.mark.parametrize(("start", "end"), [(600, 720), (598, 722), (450, 900)])
def test_deleting_an_exon_loses_both_sites(locus, model, start, end):
    row = locus.row(start, end, "", model=model)
    assert (row.acceptor_loss_junction, row.donor_loss_junction) == (600, 720)
    assert (row.verdict, row.consequence, row.size_change) == ("likely", "exon_deletion", -120)
    assert row.effect < -0.95
    for site in ("donor", "acceptor"):
        _, probability = direct(model, site, locus.sequence, getattr(locus, site))
        assert getattr(row, f"{site}_loss") == pytest.approx(probability, abs=0.001)


def test_a_site_inside_an_insertion_is_gained_at_its_place(locus):
    row = locus.row(900, 900, "GGGGCAGGTAAGTGGGG")
    assert (row.donor_gain_junction, row.donor_gain_offset) == (900, 7)
    assert np.isnan(row.donor_gain_ref)


def test_without_genes_both_strands_are_scored(locus):
    locus.plant(894, "ACTTACCTG")
    table = locus.score(locus.edit(720, 721, "A"), locus.edit(899, 900, "T"), genes=None)
    assert table["donor_loss_junction"].tolist() == [720, 900]
    assert table["donor_loss_strand"].tolist() == ["+", "-"]
    assert table["effect"].isna().all()


def test_overlapping_genes_do_not_affect_each_other(locus, model):
    other = locus.bed("other", ((300, 700), (900, 1400)), "-")
    variants = locus.edit(720, 721, "A"), locus.edit(699, 704, "G")
    both = locus.score(*variants, genes=locus.bed() + other, model=model)
    assert both["gene"].tolist() == ["gene", "other"] * 2
    for name, genes in (("gene", locus.bed()), ("other", other)):
        alone = locus.score(*variants, genes=genes, model=model)
        pd.testing.assert_frame_equal(both[both["gene"] == name].reset_index(drop=True), alone)


def test_an_isoform_that_retains_the_intron_hides_nothing(locus):
    genes = locus.gtf(spliced=locus.exons, retained=((100, 200), (600, 1300)))
    row = locus.row(724, 725, "A", genes=genes)
    assert (row.acceptor_junction, row.donor_junction) == (600, 720)


def test_first_single_lone_and_unstranded_exons(locus):
    first = locus.row(200, 201, "A")
    assert first.effect < -0.5
    assert first.acceptor_junction is pd.NA
    single = locus.row(720, 721, "A", genes=locus.bed(exons=((100, 1300),)))
    assert single.donor_loss > 0
    assert np.isnan(single.effect)
    lone = locus.row(724, 725, "A", genes="chr1\t600\t720\texon\t0\t+\n")
    assert lone.effect == locus.row(724, 725, "A").effect
    unstranded = locus.row(720, 721, "A", genes=locus.bed(strand="."))
    assert (unstranded.gene, unstranded.donor_loss_strand) == ("gene", "+")


@pytest.mark.parametrize(("at", "new"), [(720, "G"), (721, "C"), (1199, "G"), (1198, "T")])
def test_an_at_ac_site_needs_its_own_motif(locus, model, at, new):
    locus.plant(720, "ATATCCTT")
    locus.plant(1198, "AC")
    row = locus.row(at, at + 1, new, model=model)
    assert row.verdict == "likely"
    assert row.effect < -0.5


def test_a_gap_that_mends_a_frame_has_no_sites_to_lose(locus):
    genes = locus.bed(exons=((100, 200), (600, 660), (662, 720), (1200, 1300)))
    assert locus.row(660, 661, "G", genes=genes).verdict == "unlikely"


def test_each_allele_is_scored_or_has_its_reason(locus):
    reasons = {
        "A": "scored",
        "*": "spanning_deletion",
        "<DEL>": "symbolic",
        "<*>": "symbolic",
        "G<ctg1>": "symbolic",
        "G]chr2:5]": "breakend",
        ".G": "breakend",
        "-": "invalid_allele",
        "": "invalid_allele",
        "N": "ambiguous_base",
        "g": "no_change",
        "G" + "A" * 1_000_000: "too_long",
    }
    table = locus.score(("chr1", 721, "G", ",".join(reasons)))
    assert dict(zip(table["alt"], table["status"], strict=True)) == reasons
    assert table[EVENTS].notna().all(axis=1).tolist() == [True] + [False] * (len(reasons) - 1)


def test_each_record_is_scored_or_has_its_reason(locus):
    reasons = {
        ("1", 721, "g", "a"): "scored",
        ("chr1", 721, "C", "A"): "ref_mismatch",
        ("chr1", 721, "G", "."): "no_alt",
        ("chr1", 0, "N", ".[chr1:5["): "outside_contig",
        ("chr1", 1501, "A", "C"): "outside_contig",
        ("chr9", 721, "G", "A"): "unknown_contig",
        locus.edit(20, 21, "G"): "no_gene",
    }
    assert locus.score(*reasons)["status"].tolist() == list(reasons.values())


def test_many_wrong_refs_suggest_another_build(locus):
    with pytest.raises(DataError, match=r"20 of 20 .*G at chr1:900.*genome build"):
        locus.score(*[("chr1", at, "G", "A") for at in range(900, 920)])


def test_no_shared_contig_names_both_sides(locus):
    with pytest.raises(DataError, match=r"such as NC_1.*such as chr1"):
        locus.score(("NC_1", 5, "G", "A"))


def test_n_makes_one_site_unscored_and_not_lost(locus):
    locus.plant(725, "N")
    row = locus.row(724, 725, "A")
    assert row.status == "near_gap"
    assert row.unscored_sites > 0
    assert np.isnan([row.donor_loss, row.effect, row.score]).all()
    assert pd.isna(row.verdict)
    assert locus.row(720, 721, "A").verdict == "likely"  # no GT is no site, whatever the N
    assert locus.row(599, 600, "C").acceptor_loss > 0


def test_numbers_are_not_rounded(locus):
    row = locus.row(724, 725, "A")
    assert all(value != round(value, 4) for value in (row.score, row.donor_loss, row.donor_alt))


def test_variants_at_the_ends_of_a_short_contig(locus, model):
    locus.sequence = "CAGGTAAGT"
    variants = ("chr1", 4, "G", "A"), ("chr1", 1, "CA", "A"), ("chr1", 9, "T", "TT")
    table = locus.score(*variants, ("chr1", 1, "CAGGTAAGT", "C"), genes=None, model=model)
    assert set(table["status"]) <= {"scored", "near_gap"}
    assert table["donor_loss_ref"][0] == direct(model, "donor", locus.sequence, 3)[0]


def test_an_annotation_that_runs_past_the_contig_scores_what_is_there(locus):
    locus.sequence = locus.sequence[:710]
    row = locus.row(599, 600, "C")
    assert row.acceptor_loss_junction == 600
    assert np.isnan(row.donor_ref)
    assert row.verdict == "likely"
