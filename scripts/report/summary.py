from splicewise_studies.report.summary import write_summary
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    output, params = snakemake.output, snakemake.params
    write_summary(list(snakemake.input), output.figure, output.table, params.changes, params.demo)
