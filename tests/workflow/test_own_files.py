"""The rules for the user's own genome and cohort."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from splicewise.formats.dna import decode
from splicewise.genome.sequence import Genome
from splicewise_studies.common.cohort import join_scored, split_vcf

ROOT = Path(__file__).parents[2]
GENOME, GENES = (ROOT / f"resources/demo/chrX_excerpt.{kind}.gz" for kind in ("fa", "bed"))
HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNA1\n"


def snakemake(folder, *arguments, **settings):
    (folder / "mine.yaml").write_text(yaml.safe_dump({"studies": ["donors"]} | settings))
    command = [sys.executable, "-m", "snakemake", *arguments, "-s", ROOT / "Snakefile", "--cores=1"]
    return subprocess.run(
        [*command, "--configfile=mine.yaml"],
        cwd=folder,
        env=os.environ | {"SPLICEWISE_MIRROR": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    """Variants of a real gene, followed by a long run on a contig that the genome lacks."""
    genome = Genome(GENOME)
    contig = next(iter(genome.lengths))
    bases = decode(genome.fetch(contig, 0, 30_000))
    sites = [(contig, at + 1, bases[at]) for at in range(1_000, 30_000, 500)]
    sites += [("decoy", at, "A") for at in range(1, 100)]
    path = tmp_path_factory.mktemp("cohort") / "my cohort.vcf"
    lines = (f"{c}\t{at}\t.\t{ref}\t{ref}GT,{ref}A\t.\t.\t.\tGT\t1/2\n" for c, at, ref in sites)
    path.write_text(HEADER + "".join(lines))
    return path


@pytest.mark.parametrize("format", ["tsv", "vcf"])
def test_scored_pieces_join_into_one_runs_output(cohort, run, tmp_path, monkeypatch, format):
    monkeypatch.setattr("splicewise.formats.vcf.CHUNK_BYTES", 700)
    options = "--genome", GENOME, "--annotation", GENES, "--model=maxent", "--format", format
    pieces = [tmp_path / f"{number}.vcf" for number in range(4)]
    split_vcf(cohort, GENOME, pieces, smallest=19)
    assert [piece.read_text().count("1/2") for piece in pieces] == [20, 19, 19 + 99, 0]
    for piece in pieces:
        assert run("variants", piece, *options, "-o", f"{piece}.out").status == 0
    join_scored([f"{piece}.out" for piece in pieces], tmp_path / "joined", format)
    assert (tmp_path / "joined").read_text() == run("variants", cohort, *options).out


def test_the_cohort_rule_gives_the_commands_output(cohort, run, tmp_path):
    files = {"variants": str(cohort), "genome": str(GENOME), "annotation": str(GENES)}
    done = snakemake(tmp_path, "cohort", cohort=files | {"pieces": 2})
    assert done.returncode == 0, done.stdout
    joined = gzip.decompress((tmp_path / "results/cohort/variants.tsv.gz").read_bytes())
    assert joined.decode() == run("variants", cohort, "-g", GENOME, "-a", GENES).out


def test_a_missing_file_setting_is_named(tmp_path):
    done = snakemake(tmp_path, "cohort", "-n")
    assert done.returncode == 1
    assert "Error: set cohort." in done.stdout


def test_maxentscans_tables_are_fetched_before_a_scan_and_not_on_its_node(tmp_path):
    scan = {"genome": str(GENOME), "model": "maxentscan"}
    plan = snakemake(tmp_path, "scan", "-n", genome={"scan": scan}).stdout
    download, _, piece = plan.partition("rule scan_piece:")
    assert "rule download:" in download
    assert "results/downloads/maxentscan.zip" in piece
