"""Slow tests of the product as a whole. `make test-system` runs them."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def environment_with(tmp_path):
    """Make a new environment with only this requirement, and return its bin folder."""

    def make(requirement, python=sys.executable, pinned=True):
        uv, folder = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "environment"
        subprocess.run([*uv, "venv", "--python", python, folder], check=True)
        options = ["--python", folder, *["--constraint", ROOT / "requirements.lock"] * pinned]
        subprocess.run(
            [*uv, "pip", "install", *options, "--compile-bytecode", requirement],
            check=True,
            cwd=tmp_path,
        )
        return folder / "bin"

    return make
