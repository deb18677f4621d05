"""The outputs of earlier jobs, kept under a digest of all that they were made from.

Snakemake keeps one version of each file. With these copies, a run that returns to earlier
settings, or a sweep's run for another value, does not compute the same thing again.
"""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from splicewise.assets.sources import file_digest

Record = dict[str, Any]


def content_digest(path: str | Path) -> str:
    """The SHA-256 of a file, or of the names and contents of a folder's files."""
    if not os.path.isdir(path):
        return file_digest(path)
    files = sorted(file for file in Path(path).rglob("[!.]*") if file.is_file())
    return text_digest([(str(file.relative_to(path)), file_digest(file)) for file in files])


def text_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


def job_key(snakemake: Any, made: Mapping[str, str], versions: Mapping[str, str]) -> str:
    """A digest of a job's code, settings and inputs. `made` has the digests of other jobs' files.

    The user's files may be huge, so like Snakemake it goes by their time of change.
    """
    inputs = [
        (os.path.basename(file), made.get(file) or (os.path.abspath(file), os.path.getmtime(file)))
        for file in snakemake.input
    ]
    outputs = list(map(os.path.basename, snakemake.output))
    named = list(snakemake.input.keys()), dict(snakemake.params.items()), list(snakemake.wildcards)
    return text_digest([inputs, outputs, named, versions])


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Wait for any other job that is computing the same outputs."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        with suppress(OSError):  # on a file system without locks, both jobs compute
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def restore(folder: Path, outputs: Sequence[str]) -> Record | None:
    """Copy whole, undamaged outputs into place, and return the record of the job that made them."""
    try:
        record = json.loads((folder / "record.json").read_bytes())
        kept = [folder / str(number) for number in range(len(outputs))]
        if list(map(content_digest, kept)) != list(record["digests"].values()):
            return None
    except (OSError, ValueError):
        return None
    for file, output in zip(kept, outputs, strict=True):
        copy(file, output)
    return record


def keep(folder: Path, record: Record) -> None:
    """Keep a copy of a finished job's outputs. A full disk is no reason to fail that job."""
    try:
        for number, output in enumerate(record["outputs"]):
            copy(output, folder / str(number))
        (folder / "record.json").write_text(json.dumps(record))
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)


def copy(original: str | Path, target: str | Path) -> None:
    if os.path.isdir(original):
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(original, target, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(original, target)
