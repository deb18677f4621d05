"""The commands of docs/tutorial-papers.md print what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_walk_through(mirror, tmp_path):
    text = (ROOT / "docs/tutorial-papers.md").read_text()
    (tmp_path / "quick.yaml").write_text(re.search(r"```yaml\n(.*?)```", text, re.DOTALL)[1])
    blocks = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    steps = re.split(r"(?m)^\$ ", blocks)[1:]
    assert len(steps) > 4
    for step in steps:
        command, *shown = step.splitlines()
        done = subprocess.run(
            re.sub("^snakemake", '"$PYTHON" -m snakemake --snakefile "$SNAKEFILE"', command),
            shell=True,
            cwd=tmp_path,
            env=os.environ
            | {"PYTHON": sys.executable, "SNAKEFILE": str(ROOT / "Snakefile")}
            | {"SPLICEWISE_MIRROR": str(mirror)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        printed = [line.split() for line in done.stdout.splitlines()]
        assert [line for line in shown if line.split() not in printed] == [], done.stdout
