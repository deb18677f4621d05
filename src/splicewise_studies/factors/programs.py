"""Run BLAST, CD-HIT and MMseqs2, and measure what they cost."""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from splicewise.errors import SplicewiseError

# ru_maxrss is in bytes on macOS and in kilobytes elsewhere.
_RSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
_VERSION_FLAGS = {"psiblast": "-version", "mmseqs": "version", "cd-hit": "-h"}


@dataclass
class Cost:
    """CPU time and peak memory of the programs run on its account.

    The peak is an upper bound: a program starts out charged with the memory of its caller.
    """

    cpu_seconds: float = 0.0
    peak_mb: float = 0.0


def peak_mb() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_MB


def find_program(name: str) -> str:
    """The program's path, or an error that says how to get it."""
    path = shutil.which(name)
    if path is None:
        raise SplicewiseError(
            f"{name} is not on PATH. Install BLAST+, CD-HIT and MMseqs2, "
            "or let Snakemake do so with --sdm conda."
        )
    return path


@cache
def program_version(name: str) -> str:
    """The version that the program reports."""
    command = [find_program(name), _VERSION_FLAGS[name]]
    printed = subprocess.run(command, capture_output=True, text=True, check=False)
    version = re.search(r"\S*\d\S*", printed.stdout)
    if version is None:
        raise SplicewiseError(f"{name} does not start: {printed.stderr.strip()}")
    return version.group()


def run_program(name: str, *arguments: object, cost: Cost, folder: Path | None = None) -> str:
    """Run a program in `folder`, add its use to `cost` and return what it printed."""
    command = [find_program(name), *map(str, arguments)]
    # BLAST+ reports every run to NCBI unless told not to.
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        printed = log.read()
    if process.returncode:
        last_lines = " ".join(printed.strip().splitlines()[-4:])
        raise SplicewiseError(f"{name} failed with status {process.returncode}: {last_lines}")
    cost.cpu_seconds += usage.ru_utime + usage.ru_stime
    cost.peak_mb = max(cost.peak_mb, usage.ru_maxrss / _RSS_PER_MB)
    return printed


def write_numbered(path: Path, sequences: Iterable[str]) -> None:
    """Write FASTA whose names are s0, s1, ..., which no program can misparse or cut short."""
    with path.open("w") as fasta:
        fasta.writelines(f">s{number}\n{text}\n" for number, text in enumerate(sequences))
