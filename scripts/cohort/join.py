from splicewise_studies.common.cohort import join_scored
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    join_scored(snakemake.input, snakemake.output[0], snakemake.params.format)
