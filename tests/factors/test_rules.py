"""The study's own rules, run by Snakemake on a few of the bundled proteins."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from splicewise.errors import SplicewiseError
from splicewise.factors.predict import predict_factors
from splicewise_studies.workflow.config import load_config

ROOT = Path(__file__).parents[2]
CHUNK = "results/demo/work/factors/pssm/0.npz"
SMALL = {
    "sample": {"training": 6, "independent": 2, "negative": 12, "rna_binding": 2},
    "sensitivity": 1,
    "redundancy": {"table_identities": []},
    "pssm": {"chunks": 1},
    "store": "store",
}


def start(folder, *arguments, seed=1, **changes):
    settings = {"data": "bundled", "studies": ["factors"], "seed": seed, "factors": SMALL | changes}
    (folder / "small.yaml").write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1"]
    return subprocess.Popen(
        [*command, "--nolock", "--rerun-incomplete", *arguments, "--configfile", "small.yaml"],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process):
    printed, _ = process.communicate()
    assert process.returncode == 0, printed
    return printed


def test_a_killed_chunk_resumes_and_no_later_setting_repeats_it(tmp_path, store):
    def matrices():
        return {path: path.stat().st_mtime_ns for path in store.folder.glob("pssm/*/[!.]*.npz")}

    running = start(tmp_path, CHUNK)
    while len(matrices()) < 3:
        assert running.poll() is None, running.stdout.read()
        time.sleep(0.02)
    os.killpg(running.pid, signal.SIGKILL)
    running.communicate()
    assert not (tmp_path / CHUNK).exists()
    saved = matrices()

    finish(start(tmp_path, CHUNK))
    assert saved.items() < matrices().items()
    resumed = dict(np.load(tmp_path / CHUNK))

    (tmp_path / CHUNK).unlink()
    for path in matrices():
        path.unlink()
    finish(start(tmp_path, CHUNK))
    undisturbed = dict(np.load(tmp_path / CHUNK))
    assert all(np.array_equal(values, resumed[name]) for name, values in undisturbed.items())

    planned = finish(start(tmp_path, "factors", "-n", seed=2, folds=3, grid={"costs": [3]}))
    assert "rule factors_svms" in planned
    assert "rule factors_pssm" not in planned


def test_the_family_rule_writes_a_model_for_the_command(tmp_path, store):
    sample = {"training": 12, "independent": 4, "negative": 40, "rna_binding": 20}
    finish(start(tmp_path, "factors_family", sample=sample, folds=3))
    model = tmp_path / "results/demo/factors/shipped/factors_family.npz"
    tested = pd.read_csv(tmp_path / "results/demo/work/factors/family_test.tsv", sep="\t")
    assert set(predict_factors(tested["sequence"], model)["in_training"]) == {"no"}


@pytest.mark.parametrize(
    ("redundancy", "named"),
    [({"identity": 30}, "factors.redundancy.identity"), ({"identiy": 0.3}, "identiy")],
)
def test_a_wrong_setting_is_named(redundancy, named):
    with pytest.raises(SplicewiseError, match=named):
        load_config(ROOT / "config", {"factors": {"redundancy": redundancy}})
