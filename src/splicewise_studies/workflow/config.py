"""Reading and checking the workflow's settings."""

import difflib
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match

from splicewise.errors import UsageError

Settings = dict[str, Any]
STUDIES = ("donors", "boundaries", "factors", "genome", "variants")
WORDS = {"true": True, "yes": True, "false": False, "no": False}

# JSON Schema counts 10.0 as an integer, but `range` and NumPy do not.
Validator = validators.extend(
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    ).redefine("number", lambda _, value: type(value) in (int, float) and math.isfinite(value)),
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


def load_config(folder: Path, overrides: Mapping[str, Any]) -> Settings:
    """The papers' settings, then the demo's if `data` is `bundled`, then the user's, checked."""
    config = read_yaml(folder / "config.yaml")
    if overrides.get("data", config.get("data")) == "bundled":
        config = merge(config, read_yaml(folder / "bundled.yaml"))
    schema = load_schema(folder)
    config = coerce(merge(config, overrides), schema)
    if problems := sorted(set(find_problems(config, schema))):
        raise UsageError("the configuration has errors:\n  " + "\n  ".join(problems))
    return config


def load_schema(folder: Path) -> Settings:
    """The general schema with each study's as one of its sections."""
    schema = read_yaml(folder / "schema/config.yaml")
    for study in STUDIES:
        schema["properties"][study] = _inline(read_yaml(folder / f"schema/{study}.yaml"))
    return schema


def _inline(node: Any, root: Settings | None = None) -> Any:
    """Replace each `$ref` to a place in the same file by what it points to."""
    root = node if root is None else root
    if isinstance(node, list):
        return [_inline(item, root) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        target = root
        for step in node["$ref"].split("/")[1:]:
            target = target[step]
        return _inline(target | {k: v for k, v in node.items() if k != "$ref"}, root)
    return {key: _inline(value, root) for key, value in node.items() if key != "$schema"}


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """`base` with `changes`: sections merge key by key, while lists are replaced whole.

    >>> merge({"a": {"b": 1, "c": [2]}}, {"a": {"c": [3]}})
    {'a': {'b': 1, 'c': [3]}}
    """
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping):
            old = merged.get(key)
            value = merge(old if isinstance(old, Mapping) else {}, value)
        merged[key] = value
    return merged


def coerce(value: Any, schema: Any) -> Any:
    """Read text as the type that the schema asks for.

    YAML takes `1e-3` for text, and Snakemake passes every nested `--config` value as text.

    >>> coerce(["1e-3", "2"], {"items": {"type": "number"}})
    [0.001, 2]
    """
    if not isinstance(schema, dict):
        return value
    for option in [*schema.get("anyOf", []), *schema.get("oneOf", [])]:
        if Validator(option).is_valid(converted := coerce(value, option)):
            return converted
    if isinstance(value, Mapping):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: coerce(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        first, other = dict(enumerate(schema.get("prefixItems", []))), schema.get("items")
        return [coerce(item, first.get(i, other)) for i, item in enumerate(value)]
    types = schema.get("type", [])
    if isinstance(value, str):
        if value in (choices := {str(choice): choice for choice in schema.get("enum", [])}):
            return choices[value]
        if "null" in types and value.lower() in ("null", "none", "~", ""):
            return None
        if "boolean" in types and value.lower() in WORDS:
            return WORDS[value.lower()]
        if "array" in types and "string" not in types:
            return coerce([item.strip() for item in value.split(",")], schema)
        if "integer" in types or "number" in types:
            try:
                value = int(value) if value.lstrip("+-").isdecimal() else float(value)
            except ValueError:
                return value
    if "integer" in types and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def find_problems(config: Settings, schema: Settings) -> Iterator[str]:
    """A line for each fault, naming its key.

    >>> schema = {"properties": {"identity": {"maximum": 1}}, "additionalProperties": False}
    >>> print(*sorted(find_problems({"identity": 30, "identiy": 0.3}, schema)), sep="\\n")
    identity: 30 is greater than the maximum of 1
    identiy: unknown key; did you mean identity?
    """
    for error in Validator(schema).iter_errors(config):
        yield from _describe(best_match([error]))


def _describe(error: ValidationError) -> Iterator[str]:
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
