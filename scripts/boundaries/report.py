from splicewise_studies.boundaries.report import write_section
from splicewise_studies.common.results import read_tables
from splicewise_studies.workflow.job import job

with job(snakemake):
    tables, settings = read_tables(snakemake.input.tables), snakemake.params.settings
    write_section(
        snakemake.output.section, tables, settings, snakemake.input.published, snakemake.params.demo
    )
