from splicewise.evaluation.results import read_tables
from splicewise.report.boundaries import write_section
from splicewise.workflow.job import job

with job(snakemake):
    tables, settings = read_tables(snakemake.input.tables), snakemake.params.settings
    write_section(snakemake.output.section, tables, settings, snakemake.input.published or None)
