from splicewise_studies.common.cohort import split_vcf
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    split_vcf(snakemake.input.variants, snakemake.input.genome, snakemake.output)
