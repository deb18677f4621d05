import io
import os
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from splicewise.cli.main import run as run_command

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def folder_from(variable, content):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a folder with {content}")
    return Path(os.environ[variable]).resolve()


@pytest.fixture(scope="session")
def mirror():
    return folder_from("SPLICEWISE_MIRROR", "the downloads")


@pytest.fixture(scope="session")
def samples():
    return folder_from("SPLICEWISE_SAMPLES", "the Arabidopsis sample")


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd, monkeypatch):
    """`run("scan", path, stdin=...)` calls the command line in this process."""

    def call(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        capfd.readouterr()
        status = run_command([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return call


@pytest.fixture(scope="session")
def tsc2(tmp_path_factory):
    """The gene that the web page holds, as the paths of a genome and an annotation."""
    folder = files("splicewise.web") / "gene"
    bases = (folder / "TSC2.fa").read_text().partition("\n")[2]
    genome = tmp_path_factory.mktemp("tsc2") / "chr16.fa"
    genome.write_text(f">chr16\n{'N' * 2_045_000}\n{bases}")
    return str(genome), str(folder / "TSC2.bed")
