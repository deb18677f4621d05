from splicewise_studies.report.summary import put_in_readme
from splicewise_studies.workflow.job import job
from splicewise_studies.workflow.reuse import copy

with job(snakemake, reusable=False):
    for name, file in snakemake.input.items():
        copy(file, snakemake.output[name])
    put_in_readme(snakemake.input.table, snakemake.params.readme)
