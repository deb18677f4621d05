"""Times `splicewise score` and `score_windows` beside MaxEntScan, and compares their output.

    python benchmarks/score.py --maxentpy PATH [--windows 5000000] [--peer-windows 500000]

PATH is a clone of github.com/kepbod/maxentpy, whose folder `maxent` holds the Perl scripts.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import process_time
from timeit import timeit

import numpy as np
from timing import Usage, measure, print_table

from splicewise.genome.motifs import CORE, SITES, Site
from splicewise.sites.score import score_windows

SCRIPTS = {"donor": "score5.pl", "acceptor": "score3.pl"}


def write_windows(path: Path, site: Site, count: int) -> None:
    """Random windows, nine in ten of them with GT or AG; a shorter file begins a longer one."""
    codes = np.random.default_rng(1).integers(
        4, size=(count, CORE[site].length + 1), dtype=np.uint8
    )
    letters = np.frombuffer(b"ACGT", np.uint8)[codes]
    start, motif = (3, b"GT") if site == "donor" else (18, b"AG")
    letters[np.arange(count) % 10 > 0, start : start + 2] = list(motif)
    letters[:, -1] = ord("\n")
    path.write_bytes(letters.tobytes())


def row(tool: str, site: str, count: int | str, usage: Usage) -> dict[str, object]:
    peak = round(usage.peak_mb)
    return {"Tool": tool, "Site": site, "Windows": count, "CPU s": usage.cpu, "Peak MB": peak}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maxentpy", type=Path, required=True)
    parser.add_argument("--windows", type=int, default=5_000_000)
    parser.add_argument("--peer-windows", type=int, default=500_000)
    options = parser.parse_args()
    numpy_alone = measure([sys.executable, "-c", "import numpy"], repeats=5)
    rows = [row('`python -c "import numpy"`', "", "", numpy_alone)]
    with tempfile.TemporaryDirectory() as folder:
        windows, ours, theirs = (Path(folder, name) for name in ("windows", "ours", "theirs"))
        for site in SITES:
            for count in sorted({1, options.peer_windows, options.windows}):
                write_windows(windows, site, count)
                for model in ("maxent", "maxentscan"):
                    score = ["-m", "splicewise", "score", "--site", site, "--model", model, windows]
                    usage = measure([sys.executable, *score], output=ours, repeats=3)
                    rows.append(row(f"`score --model {model}`", site, count, usage))
                if count <= options.peer_windows:
                    perl = ["perl", SCRIPTS[site], windows]
                    usage = measure(perl, cwd=options.maxentpy / "maxent", output=theirs)
                    rows.append(row(f"`{SCRIPTS[site]}`", site, count, usage))
                    rows[-1]["Same output"] = ours.read_bytes() == theirs.read_bytes()
            rows += time_functions(site, windows.read_text().split())
    print_table(rows)


def time_functions(site: Site, windows: list[str]) -> list[dict[str, object]]:
    """Scoring alone, with tables loaded. maxentpy takes part if it is installed."""
    few = windows[:200_000]
    score_windows(windows[0], site, "maxentscan")
    calls: dict[str, tuple[int, Callable[[], object]]] = {
        "`score_windows`, a list": (
            len(windows),
            lambda: score_windows(windows, site, "maxentscan"),
        ),
        "`score_windows`, one a call": (
            len(few),
            lambda: [score_windows(window, site, "maxentscan") for window in few],
        ),
    }
    with suppress(ImportError):
        from maxentpy import maxent_fast

        end = 5 if site == "donor" else 3
        score, matrix = getattr(maxent_fast, f"score{end}"), maxent_fast.load_matrix(end)
        calls["`maxent_fast`"] = len(few), lambda: [score(window, matrix) for window in few]
    return [
        {
            "Tool": tool,
            "Site": site,
            "Windows": count,
            "CPU s": timeit(call, timer=process_time, number=1),
        }
        for tool, (count, call) in calls.items()
    ]


if __name__ == "__main__":
    main()
