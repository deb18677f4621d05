"""Files that users stored must keep giving the same results. Add to `stored/`; never rewrite it."""

import io
from pathlib import Path

import pandas as pd
import pytest

from splicewise_studies.workflow.config import load_config, read_yaml

STORED = Path(__file__).with_name("stored")
VERSIONS = sorted(folder.name for folder in STORED.glob("version*"))
COMMANDS = {
    "context": ["scan", "dna.fa", "--model", "{}/context.npz"],
    "deep": ["scan", "dna.fa", "--model", "{}/deep.npz"],
    "mdd": ["scan", "dna.fa", "--min-score", "6", "--model", "{}/mdd.npz"],
    "exons": ["exons", "dna.fa", "--finder", "{}/exons.npz", "--model", "{}/tree.npz"],
    "factors": ["factors", "proteins.fa", "--model", "{}/factors_sequence.npz"],
}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", COMMANDS)
def test_a_stored_model_gives_its_stored_result(run, monkeypatch, version, name):
    monkeypatch.chdir(STORED)
    result = run(*(word.format(version) for word in COMMANDS[name]))
    expected = pd.read_csv(f"{version}/{name}.tsv", sep="\t")
    # A stored tree gives scores and verdicts, but has no say in which other site is offered.
    expected = expected.filter(regex="(?<!_alternative)$")
    found = pd.read_csv(io.StringIO(result.out), sep="\t")[expected.columns]
    # Another processor may round the last printed digit the other way.
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=0.011)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_config_opens_whole(version):
    stored = read_yaml(STORED / version / "config.yaml")
    loaded = load_config(Path(__file__).parents[2] / "config", stored)
    flat, whole = (pd.json_normalize(settings).iloc[0].to_dict() for settings in (stored, loaded))
    assert {key: whole[key] for key in flat} == flat
