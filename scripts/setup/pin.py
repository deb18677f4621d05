"""Pin the ranges in pyproject.toml: in requirements.lock, and alike in the conda environments.

Existing pins stay where the ranges allow. Options go to `uv pip compile`, such as `--upgrade`.
"""

import re
import subprocess
import sys
from pathlib import Path

LOCK = Path("requirements.lock")
MARK = "      # Written by `make lock` from here on: the versions in requirements.lock.\n"


def resolve(extras: list[str], *options: str) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--universal", "--python-version", "3.11", "--no-header", "--no-annotate"]
    command += [f"--extra={extra}" for extra in extras]
    return subprocess.run(
        [*command, *options], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def names(requirements: str) -> set[str]:
    return set(re.findall(r"^[\w.-]+", requirements, re.MULTILINE))


resolve(["workflow", "dev"], "--output-file", str(LOCK), *sys.argv[1:])
needed = names(resolve(["workflow"], "--constraint", str(LOCK)))
pins = "".join(f"      - {pin}\n" for pin in LOCK.read_text().splitlines() if names(pin) <= needed)
for environment in Path("envs").glob("*.yaml"):
    head, mark, _ = environment.read_text().partition(MARK)
    environment.write_text(head + mark + (pins if mark else ""))
