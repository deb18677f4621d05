from splicewise.training.examples import Examples
from splicewise_studies.common.models import load_job_model
from splicewise_studies.genome.testing import evaluate, scan_speed, training_data
from splicewise_studies.workflow.job import job

with job(snakemake):
    files = zip(snakemake.params.names, snakemake.input.models, strict=True)
    models = {name: load_job_model(name, file) for name, file in files}
    tables = evaluate(models, Examples.load(snakemake.input.examples))
    tables["training"] = training_data(models)
    tables["speed"] = scan_speed(models, snakemake.input.genome)
    for name, table in tables.items():
        table.to_csv(snakemake.output[name], sep="\t", index=False)
