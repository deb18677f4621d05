"""The commands of the walk-throughs on bundled data print what those pages show.

With SPLICEWISE_REWRITE_DOCS=1, this puts what they print into the pages instead.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(?s)(?<=```console\n).*?(?=```)")
DECIMAL = re.compile(r"(-?\d+\.\d+)")
TOLERANCE = 0.02  # processors round differently


def run_block(block, folder):
    """The block again, with what its commands print now."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    text = ""
    for command in re.findall(r"(?m)^\$ (.*)", block):
        done = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        text += f"$ {command}\n{done.stdout}"
    return text


@pytest.mark.parametrize("name", ["tutorial-variant.md", "tutorial-annotation.md"])
def test_the_walk_through(name, tmp_path):
    page = ROOT / "docs" / name
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    text = page.read_text()
    assert len(BLOCK.findall(text)) > 2
    fresh = BLOCK.sub(lambda block: run_block(block[0], tmp_path), text)
    if os.environ.get("SPLICEWISE_REWRITE_DOCS"):
        page.write_text(fresh)
        return
    shown, printed = DECIMAL.split(text), DECIMAL.split(fresh)
    assert "#".join(printed[::2]) == "#".join(shown[::2])
    numbers = [[float(number) for number in parts[1::2]] for parts in (printed, shown)]
    assert numbers[0] == pytest.approx(numbers[1], abs=TOLERANCE)
