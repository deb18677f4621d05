"""The whole demo gives the same tables however it is run."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MEASURED_SPEEDS = {"genome/tables/speed.tsv"}


def command(folder, *arguments, snakemake=(sys.executable, "-m", "snakemake")):
    place = ["--snakefile", ROOT / "Snakefile", "--directory", folder]
    return [*snakemake, *arguments, *place, "--configfile", ROOT / "config/bundled.yaml"]


def tables(folder, study="*"):
    demo = folder / "results/demo"
    files = demo.glob(f"{study}/tables/*.tsv")
    found = {str(file.relative_to(demo)): file.read_text() for file in files}
    return {name: text for name, text in found.items() if name not in MEASURED_SPEEDS}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    subprocess.run(command(folder, "--cores=2"), check=True)
    return folder


def test_the_demo_reports_four_studies_and_downloads_nothing(undisturbed):
    studies = {name.partition("/")[0] for name in tables(undisturbed)}
    assert studies == {"donors", "boundaries", "factors", "genome"}
    page = (undisturbed / "results/report.html").read_text()
    assert "The variants study is left out" in page
    assert "Every published number" not in page
    assert not (undisturbed / "results/downloads").exists()


def test_a_second_run_has_nothing_to_do(undisturbed):
    assert "Nothing to be done" in subprocess.check_output(command(undisturbed, "-n"), text=True)


def test_the_oldest_snakemake_plans_a_run_and_notices_changes(tmp_path, environment_with):
    oldest = environment_with("snakemake==9.0.0", pinned=False) / "snakemake"
    line = [oldest, "-n", "--snakefile", ROOT / "Snakefile", "--config", "seed=[1, 2]"]
    plan = subprocess.check_output(line, cwd=tmp_path, text=True)
    assert "rule factors_pssm:" in plan
    assert "rule sweep2_donors_report:" in plan

    sites = "results/demo/work/donors/sites.npz"
    (tmp_path / sites).parent.mkdir(parents=True)
    (tmp_path / sites).touch()
    subprocess.run(command(tmp_path, sites, "--touch", "--force", "-c1", snakemake=[oldest]))
    for seed, expected in ((1, "Nothing to be done"), (2, "rule donors_sites:")):
        line = command(tmp_path, sites, "-n", "--config", f"seed={seed}", snakemake=[oldest])
        assert expected in subprocess.check_output(line, text=True)


def test_a_kill_during_a_pssm_chunk(undisturbed, tmp_path):
    def psiblast_is_running():
        search = ["pgrep", "--session", str(process.pid), "--exact", "psiblast"]
        return subprocess.run(search, capture_output=True).returncode == 0

    process = subprocess.Popen(command(tmp_path, "factors", "--cores=2"), start_new_session=True)
    while not psiblast_is_running():
        assert process.poll() is None
        time.sleep(0.1)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert not list(tmp_path.glob("results/demo/work/factors/pssm/[!.]*"))

    subprocess.run(command(tmp_path, "--unlock"), check=True)
    subprocess.run(command(tmp_path, "factors", "--cores=2"), check=True)
    assert tables(tmp_path) == tables(undisturbed, "factors")


def test_slurm_with_one_core_a_job(undisturbed, tmp_path):
    can_isolate = subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode == 0
    if not (shutil.which("slurmctld") and can_isolate):
        pytest.skip("needs slurm-wlm, and root to give it a network of its own")
    options = ["factors", "--profile", ROOT / "profiles/slurm", "--max-threads=1"]
    options += ["--slurm-status-command=squeue", "--slurm-init-seconds-before-status-checks=2"]
    run = [Path(__file__).with_name("with_slurm.sh"), *command(tmp_path, *options)]
    output = subprocess.run(run, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert output.returncode == 0, output.stdout
    assert "has been submitted with SLURM jobid" in output.stdout
    assert tables(tmp_path) == tables(undisturbed, "factors")


def test_snakemake_and_conda_alone(undisturbed, tmp_path, environment_with):
    conda = shutil.which("conda")
    if not (conda and all(map(shutil.which, ["psiblast", "cd-hit", "mmseqs"]))):
        pytest.skip("needs conda on PATH, and the programs that would otherwise need bioconda")
    bare = environment_with("snakemake")
    (tmp_path / "condarc").write_text("channels: [conda-forge]\ndefault_channels: [conda-forge]\n")
    path = [p for p in os.get_exec_path() if Path(p) != Path(sys.executable).parent]
    settings = {"PATH": os.pathsep.join([str(bare), *path]), "CONDARC": str(tmp_path / "condarc")}

    def run(*arguments):
        line = command(tmp_path / "run", *arguments, snakemake=[bare / "snakemake"])
        return subprocess.check_output(line, env=os.environ | settings, text=True)

    run("--cores=8", "--use-conda")
    assert tables(tmp_path / "run") == tables(undisturbed)
    assert "Nothing to be done" in run("-n", "--sdm", "conda")
