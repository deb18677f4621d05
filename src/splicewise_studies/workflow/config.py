"""Reading and checking the workflow's settings."""

import difflib
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.jsonschema import DRAFT202012
from snakemake.utils import update_config

from splicewise.errors import UsageError
from splicewise_studies.workflow.settings import (
    STUDIES,
    Settings,
    Sweep,
    differences,
    flatten,
    show_setting,
)

NULLS = ("null", "none", "~", "")
WORDS = {"true": True, "yes": True, "false": False, "no": False}

# JSON Schema counts 10.0 as an integer and NaN as a number, but `range` and NumPy do not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine_many(
    {
        "integer": lambda _, value: type(value) is int,
        "number": lambda _, value: type(value) in (int, float) and math.isfinite(value),
    }
)
_Validator = validators.extend(Draft202012Validator, type_checker=_TYPES)
# This one also objects to the word "null" as a file's name, so that it is read as null.
_TextValidator = validators.extend(
    Draft202012Validator,
    type_checker=_TYPES.redefine(
        "string", lambda _, value: isinstance(value, str) and value.lower() not in NULLS
    ),
)


class _Loader(yaml.SafeLoader):
    """YAML lets a repeated key silently undo the first; here it is an error."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is set twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: str | Path) -> Settings:
    """The settings in one file."""
    try:
        settings = yaml.load(Path(path).read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "; indent with spaces, not tabs" if r"'\t'" in str(error.problem) else ""
        raise UsageError(f"{path}, line {line}: {error.problem}{hint}") from error
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if not isinstance(settings, dict):
        raise UsageError(f"{path} must hold settings, as lines like `seed: 1`")
    return settings


def default_config(folder: Path, data: str) -> Settings:
    """The settings as they were released, whatever has been edited in config.yaml."""
    config = read_yaml(folder / "schema/defaults.yaml")
    if data == "bundled":
        update_config(config, read_yaml(folder / "bundled.yaml"))
    return config


def load_config(folder: Path, overrides: Mapping[str, Any]) -> Settings:
    """The checked settings of a run. Those of a sweep are its first value's."""
    return load_run(folder, overrides)[0]


def load_run(folder: Path, overrides: Mapping[str, Any]) -> tuple[Settings, Sweep | None]:
    """config.yaml, then the demo's settings if `data` is `bundled`, then `overrides`, checked."""
    defaults = default_config(folder, "downloaded")
    config = deepcopy(defaults)  # for the keys that an older config.yaml lacks
    update_config(config, read_yaml(folder / "config.yaml"))
    if overrides.get("data", config["data"]) == "bundled":
        update_config(config, read_yaml(folder / "bundled.yaml"))
    update_config(config, deepcopy(dict(overrides)))

    swept = _swept(config, defaults)
    if len(swept) > 1:
        raise UsageError(f"{' and '.join(swept)} each have a list; sweep one setting at a time")
    if not swept:
        return _checked(config, folder), None
    ((key, values),) = swept.items()
    points = [_checked(_with_value(config, key, value), folder) for value in values]
    sweep = Sweep(key, points)
    if not sweep.studies:
        raise UsageError(f"{key} has a list of values, but its study is not in `studies`")
    if len(set(sweep.labels)) < len(points):
        raise UsageError(f"{key} has the same value twice")
    return points[0], sweep


def overridden_edits(folder: Path) -> list[str]:
    """The edits to config.yaml that the demo replaces with its own values."""
    demo = flatten(read_yaml(folder / "bundled.yaml"))
    edited = read_yaml(folder / "config.yaml")
    return [
        f"{key} ({show_setting(demo[key])} in place of {show_setting(edit)})"
        for key, (_, edit) in differences(default_config(folder, "downloaded"), edited).items()
        if demo.get(key, edit) != edit
    ]


def schema_registry(folder: Path) -> Registry:
    """The files in schema/, by name. config.yaml refers to the others."""
    files = (file for file in folder.glob("schema/*.yaml") if file.stem != "defaults")
    return Registry().with_resources(
        (file.name, DRAFT202012.create_resource(read_yaml(file))) for file in files
    )


def _swept(config: Settings, defaults: Settings) -> dict[str, list[Any]]:
    """The settings that have a list of numbers, or of windows, where one belongs."""
    single = flatten(defaults)
    return {
        key: value
        for key, value in flatten(config).items()
        if key in single
        and key.partition(".")[0] in ("seed", *STUDIES)
        and value
        and _depth(value) == _depth(single[key]) + 1
        and _is_numeric(value)
    }


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_numeric, value))
    return type(_retyped(value, ["number"])) in (int, float)


def _with_value(config: Settings, key: str, value: Any) -> Settings:
    changed, (*sections, last) = deepcopy(config), key.split(".")
    reduce(getitem, sections, changed)[last] = value
    return changed


def _checked(config: Settings, folder: Path) -> Settings:
    registry = schema_registry(folder)
    schema = registry.contents("config.yaml")
    # YAML takes `1e-3` for text, and Snakemake passes every nested `--config` value as text.
    for _ in ("lists", "their items"):
        for error in list(_TextValidator(schema, registry=registry).iter_errors(config)):
            *sections, last = error.absolute_path or [None]
            if error.validator in ("type", "enum") and last is not None:
                wanted = error.validator_value if error.validator == "type" else ["integer"]
                reduce(getitem, sections, config)[last] = _retyped(error.instance, wanted)
    errors = _Validator(schema, registry=registry).iter_errors(config)
    if problems := sorted({line for error in errors for line in _describe(best_match([error]))}):
        raise UsageError("the configuration has errors:\n  " + "\n  ".join(problems))
    return config


def _retyped(value: Any, wanted: Any) -> Any:
    """`value` as one of the JSON types `wanted`, or unchanged if it cannot be read as one.

    >>> _retyped("1e-3", "number"), _retyped("a, b", "array"), _retyped("0,6", "number")
    (0.001, ['a', 'b'], '0,6')
    """
    word = str(value).lower()
    if "null" in wanted and word in NULLS:
        return None
    if "boolean" in wanted:
        return WORDS.get(word, value)
    if "array" in wanted and isinstance(value, str):
        return [item.strip() for item in value.split(",")]
    if "string" in wanted and type(value) is int:
        return word
    if "integer" in wanted or "number" in wanted:
        with suppress(ValueError):
            number = float(word)
            is_whole = "integer" in wanted or word.lstrip("+-").isdecimal()
            return int(number) if is_whole and number.is_integer() else number
    return value


def _describe(error: ValidationError) -> Iterator[str]:
    """A line for each fault, naming its key."""
    path = [str(step) for step in error.absolute_path]
    schema = error.schema if isinstance(error.schema, dict) else {}
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        known = list(schema.get("properties", []))
        for key in map(str, error.instance.keys() - set(known)):
            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            yield f"{'.'.join([*path, key])}: unknown key; {hint}"
    else:
        meaning = f" ({schema['description'].strip()})" if "description" in schema else ""
        yield f"{'.'.join(path) or 'top level'}: {error.message}{meaning}"
