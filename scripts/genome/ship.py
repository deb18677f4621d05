from splicewise.training.examples import Examples
from splicewise_studies.genome.shipping import ship_if_better
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    files = snakemake.input
    table = ship_if_better(files.rebuilt, files.shipped, Examples.load(files.validation))
    table.to_csv(snakemake.output[0], sep="\t", index=False, float_format="%.4f")
