"""Every command and the web page, installed outside the checkout."""

import gzip
import io
import itertools
import lzma
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pandas as pd
import pytest
from Bio import SeqIO

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "resources/demo"
CONTIGS = 50  # enough genes to train on
# A user whom the system does not know, as in many containers: no home folder can be found.
STRANGER = ["unshare", "--map-user=54321"]


def find_python(version):
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    on_path = [Path(folder, f"python{version}") for folder in os.get_exec_path()]
    for python in [*on_path, *pyenv.glob(f"versions/{version}.*/bin/python")]:
        if python.exists() and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"Python {version} is not installed")


@pytest.fixture
def inputs(tmp_path):
    """A folder with genes.fa, genes.bed, proteins.fa and calls.vcf, which breaks one donor."""
    folder = tmp_path / "inputs"
    folder.mkdir()
    with gzip.open(DEMO / "chrX_excerpt.fa.gz", "rt") as handle:
        contigs = SeqIO.to_dict(itertools.islice(SeqIO.parse(handle, "fasta"), CONTIGS))
    SeqIO.write(contigs.values(), folder / "genes.fa", "fasta")
    genes = pd.read_table(DEMO / "chrX_excerpt.bed.gz", header=None)
    genes = genes[genes[0].isin(contigs)]
    genes.to_csv(folder / "genes.bed", sep="\t", header=False, index=False)

    gene = genes[(genes[5] == "+") & (genes[9] > 3)].iloc[0]
    donor = gene[1] + int(gene[11].split(",")[1]) + int(gene[10].split(",")[1])
    (folder / "calls.vcf").write_text(
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        f"{gene[0]}\t{donor + 1}\t.\tG\tA\t.\t.\t.\n"
    )
    with lzma.open(DEMO / "human_proteins.tsv.xz") as handle:
        factor = pd.read_table(handle, index_col="Entry Name").Sequence["SRSF1_HUMAN"]
    (folder / "proteins.fa").write_text(f">SRSF1\n{factor}\n")
    return folder


def check_commands(program, folder, environment):
    def run(arguments, stdin=""):
        line = [*program, *arguments.split()]
        return subprocess.check_output(line, input=stdin, cwd=folder, env=environment, text=True)

    def table(arguments):
        return pd.read_table(io.StringIO(run(arguments)))

    assert re.fullmatch(r"splicewise \d+\.\d+\.\d+\n", run("--version"))
    assert float(run("score --site donor", "CAGGTAAGT\n").split()[1]) > 8
    if "SPLICEWISE_MIRROR" in environment:
        assert run("score --site donor --model maxentscan", "CAGGTAAGT\n") == "CAGGTAAGT\t10.86\n"
    assert set(table("scan genes.fa").site) == {"donor", "acceptor"}
    assert (table("check genes.fa genes.bed").verdict == "real").mean() > 0.7
    assert len(table("exons genes.fa")) > 10
    variant = table("variants calls.vcf --genome genes.fa --annotation genes.bed").iloc[0]
    assert variant.status == "scored"
    assert variant.effect < 0
    assert 0 < table("factors proteins.fa").probability.item() <= 1
    run("train --genome genes.fa --annotation genes.bed --model maxent -o own.npz")
    assert len(table("scan genes.fa --model own.npz")) > 10


def check_web_page(program, folder, environment):
    line = [*program, "serve", "--port=0"]
    server = subprocess.Popen(line, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        address = next(filter(None, map(re.compile(r"http://[\d.:]+").search, server.stderr)))[0]
        with httpx.Client(base_url=address, timeout=600, trust_env=False) as web:
            page = web.get("/").raise_for_status().text
            files = re.findall(r'<(?:script|link)[^>]*(?:src|href)="(?!data:)([^"]+)"', page)
            assert files
            for file in [*files, "/openapi.json"]:
                web.get(file).raise_for_status()
            genes = web.get("/examples/genes.fa").raise_for_status().text
            proteins = (folder / "proteins.fa").read_text()
            for job, sequence in {"sites": genes, "exons": genes, "factors": proteins}.items():
                reply = web.post(f"/api/{job}", json={"sequence": sequence}).raise_for_status()
                assert reply.json()["rows"]
    finally:
        server.terminate()
        server.communicate()


def test_a_read_only_wheel_for_a_user_without_a_home(environment_with, inputs, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*STRANGER, "true"]).returncode:
        pytest.skip("needs user namespaces, to run as a user without a home folder")
    # uv makes the wheel from a source distribution, so this tests both.
    build = [sys.executable, "-m", "uv", "--quiet", "build", "--out-dir", tmp_path, ROOT]
    subprocess.run(build, check=True)
    programs = environment_with(next(tmp_path.glob("*.whl")), find_python("3.11"))
    folders = [Path(folder) for folder, _, _ in os.walk(programs.parent)]
    environment = {k: v for k, v in os.environ.items() if k == "SPLICEWISE_MIRROR"}
    try:
        for folder in folders:
            folder.chmod(0o555)
        check_commands([*STRANGER, programs / "splicewise"], inputs, environment)
        check_web_page([*STRANGER, programs / "splicewise"], inputs, environment)
        assert not list(programs.parent.rglob("*.nbi"))
    finally:
        for folder in folders:
            folder.chmod(0o755)


def test_a_git_address_on_the_newest_python(environment_with, inputs, tmp_path):
    programs = environment_with(f"git+{ROOT.as_uri()}", find_python("3.13"))
    environment = {k: v for k, v in os.environ.items() if k == "SPLICEWISE_MIRROR"}
    environment["HOME"] = str(tmp_path)
    check_commands([programs / "splicewise"], inputs, environment)
    check_web_page([programs / "splicewise"], inputs, environment)
