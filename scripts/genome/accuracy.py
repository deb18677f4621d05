from pathlib import Path

from splicewise.sites.examples import Examples
from splicewise.sites.genome_study.testing import evaluate, scan_speed
from splicewise.sites.models import load_model
from splicewise.workflow.job import job

with job(snakemake):
    models = {Path(path).stem: load_model(path) for path in snakemake.input.models}
    tables = evaluate(models, Examples.load(snakemake.input.examples))
    tables["speed"] = scan_speed(models, snakemake.input.genome)
    for name, table in tables.items():
        table.to_csv(snakemake.output[name], sep="\t", index=False)
