import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from splicewise.factors.descriptors import WEIGHTS, describe
from splicewise.factors.predict import predict_factors


@pytest.fixture(scope="module")
def known(bundled):
    """Splicing factors, and membrane and secreted proteins."""
    factors = bundled[bundled["gene"].isin(["SRSF1", "U2AF2", "HNRNPA1", "SNRNP70"])]
    others = bundled[bundled["gene"].str.match(r"OR\d|IGKV")].head(6)
    return [dict(zip(rows["gene"], rows["sequence"], strict=True)) for rows in (factors, others)]


@pytest.mark.parametrize("model", ["family", "sequence"])
def test_known_factors_stand_out(known, model):
    factors, others = (predict_factors(proteins, model)["probability"] for proteins in known)
    assert factors.min() > 0.1
    assert others.max() < 0.01


def test_prevalence_scales_the_odds(known):
    low, high = (predict_factors(known[0], prevalence=p)["probability"] for p in (0.1, 0.5))
    assert (high / (1 - high)).tolist() == pytest.approx((9 * low / (1 - low)).tolist())


def test_the_command_prints_what_python_returns(run, known):
    proteins = known[0] | known[1]
    fasta = "".join(f">{name} protein\n{sequence}\n" for name, sequence in proteins.items())
    result = run("factors", "-", "--threads", 2, stdin=fasta)
    printed, returned = pd.read_csv(io.StringIO(result.out), sep="\t"), predict_factors(proteins)
    pd.testing.assert_frame_equal(printed.astype(returned.dtypes), returned, atol=0.005)
    assert printed["probability"].tolist() == returned["probability"].round(5).tolist()
    assert "assume that 1.81% of proteins" in result.err


def test_odd_proteins_are_scored_or_counted(run):
    fasta = f">two\nMK\n>=odd\nMUXBZ*EEK\n>long\n{'MEKLPSDRAV' * 3400}\n>unknown\nXXXXK\n"
    result = run("factors", "-", stdin=fasta)
    names, values = zip(
        *(line.split("\t")[:2] for line in result.out.splitlines()[1:]), strict=True
    )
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
        (("--model", "context"), ">p\nMKL\n", 2, "expected family, blend, sequence, esm or a"),
        (("--rna-binding", 80), ">p\nMKL\n", 2, "0.8 for 80%"),
        (("--rna-binding", 1, "--model", "sequence"), ">p\nMKL\n", 2, "choose family or blend"),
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


def test_esm_and_the_blend_tell_known_factors(known):
    pytest.importorskip("transformers")
    proteins = {"SRSF1": known[0]["SRSF1"], "other": min(known[1].values(), key=len)}
    esm, blend = (predict_factors(proteins, model) for model in ("esm", "blend"))
    assert esm["probability"][0] > 10 * esm["probability"][1]
    alone = predict_factors({"other": proteins["other"]}, "esm")
    assert alone["probability"][0] == pytest.approx(esm["probability"][1], rel=0.01)
    family = predict_factors(proteins)
    low, high = np.sort([esm["probability"][1], family["probability"][1]])
    assert low < blend["probability"][1] < high
    assert blend["factor_if_rna"][0] > 0.9
