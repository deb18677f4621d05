from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from splicewise.errors import UsageError
from splicewise_studies.workflow.config import STUDIES, coerce, load_config, load_schema, read_yaml

FOLDER = Path(__file__).parents[2] / "config"
SCHEMA = load_schema(FOLDER)


def settings_in(schema, path=""):
    for key, child in schema.get("properties", {}).items():
        yield f"{path}{key}", child
        yield from settings_in(child, f"{path}{key}.")


def as_text(value):
    """As Snakemake passes nested values given with --config."""
    return yaml.load(yaml.safe_dump(value), yaml.BaseLoader)


def test_every_key_has_a_description_and_a_range_and_no_section_takes_unknown_keys():
    for key, schema in settings_in(SCHEMA):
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


@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_survives_being_text(number):
    assert coerce(repr(number), {"type": "number"}) == number


@given(st.text())
def test_text_is_read_as_its_number_or_left_for_the_schema_to_refuse(text):
    seed = coerce(text, SCHEMA["properties"]["seed"])
    assert seed == text or seed != seed or float(seed) == float(text)
