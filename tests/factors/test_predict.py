import subprocess
import sys

import numpy as np
import pytest

from splicewise.factors.descriptors import WEIGHTS, describe
from splicewise.factors.predict import predict_factors


@pytest.fixture(scope="module")
def known(bundled):
    """Splicing factors, and membrane and secreted proteins."""
    factors = bundled[bundled["gene"].isin(["SRSF1", "U2AF2", "HNRNPA1", "SNRNP70"])]
    others = bundled[bundled["gene"].str.match(r"OR\d|IGKV")].head(6)
    return [dict(zip(rows["gene"], rows["sequence"], strict=True)) for rows in (factors, others)]


def test_known_factors_stand_out(known):
    factors, others = (predict_factors(proteins)["probability"] for proteins in known)
    assert factors.min() > 0.1
    assert others.max() < 0.01


def test_prevalence_scales_the_odds(known):
    low, high = (predict_factors(known[0], prevalence=p)["probability"] for p in (0.1, 0.5))
    assert (high / (1 - high)).tolist() == pytest.approx((9 * low / (1 - low)).tolist())


def test_the_command_prints_what_python_returns(run, known):
    proteins = known[0] | known[1]
    fasta = "".join(f">{name} protein\n{sequence}\n" for name, sequence in proteins.items())
    result = run("factors", "-", "--threads", 2, stdin=fasta)
    rows = [f"{name}\t{value:.5f}" for name, value in predict_factors(proteins).to_numpy()]
    assert result.out.splitlines() == ["protein\tprobability", *rows]
    assert "assume that 1.81% of proteins" in result.err


def test_odd_proteins_are_scored_or_counted(run):
    fasta = f">two\nMK\n>=odd\nMUXBZ*EEK\n>long\n{'MEKLPSDRAV' * 3400}\n>unknown\nXXXXK\n"
    result = run("factors", "-", stdin=fasta)
    names, values = zip(*(line.split("\t") for line in result.out.splitlines()[1:]), strict=True)
    assert names == ("two", "'=odd", "long", "unknown")
    assert [value == "NA" for value in values] == [False, False, False, True]
    assert "1 of 4 proteins are NA" in result.err
    assert "3 of 4 proteins have under 50" in result.err


def test_descriptors_are_finite_and_ignore_neighbours():
    sequences = ["M", "MK", "XXXX", "L" * 19 + "KR" * 20, "MEKLPSDRAV" * 3400]
    values = describe(sequences)
    assert values.shape == (5, len(WEIGHTS))
    assert np.isfinite(values).all()
    assert np.array_equal(values, np.vstack([describe([sequence]) for sequence in sequences]))
    assert values[3, 22] == pytest.approx(3.8)  # a membrane helix of leucine


@pytest.mark.parametrize(
    ("options", "fasta", "status", "message"),
    [
        ((), ">gene\nATGGCGTACCGTAGGT\n", 1, "looks like DNA"),
        (("--prevalence", 2), ">p\nMKL\n", 2, "0.02 for 2%"),
        (("--model", "context"), ">p\nMKL\n", 2, "expected sequence, esm or a model file"),
    ],
)
def test_a_failure_leaves_the_output_untouched(run, tmp_path, options, fasta, status, message):
    (tmp_path / "out.tsv").write_text("earlier")
    result = run("factors", "-", "-o", tmp_path / "out.tsv", *options, stdin=fasta)
    assert (result.status, (tmp_path / "out.tsv").read_text()) == (status, "earlier")
    assert message in result.err


def test_the_default_model_needs_no_programs_or_heavy_libraries():
    code = (
        "import io, sys; from splicewise.factors.predict import write_predictions; "
        "write_predictions(b'MKL', io.BytesIO()); "
        "print(sorted({'torch', 'sklearn', 'pandas'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, env={"PATH": ""})
    assert done.stdout == b"[]\n"


def test_esm_without_its_extra_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run("factors", "-", "--model", "esm", stdin=">p\nMKL\n")
    assert result.status == 1
    assert "splicewise[esm]" in result.err


def test_esm_tells_known_factors_however_they_are_batched(known):
    pytest.importorskip("transformers")
    together = predict_factors(known[0] | known[1], model="esm")["probability"]
    assert together[:4].min() > 10 * together[4:].max()
    alone = predict_factors(known[1], model="esm")["probability"]
    assert alone.tolist() == pytest.approx(together[4:].tolist(), rel=0.01)
