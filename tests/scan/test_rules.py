import gzip
import subprocess
import sys
from pathlib import Path

import yaml

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


def snakemake(folder, *arguments, **genome):
    settings = {"data": "bundled", "studies": ["genome"], "genome": genome}
    (folder / "mine.yaml").write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-m", "snakemake", *arguments, "-s", SNAKEFILE, "--cores=1"]
    done = subprocess.run(
        [*command, "--configfile=mine.yaml"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_pieces_join_into_one_run(gene, run, tmp_path):
    fasta = tmp_path / "my genome.fa"
    fasta.write_text(f">a\n{gene}\n>b\n{gene[:500]}\n")
    snakemake(tmp_path, "scan", scan={"genome": fasta.name, "model": "mdd", "pieces": 2})
    joined = gzip.decompress((tmp_path / "results/demo/scan/sites.tsv.gz").read_bytes())
    assert joined.decode() == run("scan", fasta, "-m", "mdd").out


def test_the_demo_cannot_replace_shipped_models(tmp_path):
    rules = snakemake(tmp_path, "--list-rules")
    assert "genome_context" in rules
    assert "genome_ship" not in rules
