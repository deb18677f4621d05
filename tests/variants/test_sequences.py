"""Comparing a sequence with an edited copy."""

import gzip
import random

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from splicewise.errors import DataError, UsageError
from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.motifs import SITES, Window, cut_windows, find_candidates
from splicewise.genome.sequence import Genome
from splicewise.sites.models.registry import load_model
from splicewise.variants.copies import name_edits
from splicewise.variants.sequences import compare_sequences

MOTIFS = ["CAGGTAAGT", "TTTTCTTTCCAGG", "ACTTACCTG", "CCTGGAAAGAAAA", "ACACAC", *"ACGT" * 3]


@pytest.fixture(scope="module", params=["maxent", "deep"])
def model(request):
    return request.param


def dna(size, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=size))


def motif_rich(seed):
    return "".join(random.Random(seed).choices(MOTIFS, k=400))[:400]


def other_strand(sequence):
    return decode(reverse_complement(encode(sequence)))


def with_donor(window):
    """The donor's junction is 303."""
    return dna(300, 1) + window + dna(300, 2)


def donor_rows(ref, alt, model, junction=303):
    table = compare_sequences(ref, alt, model, strand="+")
    return table[(table.site == "donor") & (table.junction == junction)]


@example(motif_rich(307), {94, 120, 142, 215, 217, 237, 256, 269, 319})  # mimics an indel
@example(motif_rich(1975), {44, 186, 191, 224, 233, 342})
@given(
    st.integers(0, 10**6).map(motif_rich), st.sets(st.integers(25, 374), min_size=1, max_size=12)
)
def test_substitutions_lose_the_sites_that_rescoring_does(model, sequence, places):
    ref = encode(sequence)
    alt = ref.copy()
    alt[list(places)] ^= 1
    model = load_model(model).for_edits()
    lost = compare_sequences(ref, alt, model, strand="+").query("event == 'loss'")
    for site in SITES:
        junctions = find_candidates(ref, site)
        scores = np.array([model.score_at(site, bases, junctions) for bases in (ref, alt)], float)
        before, after = model.calibration[site].probability(scores)
        destroyed = ~np.isin(junctions, find_candidates(alt, site))
        expected = junctions[(before - after >= 0.01) | destroyed]
        assert sorted(lost.query("site == @site")["junction"]) == expected.tolist()


def test_sites_are_followed_between_several_edits_on_both_strands():
    old = dna(717) + "CAGGTAAGT" + dna(800, 1)
    new = (
        old[:50] + "GGGGGGG" + old[50:400] + old[430:720] + "A" + old[721:1400] + "GG" + old[1400:]
    )
    assert donor_rows(old, new.lower(), "maxent", 720)["edited_junction"].tolist() == [697]
    assert len(name_edits(encode(old), encode(new))) == 4

    forward = compare_sequences(old, new, "maxent", strand="+")
    back = compare_sequences(other_strand(old), other_strand(new), "maxent", strand="-")
    assert (len(old) - back["junction"]).tolist() == forward["junction"].tolist()
    assert back["change"].tolist() == forward["change"].tolist()


@pytest.mark.parametrize("edited", ["TTTATTTTT", "TTTGATTTT", "TTTGCTTTT", "TTTTTTT"])
def test_a_destroyed_motif_is_a_loss_however_weak_the_site(model, edited):
    (row,) = donor_rows(with_donor("TTTGTTTTT"), with_donor(edited), model).itertuples()
    assert row.ref_probability < 0.01
    assert (row.event, row.cause) == ("loss", "motif_destroyed")


def test_every_real_donor_of_a_gene_can_be_lost(pytestconfig):
    demo = pytestconfig.rootpath / "resources/demo"
    lines = gzip.decompress((demo / "chrX_excerpt.bed.gz").read_bytes()).decode().splitlines()
    genome, weak = Genome(demo / "chrX_excerpt.fa.gz"), 0
    for gene in (line.split() for line in lines if line.split()[3] in ("WDR45", "GYG2")):
        sizes, starts = (np.array(each.strip(",").split(","), int) for each in gene[10:12])
        donors = int(gene[1]) + ((starts + sizes)[:-1] if gene[5] == "+" else starts[1:])
        for ref in cut_windows(genome.fetch(gene[0]), donors, Window(300, 300)):
            alt = ref.copy()
            alt[300 if gene[5] == "+" else 299] ^= 2
            for model in ("deep", "maxent"):  # to the second, some of these are very weak
                table = compare_sequences(ref, alt, model, strand=gene[5])
                (row,) = table.query("site == 'donor' and junction == 300").itertuples()
                assert row.cause == "motif_destroyed"
                weak += row.ref_probability < 0.01
    assert weak


def test_an_insertion_that_copies_the_donor_loses_nothing():
    table = compare_sequences(with_donor("CAGGTAAGT"), with_donor("CAGGTAAGTAAGT"), "maxent")
    assert table.query("event == 'loss' and site == 'donor' and strand == '+'").empty


@pytest.mark.parametrize(
    ("ref", "alt", "event", "cause"),
    [
        ("CAGGTRAGT", "CACGTRAGT", "unscored", "ambiguous_base"),
        ("CAGGTAAGT", "CAGGTAANT", "unscored", "ambiguous_base"),
        ("CAGGYAAGT", "CACGYAAGT", "unscored", "ambiguous_base"),
        ("CAGGTAAGT", "CAGRTAAGT", "unscored", "ambiguous_base"),
        ("CAGGTRAGT", "CAGATRAGT", "loss", "motif_destroyed"),
    ],
)
def test_a_site_beside_an_ambiguous_base_is_listed(model, ref, alt, event, cause):
    (row,) = donor_rows(with_donor(ref), with_donor(alt), model).itertuples()
    assert (row.event, row.cause) == (event, cause)
    assert np.isnan(row.change)


def test_a_site_with_too_little_flank_is_listed_only_near_an_edit(model):
    ref = with_donor("CAGGTAAGT")[:306]
    assert donor_rows(ref, ref[:302] + "C" + ref[303:], model)["cause"].tolist() == ["near_end"]
    assert donor_rows(ref, ref[:200] + ref[201:], model).empty


@pytest.mark.parametrize(
    ("copy", "cause"),
    [
        (other_strand(dna(900)), "reverse complement"),
        (other_strand(dna(900)[:400] + dna(900)[410:]), "reverse complement"),
        (dna(900, 1), "do not align"),
        (dna(100, 1), "do not align"),
        (dna(900)[:100] + dna(5000, 1), "do not align"),
    ],
    ids=range(5),
)
def test_sequences_that_do_not_align_are_refused(copy, cause):
    with pytest.raises(DataError, match=cause):
        compare_sequences(dna(900), copy, "maxent")


def test_large_edits_still_align():
    ref = "A" * 10 + "C" + dna(878) + "C" + "A" * 10
    assert name_edits(encode(ref), encode(ref[10:890])) == ["1_10del", "891_900del"]
    (name,) = name_edits(encode(ref), encode(ref[:400] + dna(3000, 1) + ref[400:]))
    assert name.endswith("insN[3000]")


def test_tandem_repeats():
    unit = dna(67) + "CAGGTAAGT" + dna(74, 1)
    broken = unit[:70] + "A" + unit[71:]
    table = compare_sequences(f"A{unit * 300}A", f"C{broken * 300}C", "maxent", strand="+")
    lost = table.query("site == 'donor' and event == 'loss'")
    assert sorted(lost["junction"]) == [*range(71, 45_000, 150)]


@pytest.mark.parametrize("pair", [("", ""), ("ACGT", "ACGT"), ("", "ACCT"), ("AAAAT", "A")])
def test_tiny_sequences_are_compared(pair):
    assert compare_sequences(*pair, "maxent", strand="+").empty


def test_biopython_s_objects_are_sequences_and_other_things_are_not():
    from Bio.Seq import Seq
    from Bio.SeqRecord import SeqRecord

    old, new = "CCCAAGGTAAGTCCC", "CCCAAGATAAGTCCC"
    table = compare_sequences(Seq(old), SeqRecord(Seq(new)), "maxent")
    assert table.equals(compare_sequences(old, new, "maxent"))
    with pytest.raises(UsageError, match="is a float"):
        compare_sequences(old, float("nan"), "maxent")
