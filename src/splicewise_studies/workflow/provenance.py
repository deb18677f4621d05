"""What a result was made from, traced back through the records that jobs leave."""

import json
import os
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from splicewise.assets.sources import all_sources, file_digest, read_receipt

Record = dict[str, Any]
ROOT = Path(__file__).resolve().parents[3]


def read_records(logs: Path) -> list[Record]:
    """The record of every finished job that logged below this folder, oldest first."""
    records = []
    for path in logs.rglob("*.run.json"):
        with suppress(ValueError):  # its job was killed, or is writing it now
            records.append(json.loads(path.read_bytes()))
    return sorted(records, key=lambda record: record["finished"])


def trace(results: Iterable[str], logs: Path) -> tuple[list[Record], list[str]]:
    """The records of the jobs behind `results`, and the files that they began with."""
    records = read_records(logs)
    makers = {output: record for record in records for output in record["outputs"]}
    seen, waiting = set(), list(results)
    while waiting:
        file = waiting.pop()
        if file not in seen:
            seen.add(file)
            waiting += makers[file]["inputs"] if file in makers else []
    used = {id(makers[file]) for file in seen & makers.keys()}
    return [r for r in records if id(r) in used], sorted(seen - makers.keys())


def describe_file(path: str) -> Record:
    """A starting file's origin and digest."""
    receipt = read_receipt(path)
    if receipt is None or receipt.source not in all_sources():
        digest = file_digest(path) if Path(path).is_file() else ""
        file = Path(path).resolve()
        if file.is_relative_to(ROOT / "resources"):
            path, origin = str(file.relative_to(ROOT)), "Bundled; credit in resources/README.md"
        elif file.is_relative_to(ROOT / "src"):
            path, origin = str(file.relative_to(ROOT)), "Part of Splicewise"
        else:
            origin = "Your own file"
        return {"file": path, "origin": origin, "sha256": digest}
    source = all_sources()[receipt.source]
    origin = "From a mirror" if receipt.origin == "mirror" else f"From {receipt.origin}"
    release = f", release {receipt.release or 'unknown'}" if source.paged else ""
    return {
        "file": source.file,
        "origin": f"{source.credit}. {origin} on {receipt.date}{release}",
        "sha256": receipt.sha256,
    }


def summarise(results: Iterable[str], logs: Path) -> Record:
    """The data, versions and run times behind `results`."""
    records, files = trace(results, logs)
    versions: dict[str, set[str]] = {}
    rules: dict[str, list[Record]] = {}
    for record in records:
        rules.setdefault(record["rule"], []).append(record)
        for name, version in record["versions"].items():
            versions.setdefault(name, set()).add(version)
    return {
        "data": [describe_file(file) for file in files],
        "versions": {name: ", ".join(sorted(versions[name])) for name in sorted(versions)},
        "times": [
            {
                "rule": rule,
                "jobs": len(jobs),
                "wall_seconds": sum(job["wall_seconds"] for job in jobs),
                "cpu_seconds": sum(job["cpu_seconds"] for job in jobs),
                "peak_mb": max(job["peak_mb"] for job in jobs),
            }
            for rule, jobs in sorted(rules.items())
        ],
    }


def project_version() -> str:
    """The version of a clone, which need not be installed."""
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def read_errors(logs: Iterable[str], since: float) -> list[str]:
    """The errors with which these logs end, leaving out the logs of earlier runs."""
    messages = []
    for log in (log for log in logs if os.path.isfile(log) and os.path.getmtime(log) >= since):
        last = Path(log).read_text("utf-8", "replace").strip().rpartition("\n")[2]
        if "Error: " in last:
            messages.append(f"{last.removeprefix('Error: ')} (see {log})")
    return messages
