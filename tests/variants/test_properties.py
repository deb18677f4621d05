import random
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from splicewise.formats.dna import decode, encode, reverse_complement
from splicewise.genome.motifs import SITES, find_candidates
from splicewise.sites.models.registry import load_model
from splicewise import compare_sequences, score_variants

LENGTH = 400
MOTIFS = ["CAGGTAAGT", "TTTTCTTTCCAGG", "ACTTACCTG", "CCTGGAAAGAAAA", "ACACAC", *"ACGT" * 3]


@pytest.fixture(scope="module", params=["maxent", "context"])
def model(request):
    return load_model(request.param).for_edits()


def motif_rich(seed):
    return "".join(random.Random(seed).choices(MOTIFS, k=LENGTH))[:LENGTH]


@st.composite
def cases(draw):
    """A sequence rich in sites and repeats, and an edit of any kind in its middle."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    sequence = motif_rich(rng.random())
    start, removed = rng.randrange(130, 250), draw(st.sampled_from([0, 1, 1, 2, 5, 30]))
    copy = sequence[start : start + rng.randrange(1, 15)]
    new = draw(st.one_of(st.text("ACGT", max_size=4), st.just(copy), st.sampled_from(MOTIFS)))
    assume(new != sequence[start : start + removed])
    return sequence, start, start + removed, new


def score(model, sequence, start, end, new, bed=None):
    pad = sequence[start - 1]
    variant = {"contig": "c", "position": start, "ref": pad + sequence[start:end], "alt": pad + new}
    annotation = StringIO(bed) if bed else None
    return score_variants(pd.DataFrame([variant]), {"c": sequence}, annotation, model).iloc[0]


def other_strand(sequence):
    return decode(reverse_complement(encode(sequence)))


@given(cases())
def test_undoing_a_variant_swaps_losses_and_gains(model, case):
    sequence, start, end, new = case
    edited = sequence[:start] + new + sequence[end:]
    done = score(model, *case)
    undone = score(model, edited, start, start + len(new), sequence[start:end])
    for site in SITES:
        assert done[f"{site}_loss"] == undone[f"{site}_gain"]
        assert done[f"{site}_gain"] == undone[f"{site}_loss"]


@settings(max_examples=10)
@given(cases(), st.text("ACGT", min_size=1, max_size=3))
def test_undoing_a_substitution_negates_its_effect(model, case, new):
    sequence, start, *_ = case
    end, bed = start + len(new), f"c\t{start - 1}\t{start + 12}\texon\t0\t+\n"
    assume(new != sequence[start:end])
    done = score(model, sequence, start, end, new, bed)
    undone = score(
        model, sequence[:start] + new + sequence[end:], start, end, sequence[start:end], bed
    )
    assert done["effect"] == -undone["effect"]


@settings(max_examples=25)
@given(cases(), st.integers(-20, 20))
def test_the_reverse_complement_gives_mirrored_results(model, case, offset):
    sequence, start, end, new = case
    left, right = start + offset - 40, start + offset
    forward = score(model, *case, f"c\t{left}\t{right}\texon\t0\t+\n")
    mirrored = other_strand(sequence), LENGTH - end, LENGTH - start, other_strand(new)
    backward = score(model, *mirrored, f"c\t{LENGTH - right}\t{LENGTH - left}\texon\t0\t-\n")
    for name in backward.index:
        if name.endswith("junction"):
            backward[name] = LENGTH - backward[name]
        elif name.endswith("strand") and backward[name] == "-":
            backward[name] = "+"
    given_columns = ["position", "ref", "alt"]
    pd.testing.assert_series_equal(forward.drop(given_columns), backward.drop(given_columns))


@given(cases(), st.sampled_from("ACGT"))
def test_an_snv_agrees_with_scoring_both_sequences_whole(model, case, base):
    sequence, start, *_ = case
    assume(base != sequence[start])
    row = score(model, sequence, start, start + 1, base)
    pair = sequence, sequence[:start] + base + sequence[start + 1 :]
    for site in SITES:
        for event, (one, other) in (("loss", pair), ("gain", pair[::-1])):
            largest = 0
            for turn, at in ((str, start), (other_strand, LENGTH - start - 1)):
                haplotypes = encode(turn(one)), encode(turn(other))
                junctions = find_candidates(haplotypes[0], site)
                junctions = junctions[(junctions >= at - 50) & (junctions <= at + 51)]
                scores = np.array([model.score_at(site, h, junctions) for h in haplotypes])
                own, changed = model.calibration[site].probability(scores)
                largest = np.max(own - changed, initial=largest)
            assert row[f"{site}_{event}"] == pytest.approx(largest, abs=0.00051)


@given(cases())
def test_comparing_sequences_finds_what_the_variant_does(model, case):
    sequence, start, end, new = case
    assume(min(len(new), end - start) < 12)  # or the two may be aligned as several edits
    row = score(model, *case)
    table = compare_sequences(
        sequence, sequence[:start] + new + sequence[end:], model, min_change=0
    )
    for site in SITES:
        for event in ("loss", "gain"):
            changes = table.query("site == @site and event == @event")["change"].abs().to_numpy()
            assert np.isclose([0, *changes], row[f"{site}_{event}"], atol=0.00051).any()


def test_results_do_not_depend_on_batches_threads_or_order(model, monkeypatch):
    rng = random.Random(2)
    genome = {name: "".join(rng.choices(MOTIFS, k=3000)) for name in "abc"}
    rows = []
    for contig in rng.choices("abc", k=300):
        at = rng.randrange(len(genome[contig]))
        ref = genome[contig][at : at + rng.choice([1, 1, 4])]
        rows.append((contig, at + 1, ref, rng.choice(["A,C", "G", "TTT"])))
    table = pd.DataFrame(rows, columns=["contig", "position", "ref", "alt"])
    bed = "".join(
        f"{c}\t{at}\t{at + 90}\t{c}{at}\t0\t+\n" for c in "ab" for at in range(99, 9000, 500)
    )
    whole = score_variants(table, genome, StringIO(bed), model)
    monkeypatch.setattr("splicewise.formats.vcf.CHUNK_BYTES", 300)
    monkeypatch.setattr("splicewise.variants.scorer.BATCH_BASES", 500)
    pieces = score_variants(table[::-1], genome, StringIO(bed), model, threads=2)
    whole, pieces = (t.sort_values([*t.columns[:6]], ignore_index=True) for t in (whole, pieces))
    pd.testing.assert_frame_equal(whole, pieces)
