"""What a result was made from, traced back through the records that jobs leave."""

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from splicewise.assets.sources import all_sources, file_digest, read_receipt
from splicewise_studies.workflow.settings import settings_of

Record = dict[str, Any]
ROOT = Path(__file__).resolve().parents[3]


def record_path(log: str | Path) -> Path:
    return Path(log).with_suffix(".run.json")


def log_folders(file: str | Path) -> list[Path]:
    """Where the jobs behind a file in results/ logged: its run, its sweep and the downloads."""
    parents = Path(file).parents
    depth = [parent.name for parent in parents].index("results")
    run = next((p for p in parents[:depth] if (p / "logs").is_dir()), parents[depth])
    return [run / "logs", *run.glob("sweep/*/logs"), parents[depth] / "downloads/logs"]


def read_records(file: str | Path) -> list[Record]:
    """The record of every finished job of the run that a file belongs to, oldest first."""
    records = []
    for path in {path for logs in log_folders(file) for path in logs.rglob("*.run.json")}:
        with suppress(ValueError):  # its job was killed, or is writing it now
            records.append(json.loads(path.read_bytes()))
    return sorted(records, key=lambda record: record["finished"])


def trace(results: Sequence[str]) -> tuple[list[Record], list[str]]:
    """The records of the jobs behind one run's `results`, and the files that they began with."""
    records = [r for r in read_records(results[0]) if r["inputs"]] if results else []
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


def summarise(results: Sequence[str]) -> Record:
    """The data, versions and run times behind `results`."""
    records, files = trace(results)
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


def is_finished(study: str, section: str, config: Mapping[str, Any]) -> bool:
    """Whether a study's section is this run's, and not one that a failure left from an earlier."""
    records, files = trace([section])
    if not records or not all(map(os.path.exists, files)):
        return False
    outputs = [output for record in records for output in record["outputs"]]
    # Records are in order, so the section's comes last unless one of its inputs is newer.
    last = records[-1]
    return (
        section in last["outputs"]
        and all(map(os.path.exists, outputs))
        and "config" in last
        and settings_of(last["config"], study) == settings_of(config, study)
    )


def read_errors(file: str | Path, since: float) -> list[str]:
    """The errors with which the logs of a file's run end, leaving out earlier runs' logs."""
    messages = []
    for log in sorted(log for logs in log_folders(file) for log in logs.rglob("*.log")):
        last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        if "Error: " in last and log.stat().st_mtime >= since:
            messages.append(f"{last.removeprefix('Error: ')} (see {log})")
    return messages
