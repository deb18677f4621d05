from pathlib import Path

from splicewise.sites.models.registry import load_model
from splicewise.training.examples import Examples
from splicewise_studies.genome.testing import evaluate, scan_speed
from splicewise_studies.workflow.job import job

with job(snakemake):
    models = {Path(path).stem: load_model(path) for path in snakemake.input.models}
    tables = evaluate(models, Examples.load(snakemake.input.examples))
    tables["speed"] = scan_speed(models, snakemake.input.genome)
    for name, table in tables.items():
        table.to_csv(snakemake.output[name], sep="\t", index=False)
