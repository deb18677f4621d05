"""The frame around each rule's script: its log, its errors and the record of its run."""

import glob
import json
import os
import platform
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from splicewise.assets.sources import file_digest
from splicewise.errors import DataError, SplicewiseError
from splicewise_studies.workflow.provenance import read_records

DOWNLOAD_LOGS = Path("results/downloads/logs")
LIBRARIES = {
    "Bio": "biopython",
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "polars": "polars",
    "scipy": "scipy",
    "seaborn": "seaborn",
    "sklearn": "scikit-learn",
    "torch": "torch",
    "transformers": "transformers",
}


@contextmanager
def job(snakemake: Any, quiet: bool = True) -> Iterator[dict[str, str]]:
    """Run a script's body. Yields the versions to record, to which it may add its programs'.

    With `quiet`, all that the body prints goes to the rule's log. A failure is told on the
    terminal too: in one line if it is the user's to mend, or else as a traceback.
    """
    started = time.monotonic()
    log = Path(snakemake.log[0])
    versions = {"Python": platform.python_version()}
    # Snakemake drops PYTHONPATH under conda, and child processes need the package too.
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[2])
    try:
        with _output_to(log, quiet):
            _clear_leftovers(snakemake.output)
            _check_inputs(snakemake.input, log)
            yield versions
        _write_record(snakemake, versions, time.monotonic() - started)
    except Exception as error:
        expected = isinstance(error, SplicewiseError | OSError)
        message = f"Error: {error}\n" if expected else traceback.format_exc()
        print(f"[{snakemake.rule}] {message}", end="", file=sys.stderr)
        with suppress(OSError), log.open("a") as handle:
            handle.write(message)
        sys.exit(1)


def _clear_leftovers(outputs: list[str]) -> None:
    """Remove the hidden partial files that a killed attempt at the same job left."""
    for output in map(Path, outputs):
        for partial in output.parent.glob(f".partial-????????-{glob.escape(output.name)}"):
            partial.unlink(missing_ok=True)


def _check_inputs(inputs: list[str], log: Path) -> None:
    """Set aside any input that has changed since a job wrote it, so that it is made again."""
    logs = next(folder for folder in log.parents if folder.name == "logs")
    records = read_records(DOWNLOAD_LOGS) + read_records(logs)
    digests = {file: digest for r in records for file, digest in r.get("digests", {}).items()}
    damaged = [file for file in inputs if file in digests and file_digest(file) != digests[file]]
    for file in damaged:
        os.replace(file, f"{file}.damaged")
    if damaged:
        raise DataError(
            f"{', '.join(damaged)} changed after the workflow wrote it, and was renamed to end "
            "in .damaged. Run again to make it anew"
        )


@contextmanager
def _output_to(log: Path, quiet: bool) -> Iterator[None]:
    """Redirect the descriptors, not `sys.stdout`, so that external programs follow."""
    originals = {descriptor: os.dup(descriptor) for descriptor in ((1, 2) if quiet else (1,))}
    with log.open("w") as handle:
        for descriptor in originals:
            os.dup2(handle.fileno(), descriptor)
    try:
        yield
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        for descriptor, original in originals.items():
            os.dup2(original, descriptor)
            os.close(original)


def _write_record(snakemake: Any, versions: dict[str, str], seconds: float) -> None:
    for module, library in LIBRARIES.items():
        if module in sys.modules:
            versions[library] = metadata.version(library)
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    record = {
        "rule": snakemake.rule,
        "finished": time.time(),
        "inputs": list(map(str, snakemake.input)),
        "outputs": list(map(str, snakemake.output)),
        "digests": {file: file_digest(file) for file in snakemake.output if os.path.isfile(file)},
        "wall_seconds": seconds,
        "cpu_seconds": sum(usage.ru_utime + usage.ru_stime for usage in usages),
        "peak_mb": max(usage.ru_maxrss for usage in usages) * bytes_per_unit / 1e6,
        "versions": versions,
    }
    Path(snakemake.log[0]).with_suffix(".run.json").write_text(json.dumps(record, indent=2))
