"""The default model's search, its evidence, and its fitting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import DataError
from splicewise.factors.models import load_model
from splicewise.factors.predict import predict_factors
from splicewise.factors.regions import LOW_COMPLEXITY, PLAIN, RS_RICH, biased_regions, mark_bias
from splicewise.factors.search import Index
from splicewise.factors.words import Pattern
from splicewise.formats.proteins import AMINO_ACIDS, pack
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.shipped import fit_family
from splicewise_studies.factors.shipped_accuracy import measure_family
from splicewise_studies.factors.shipped_sets import split_proteins
from splicewise_studies.factors.study import split_study


def random_protein(length, seed=1):
    return "".join(np.random.default_rng(seed).choice(list(AMINO_ACIDS), length))


def shipped(gene):
    model = load_model("family")
    return model.sequences[model.names.index(gene)]


def test_the_search_finds_each_family_and_little_else(families):
    hits = Index(pack(families[::4])).search(pack(families))
    clear = hits.take(hits.score > 70)
    assert list(zip(clear.query, clear.target, strict=True)) == [(i, i // 4) for i in range(16)]
    assert (np.diff(clear.score.reshape(4, 4)) < 0).all()


def test_a_shared_bias_is_no_relationship():
    first, second = (random_protein(100, seed) + "RS" * 40 + "Q" * 60 for seed in (1, 2))
    assert Index(pack([first])).search(pack([second])).score.max(initial=0) < 70


@given(st.lists(st.text("RSAQKLX", min_size=1, max_size=60), min_size=1, max_size=3))
def test_regions_and_words_follow_their_definitions(sequences):
    pattern, marks, shares = Pattern("R ACDEFGHIKLMNPQSTVWY", (0, 2)), [], []
    for text in sequences:
        own = np.full(len(text), PLAIN)
        for start in range(len(text) - 19):
            window = text[start : start + 20]
            counts = np.array([window.count(letter) for letter in set(window) - {"X"}])
            if np.log2(20) - (counts * np.log2(counts)).sum() / 20 < 2.7:
                own[start : start + 20] = np.maximum(own[start : start + 20], LOW_COMPLEXITY)
            if window.count("RS") + window.count("SR") >= 6:
                own[start : start + 20] = RS_RICH
        marks += own.tolist()
        pairs = [a + b for a, b in zip(text, text[2:], strict=False) if "X" not in a + b]
        shares.append(sum(pair[0] == "R" != pair[1] for pair in pairs) / len(text))
    assert mark_bias(pack(sequences)).tolist() == marks
    assert pattern.shares(pack(sequences))[:, 1].tolist() == pytest.approx(shares)


def test_only_the_longest_regions_of_a_kind_are_kept():
    text = random_protein(60).join(["Q" * 30, "P" * 90, "E" * 60, "RS" * 15])
    regions = biased_regions(pack(["MK", text]), most=2)
    middles = [(r.protein, r.kind, text[(r.start + r.end) // 2]) for r in regions]
    assert middles[:2] == [(1, "low_complexity", "P"), (1, "low_complexity", "E")]
    assert [kind for _, kind, _ in middles[2:]] == ["rs_rich"]


def test_the_evidence_names_the_factor_and_its_place():
    factor = shipped("SNRPD3")[:80]
    changed = "".join("W" if at % 10 == 5 else letter for at, letter in enumerate(factor))
    proteins = {
        "same": shipped("SRSF1"),
        "fused": random_protein(320) + changed,
        "unrelated": random_protein(300),
    }
    same, fused, unrelated = predict_factors(proteins).itertuples()
    assert (same.in_training, same.nearest_factor, same.identity) == ("factor", "SRSF1", 1)
    effects = {part.split(":")[0]: float(part.split("x")[-1]) for part in same.regions.split(";")}
    assert min(effects["rs_rich"], effects["match"]) > 2
    assert (fused.in_training, fused.nearest_factor) == ("no", "SNRPD3")
    assert (fused.identity, fused.coverage) == pytest.approx((0.9, 0.2), abs=0.02)
    assert "match:321-400:x" in fused.regions
    assert fused.probability > 2 * unrelated.probability
    assert pd.isna(unrelated.nearest_factor)


def test_a_result_does_not_depend_on_the_other_proteins():
    proteins = {gene: shipped(gene) for gene in ("SRSF1", "SNRPD3", "U2AF1")} | {"q": "Q" * 40}
    alone = pd.concat([predict_factors({name: text}) for name, text in proteins.items()])
    pd.testing.assert_frame_equal(
        predict_factors(proteins), alone.reset_index(drop=True), rtol=1e-4
    )


def test_rna_binding_proteins_are_related_but_no_factors():
    relatives = {gene: shipped(gene)[1:] for gene in ("SF3B1", "PRPF8", "RPL8", "EIF4G1", "DICER1")}
    table = predict_factors(relatives).set_index("protein")
    factors, binders = table.iloc[:2], table.iloc[2:]
    assert factors["factor_if_rna"].min() > 0.5 > binders["factor_if_rna"].max()
    assert table["probability"].tolist() == pytest.approx(
        (table["rna_related"] * table["factor_if_rna"]).tolist()
    )
    pulled_down = predict_factors(relatives, rna_binding=0.9)["probability"]
    assert (pulled_down[2:] < binders["probability"].to_numpy()).all()


@pytest.fixture(scope="module")
def split():
    """Factors rich in R, and RNA-binding proteins rich in K, whose last two are homologues."""
    sets = ["training"] * 20 + ["independent"] * 10 + ["negative"] * 80 + ["rna_binding"] * 30
    tails = {"training": "RA", "independent": "RA", "negative": "", "rna_binding": "KA"}
    proteins = pd.DataFrame({"set": sets, "accession": [f"P{i}" for i in range(len(sets))]})
    sequences = [random_protein(80, seed) + tails[name] * 9 for seed, name in enumerate(sets)]
    proteins = proteins.assign(sequence=sequences, gene="", species="human", used=True)
    hits = Hits(*np.array([[138], [139], [90], [200], [138], [139]]))
    return split_proteins(split_study(proteins.assign(prevalence=0.2), 4, seed=1), hits, 0.3)


def test_a_fitted_model_learns_and_serves_the_command(split, tmp_path):
    assert split["part"].tail(2).nunique() == 1
    assert (split["part"][split["set"] == "independent"] == "test").all()
    model, held_out = fit_family(split, dict.fromkeys(split["accession"], ""), 4, seed=1)
    areas = measure_family(model, split, held_out).set_index(["ranked_by", "comparison"])["auc_roc"]
    areas = areas.sort_index()
    assert areas["probability", "factors against others"].min() > 0.9
    assert areas["factor_if_rna", "factors against RNA-binding"].min() > 0.9
    model.save(tmp_path / "own.npz")
    table = predict_factors(split["sequence"][[0, 20]], tmp_path / "own.npz")
    assert table["in_training"].tolist() == ["factor", "no"]
    assert table["nearest_factor"].tolist() == ["P0", "P20"]


def test_test_factors_have_no_part_in_a_probability(split, tmp_path):
    go, found = dict.fromkeys(split["accession"], ""), []
    for proteins in (split, split[split["set"] != "independent"]):
        fit_family(proteins, go, 4, seed=1).model.save(tmp_path / "own.npz")
        found.append(predict_factors(split["sequence"][20:30], tmp_path / "own.npz"))
    assert found[0]["probability"].tolist() == found[1]["probability"].tolist()


def test_fitting_needs_rna_binding_proteins(split):
    with pytest.raises(DataError, match="0 of the class rna_binding"):
        fit_family(split[split["set"] != "rna_binding"], {}, 4, seed=1)
