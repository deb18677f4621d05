from splicewise.training.examples import Examples
from splicewise.training.fit import train_model
from splicewise_studies.workflow.job import job

with job(snakemake):
    examples = Examples.load(snakemake.input.examples)
    train_model(examples, "context", snakemake.params.seed).save(snakemake.output.context)
