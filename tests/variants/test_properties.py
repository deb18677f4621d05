import random
from functools import partial
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from splicewise import compare_sequences, score_variants
from splicewise.formats.dna import encode
from splicewise.genome.motifs import SITES, find_candidates
from splicewise.sites.models.registry import load_model
from splicewise.variants.scorer import VariantScorer

from .rebuild import other_strand

LENGTH = 400
MOTIFS = ["CAGGTAAGT", "TTTTCTTTCCAGG", "ACTTACCTG", "CCTGGAAAGAAAA", "ACACAC", *"ACGT" * 3]


@pytest.fixture(scope="module", params=["maxent", "deep"])
def model(request):
    return request.param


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


@pytest.fixture(autouse=True)
def unscreened(monkeypatch):
    """Every variant gets the full comparison, unless a test undoes this."""
    monkeypatch.setattr(
        "splicewise.variants.run.VariantScorer", partial(VariantScorer, screen=False)
    )


def score(model, sequence, start, end, new, bed=None):
    pad = sequence[start - 1]
    variant = {"contig": "c", "position": start, "ref": pad + sequence[start:end], "alt": pad + new}
    annotation = StringIO(bed) if bed else None
    table = score_variants(
        pd.DataFrame([variant]), {"c": sequence}, annotation, model, details=True
    )
    return table.iloc[0]


@settings(max_examples=12)
@given(cases())
def test_undoing_a_variant_swaps_losses_and_gains(model, case):
    sequence, start, end, new = case
    edited = sequence[:start] + new + sequence[end:]
    done = score(model, *case)
    undone = score(model, edited, start, start + len(new), sequence[start:end])
    for site in SITES:
        assert done[f"{site}_loss"] == pytest.approx(undone[f"{site}_gain"], abs=1e-6)
        assert done[f"{site}_gain"] == pytest.approx(undone[f"{site}_loss"], abs=1e-6)


@settings(max_examples=10)
@given(cases(), st.text("ACGT", min_size=1, max_size=3))
def test_undoing_a_substitution_negates_the_changes(model, case, new):
    sequence, start, *_ = case
    end, bed = start + len(new), f"c\t{start - 1}\t{start + 12}\texon\t0\t+\n"
    assume(new != sequence[start:end])
    done = score(model, sequence, start, end, new, bed)
    undone = score(
        model, sequence[:start] + new + sequence[end:], start, end, sequence[start:end], bed
    )
    changes = ["donor_change", "acceptor_change"]
    assert done[changes].tolist() == pytest.approx((-undone[changes]).tolist(), abs=1e-4)


@settings(max_examples=12)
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


@settings(max_examples=12)
@given(cases(), st.sampled_from("ACGT"))
def test_an_snv_agrees_with_scoring_both_sequences_whole(model, case, base):
    sequence, start, *_ = case
    assume(base != sequence[start])
    model = load_model(model).for_edits()
    row = score(model, sequence, start, start + 1, base)
    pair = sequence, sequence[:start] + base + sequence[start + 1 :]
    for site in SITES:
        for event, (one, other) in (("loss", pair), ("gain", pair[::-1])):
            largest = 0
            for turn in (str, other_strand):
                haplotypes = encode(turn(one)), encode(turn(other))
                junctions = find_candidates(haplotypes[0], site)
                scores = np.array([model.score_at(site, h, junctions) for h in haplotypes])
                own, changed = model.calibration[site].probability(scores)
                largest = np.nanmax(own - changed, initial=largest)
            assert row[f"{site}_{event}"] == pytest.approx(largest, abs=0.002)


@settings(max_examples=12)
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
    monkeypatch.undo()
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
    whole = score_variants(table, genome, StringIO(bed), model, details=True)
    monkeypatch.setattr("splicewise.formats.vcf.CHUNK_BYTES", 1000)
    monkeypatch.setattr("splicewise.variants.inputs.BATCH_BASES", 30_000)
    monkeypatch.setattr("splicewise.variants.scorer.GROUP_BASES", 10_000)
    pieces = score_variants(table[::-1], genome, StringIO(bed), model, details=True, threads=2)
    whole, pieces = (t.sort_values([*t.columns[:6]], ignore_index=True) for t in (whole, pieces))
    pd.testing.assert_frame_equal(whole, pieces, check_exact=True)


def test_a_short_window_model_loses_nothing_to_its_screen(monkeypatch):
    rng, sequence = random.Random(4), motif_rich(4)
    rows = [
        ("c", at + 1, sequence[at : at + rng.choice([1, 1, 3])], rng.choice(["A", "G", "TT"]))
        for at in range(50, 350)
    ]
    arguments = pd.DataFrame(rows, columns=["contig", "position", "ref", "alt"]), {"c": sequence}
    full = score_variants(*arguments, model="sae")
    monkeypatch.undo()
    pd.testing.assert_frame_equal(score_variants(*arguments, model="sae"), full)
