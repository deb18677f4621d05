"""Times whole processes, and prints what was measured."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float  # user and system seconds, children included
    wall: float
    peak_mb: float


def _once(command: Sequence[object], cwd: Path | None, output: Path | str) -> Usage:
    with tempfile.NamedTemporaryFile("r") as peak, open(output, "wb") as stdout:
        # GNU time starts small; a direct child would inherit this process's peak memory.
        timed = ["time", "--format=%M", f"--output={peak.name}", *map(str, command)]
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(timed, cwd=cwd, stdout=stdout, stderr=subprocess.PIPE, text=True)
        wall, after = time.perf_counter() - start, os.times()
        if done.returncode:
            raise SystemExit(f"{command[0]} failed:\n{done.stderr}")
        return Usage(sum(after[2:4]) - sum(before[2:4]), wall, int(peak.read()) / 1024)


def measure(
    command: Sequence[object],
    cwd: Path | None = None,
    output: Path | str = os.devnull,
    repeats: int = 1,
) -> Usage:
    """The run that took the least CPU time; standard output goes to `output`."""
    return min(_once(command, cwd, output) for _ in range(repeats))


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """A Markdown table with a column for each key."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for row in rows:
        cells = (row.get(column, "") for column in columns)
        print("| " + " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells), "|")
