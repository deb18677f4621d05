"""Checked settings: their dotted keys, what differs between two sets, and sweeps."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

Settings = dict[str, Any]
STUDIES = ("donors", "boundaries", "factors", "genome", "variants")


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Settings:
    """
    >>> flatten({"seed": 1, "donors": {"window": [3, 6]}})
    {'seed': 1, 'donors.window': [3, 6]}
    """
    flat: Settings = {}
    for key, value in settings.items():
        name = f"{prefix}{key}"
        flat |= flatten(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The old and new value of each setting in `new` that differs, by its dotted key."""
    before = flatten(old)
    return {k: (before.get(k), v) for k, v in flatten(new).items() if v != before.get(k)}


def settings_of(config: Mapping[str, Any], *studies: str) -> Settings:
    """The settings that can change the results of these studies."""
    return {key: config[key] for key in ("data", "seed", *studies)}


def run_name(config: Mapping[str, Any]) -> str:
    """The folder of results/runs/ that keeps this run."""
    return config["name"] or ("demo" if config["data"] == "bundled" else "default")


def show_setting(value: Any) -> str:
    """A value as it is written in a config file."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Sweep(NamedTuple):
    """A setting with a list of values, and the whole configuration for each."""

    key: str
    points: list[Settings]

    def value_in(self, config: Settings) -> Any:
        return flatten(config)[self.key]

    @property
    def labels(self) -> list[str]:
        return [show_setting(self.value_in(point)) for point in self.points]

    @property
    def studies(self) -> list[str]:
        """The studies that run once for each value."""
        section = self.key.partition(".")[0]
        return [study for study in self.points[0]["studies"] if section in (study, "seed")]
