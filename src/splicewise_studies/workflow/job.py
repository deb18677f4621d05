"""The frame around each rule's script: its log, its errors and the record of its run."""

import glob
import json
import os
import platform
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from splicewise.errors import DataError, SplicewiseError
from splicewise_studies.workflow import reuse
from splicewise_studies.workflow.provenance import Record, read_records, record_path

LIBRARIES = {"Bio": "biopython", "sklearn": "scikit-learn"} | {
    name: name
    for name in (
        *("matplotlib", "numba", "numpy", "onnxruntime", "pandas", "polars"),
        *("scipy", "seaborn", "torch", "transformers"),
    )
}


@contextmanager
def job(snakemake: Any, quiet: bool = True, reusable: bool = True) -> Iterator[dict[str, str]]:
    """Run a script's body. Yields the versions to record, to which it may add its programs'.

    With `quiet`, all that the body prints goes to the rule's log. A failure is told on the
    terminal too: in one line if it is the user's to mend, or else as a traceback.

    If an earlier job had the same code, settings and inputs, its outputs are copied and the script
    ends here. A job that does more than write its outputs, or whose outputs are huge, is not
    `reusable`.
    """
    log = Path(snakemake.log[0])
    # Snakemake drops PYTHONPATH under conda, and child processes need the package too.
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[2])
    try:
        with _output_to(log, quiet):
            yield from _run(snakemake, log, reusable and "cache" in snakemake.params.keys())  # noqa: SIM118
    except Exception as error:
        expected = isinstance(error, SplicewiseError | OSError)
        message = f"Error: {error}\n" if expected else traceback.format_exc()
        print(f"[{snakemake.rule}] {message}", end="", file=sys.stderr)
        with suppress(OSError), log.open("a") as handle:
            handle.write(message)
        sys.exit(1)


def _run(snakemake: Any, log: Path, reusable: bool) -> Iterator[dict[str, str]]:
    outputs, versions = list(map(str, snakemake.output)), _versions()
    _clear_leftovers(outputs)
    records = read_records(log)
    digests = {file: digest for r in records for file, digest in r.get("digests", {}).items()}
    _check_inputs(snakemake.input, digests)
    key = reuse.job_key(snakemake, digests, versions) if reusable else None
    cache = Path(snakemake.params.cache, key[:24]) if key else None
    # A job that is asked to repeat its own last run was forced, or its outputs were deleted.
    last = [record.get("key") for record in records if record["outputs"] == outputs][-1:]

    with reuse.reserved(cache) if cache else nullcontext():
        if cache and last != [key] and (earlier := reuse.restore(cache, outputs)):
            print("An earlier job had the same code, settings and inputs. Its outputs were copied.")
            _write_record(snakemake, earlier | {"reused": True})
            sys.exit(0)
        started = time.monotonic()
        yield versions
        costs = _costs() | {"wall_seconds": time.monotonic() - started}
        record = _write_record(snakemake, costs | {"key": key, "versions": versions | _versions()})
        if cache:
            reuse.keep(cache, record)


def _clear_leftovers(outputs: list[str]) -> None:
    """Remove the hidden partial files that a killed attempt at the same job left."""
    for output in map(Path, outputs):
        pattern = f".partial-????????-{glob.escape(output.name)}"
        for partial in output.parent.glob(pattern):
            partial.unlink(missing_ok=True)
        for folder in filter(Path.is_dir, output.parent.glob(f"{pattern}-????????")):
            shutil.rmtree(folder)  # a download's


def _check_inputs(inputs: list[str], digests: dict[str, str]) -> None:
    """Set aside any input that has changed since a job wrote it, so that it is made again."""
    damaged = [f for f in inputs if f in digests and reuse.content_digest(f) != digests[f]]
    for file in damaged:
        shutil.rmtree(f"{file}.damaged", ignore_errors=True)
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


def _versions() -> dict[str, str]:
    used = (library for module, library in LIBRARIES.items() if module in sys.modules)
    return {"Python": platform.python_version()} | {name: metadata.version(name) for name in used}


def _costs() -> Record:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return {
        "cpu_seconds": sum(usage.ru_utime + usage.ru_stime for usage in usages),
        "peak_mb": max(usage.ru_maxrss for usage in usages) * bytes_per_unit / 1e6,
    }


def _write_record(snakemake: Any, measured: Record) -> Record:
    outputs = list(map(str, snakemake.output))
    record = measured | {
        "rule": snakemake.rule,
        "finished": time.time(),
        "config": snakemake.config,
        "inputs": list(map(str, snakemake.input)),
        "outputs": outputs,
        "digests": {file: reuse.content_digest(file) for file in outputs if os.path.exists(file)},
    }
    record_path(snakemake.log[0]).write_text(json.dumps(record, indent=2))
    return record
