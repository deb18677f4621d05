import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from splicewise.assets import SHIPPED
from splicewise.genome.motifs import SITES
from splicewise.sites.models.registry import load_model
from splicewise.training.train import annotated_examples
from splicewise_studies.genome.report import write_section
from splicewise_studies.genome.shipping import ship_if_better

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
    assert "genome_accuracy" in rules
    assert "genome_ship" not in rules


def test_models_are_trained_only_for_other_training_data(tmp_path):
    assert "genome_train" not in snakemake(tmp_path, "-n", "genome")
    (tmp_path / "plant.fa").touch()
    plan = snakemake(tmp_path, "-n", "genome", training={"genome": "plant.fa"})
    assert "models/context.npz" in plan and "models/maxent.npz" in plan
    assert "rule genome_train" in plan and "wildcards: model=deep" not in plan


@pytest.mark.parametrize(("rebuilt", "shipped"), [("maxent", "wmm"), ("wmm", "maxent")])
def test_only_a_better_model_is_shipped(excerpt, tmp_path, rebuilt, shipped):
    target = shutil.copy(SHIPPED / f"{shipped}.npz", tmp_path)
    genes = annotated_examples(*excerpt[:2], max_bases=2_000_000).examples
    table = ship_if_better(SHIPPED / f"{rebuilt}.npz", target, genes)
    assert load_model(target).name == "maxent"
    assert table["replaced"].tolist() == [rebuilt == "maxent"] * 2


@pytest.mark.parametrize(
    ("hits", "genome", "verdicts"),
    [
        ((950, 900, 300), "chr20", ["held", "held"]),
        ((900, 950, 300), "chr20", ["did not hold", "held"]),
        ((901, 900, 950), "chr20", ["did not hold", "did not hold"]),
        ((950, 900, 300), "plant.fa", ["not judged", "not judged"]),
    ],
)
def test_the_reports_claims_follow_the_results(tmp_path, hits, genome, verdicts):
    ones = "false_at_90_recall", "recall", "precision", "predicted", "observed", "Mb_a_second"
    table = pd.DataFrame(
        {"model": model, "site": site, "real": 1000, "top_k": share, "average_precision": share}
        | dict.fromkeys(ones, 1)
        for model, share in zip(("deep", "context", "maxent"), np.divide(hits, 1000), strict=True)
        for site in SITES
    )
    files = dict.fromkeys(("accuracy", "curves", "calibration", "training"), tmp_path / "all.tsv")
    files |= {"speed": tmp_path / "speed.tsv", "hs3d": []}
    table.to_csv(files["accuracy"], sep="\t", index=False)
    table[::2].to_csv(files["speed"], sep="\t", index=False)
    write_section(tmp_path / "section.json", files, genome, held_out=False)
    claims = json.loads((tmp_path / "section.json").read_text())["claims"]
    assert [claim["verdict"] for claim in claims] == verdicts
