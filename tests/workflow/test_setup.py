"""The pins, and how `make setup` installs programs. Stand-ins record what would be installed."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LOCK = (ROOT / "requirements.lock").read_text().splitlines()


def test_the_lock_file_pins_every_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    pins = dict(re.match(r"(\S+)==(\S+)", line).groups() for line in LOCK)
    for wanted in map(Requirement, project["dependencies"] + extras["workflow"] + extras["dev"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize("name", ["python", "tools", "esm", "train"])
def test_conda_environments_have_the_lock_files_versions(name):
    pins = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"][-1]["pip"]
    locked = {Requirement(line).name for line in LOCK}
    assert any(pin.startswith("numpy==") for pin in pins)
    assert all(pin in LOCK for pin in pins if Requirement(pin).name in locked)


def test_the_bundled_data_stays_small():
    sizes = [file.stat().st_size for file in (ROOT / "resources").rglob("*") if file.is_file()]
    assert max(sizes) < 5e6
    assert sum(sizes) < 10e6


def install(tmp_path, user, present):
    for program in ("bash", "basename", "grep", "tr"):
        (tmp_path / program).symlink_to(shutil.which(program))
    stand_ins = {name: f'echo "ran {name} $*"' for name in [*present, "apt-get", "sudo"]}
    for name, body in (stand_ins | {"id": f"echo {user}"}).items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    command = ["scripts/setup/programs.sh", "psiblast", "cd-hit"]
    environment = {"PATH": str(tmp_path)}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_nothing_is_installed_twice(tmp_path):
    result = install(tmp_path, 0, ["psiblast", "cd-hit"])
    assert (result.returncode, result.stdout) == (0, "")


def test_root_installs_what_is_missing_with_apt(tmp_path):
    lines = install(tmp_path, 0, ["cd-hit", "conda"]).stdout.splitlines()
    assert lines[0] == "Installing with apt: ncbi-blast+"
    assert re.fullmatch(r"ran apt-get install .* ncbi-blast\+", lines[-1])


def test_others_install_the_allowed_versions_with_conda(tmp_path):
    said, ran = install(tmp_path, 1000, ["conda"]).stdout.splitlines()
    assert said.startswith("Installing with conda")
    assert re.fullmatch(r"ran conda .*\.venv/tools .* blast>=[\d.]+,<3 cd-hit>=[\d.]+,<5", ran)


def test_without_root_or_conda_the_message_says_what_to_install(tmp_path):
    result = install(tmp_path, 1000, [])
    assert (result.returncode, result.stdout) == (1, "")
    assert "psiblast cd-hit must be installed" in result.stderr
