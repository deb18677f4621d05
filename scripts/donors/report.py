from splicewise.evaluation.results import read_tables
from splicewise.report.donors import write_section
from splicewise.workflow.job import job

with job(snakemake):
    tables = read_tables(snakemake.input.tables)
    write_section(
        snakemake.output.section, tables, snakemake.params.settings, snakemake.input.published
    )
