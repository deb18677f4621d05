import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from splicewise.errors import UsageError
from splicewise_studies.workflow.config import (
    default_config,
    load_config,
    load_run,
    overridden_edits,
    read_yaml,
    schema_registry,
)
from splicewise_studies.workflow.settings import STUDIES, differences

FOLDER = Path(__file__).parents[2] / "config"
FORMAT_1 = Path(__file__).parents[1] / "formats/stored/version1/config.yaml"


def settings_in(schema, resolver, path=""):
    for key, child in schema.get("properties", {}).items():
        inner = resolver
        if "$ref" in child:
            found = resolver.lookup(child["$ref"])
            child, inner = found.contents | child, found.resolver
        yield f"{path}{key}", child
        yield from settings_in(child, inner, f"{path}{key}.")


def as_text(value):
    """As Snakemake passes nested values given with --config."""
    return yaml.load(yaml.safe_dump(value), yaml.BaseLoader)


def test_every_key_has_a_description_and_a_range_and_no_section_takes_unknown_keys():
    top = schema_registry(FOLDER).resolver().lookup("config.yaml")
    schemas = dict(settings_in(top.contents, top.resolver))
    assert "factors.redundancy.identity" in schemas
    for key, schema in schemas.items():
        assert key in STUDIES or schema.get("description"), key
        if "properties" in schema:
            assert schema["additionalProperties"] is False, key
        if schema.get("type") in ("integer", "number"):
            assert schema.keys() & {"minimum", "exclusiveMinimum", "enum"}, key


@pytest.mark.parametrize("data", ["downloaded", "bundled"])
def test_settings_given_as_text_mean_the_same(data):
    config = load_config(FOLDER, {"data": data})
    assert load_config(FOLDER, as_text(config)) == config


def test_an_override_changes_only_its_own_key():
    expected = load_config(FOLDER, {"data": "bundled"})
    expected["donors"]["folds"] = 7
    assert load_config(FOLDER, {"data": "bundled", "donors": {"folds": 7}}) == expected


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"donors": {"fold": 5}}, r"donors\.fold: unknown key; did you mean folds\?"),
        ({"Seed": 5}, r"Seed: unknown key; did you mean seed\?"),
        ({"donors": {"threshold_share": 60}}, r"donors\.threshold_share: 60 is greater"),
        ({"donors": {"threshold_share": "0,6"}}, r"donors\.threshold_share: '0,6' is not"),
        ({"donors": {"threshold_share": float("nan")}}, r"donors\.threshold_share: nan is not"),
        ({"donors": {"folds": 2.5}}, r"donors\.folds: 2\.5 is not"),
        ({"donors": None}, "donors: None is not"),
        ({"seed": True}, "seed: True is not"),
        ({"name": "../up"}, "name: '../up' does not match"),
        ({"seed": [1, -1]}, "seed: -1 is less than"),
        ({"seed": [1, 1]}, "seed has the same value twice"),
        ({"seed": [1, 2], "donors": {"folds": [3, 4]}}, "sweep one setting at a time"),
        ({"studies": ["factors"], "donors": {"folds": [3, 4]}}, "its study is not in `studies`"),
        ({"studies": ["donor"]}, r"studies\.0: 'donor' is not one of"),
    ],
)
def test_an_error_names_the_key(overrides, message):
    with pytest.raises(UsageError, match=message):
        load_config(FOLDER, overrides)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(tmp_path, encoding):
    (tmp_path / "c.yaml").write_bytes("seed: 2  \r\n\r\nmirror: données\r\n".encode(encoding))
    assert read_yaml(tmp_path / "c.yaml") == {"seed": 2, "mirror": "données"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"donors:\n  folds: 5\ndonors:\n  draws: 2\n", "line 3: donors is set twice"),
        (b"donors:\n\tfolds: 5\n", "line 2: .*spaces, not tabs"),
        (b"mirror: donn\xe9es\n", "not UTF-8"),
        (b"", "must hold settings"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        read_yaml(tmp_path / "c.yaml")


@settings(max_examples=10)
@given(st.floats(0.05, 1))
def test_any_number_survives_being_text(share):
    config = load_config(FOLDER, {"donors": {"threshold_share": repr(share)}})
    assert config["donors"]["threshold_share"] == share


def test_words_are_read_as_the_type_that_their_key_needs():
    donors = {"test": {"source": "none"}, "pretrained": "No", "window": "3, 4", "folds": 5.0}
    config = load_config(FOLDER, {"name": 2024, "mirror": "None", "donors": donors})
    assert differences(load_config(FOLDER, {}), config) == {
        "name": (None, "2024"),
        "donors.test.source": ("genie", "none"),
        "donors.pretrained": (True, False),
        "donors.window": ([3, 6], [3, 4]),
        "donors.folds": (10, 5),
    }


@pytest.mark.parametrize(
    ("overrides", "labels", "studies"),
    [
        ({"donors": {"window": [["3", "6"], ["3", "4"]]}}, ["[3, 6]", "[3, 4]"], ["donors"]),
        ({"donors": {"gene_folds_ratio": [1, 2.5]}}, ["1", "2.5"], ["donors"]),
        ({"factors": {"redundancy": {"identity": ["0.3", "0.5"]}}}, ["0.3", "0.5"], ["factors"]),
        ({"seed": [4, 5]}, ["4", "5"], list(STUDIES)),
    ],
)
def test_a_list_is_a_sweep_whose_first_value_is_the_run(overrides, labels, studies):
    config, sweep = load_run(FOLDER, overrides)
    assert (sweep.labels, sweep.studies) == (labels, studies)
    assert config == sweep.points[0]
    assert list(differences(*sweep.points)) == [sweep.key]


def test_a_file_of_format_1_works_as_changes_and_as_the_main_file(tmp_path):
    stored = read_yaml(FORMAT_1)
    shutil.copytree(FOLDER, tmp_path / "config")
    shutil.copy(FORMAT_1, tmp_path / "config/config.yaml")
    for config, sweep in (load_run(FOLDER, stored), load_run(tmp_path / "config", {})):
        assert (differences(config, stored), sweep, config["name"]) == ({}, None, None)


def test_the_demo_names_the_edits_that_it_overrides_and_honours_the_others(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "config")
    edited = default_config(folder, "downloaded")
    edited["donors"] |= {"folds": 3, "threshold_share": 0.5}
    (folder / "config.yaml").write_text(yaml.safe_dump(edited))
    assert overridden_edits(folder) == ["donors.folds (5 in place of 3)"]
    assert load_config(folder, {"data": "bundled"})["donors"]["threshold_share"] == 0.5
