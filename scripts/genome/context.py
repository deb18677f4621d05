from splicewise.sites.examples import Examples
from splicewise.sites.training import train_model
from splicewise.workflow.job import job

with job(snakemake):
    examples = Examples.load(snakemake.input.examples)
    train_model(examples, "context", snakemake.params.seed).save(snakemake.output.context)
