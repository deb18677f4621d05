from splicewise_studies.common.results import read_tables
from splicewise_studies.donors.report import write_section
from splicewise_studies.workflow.job import job

with job(snakemake):
    tables = read_tables(snakemake.input.tables)
    params, published = snakemake.params, snakemake.input.published
    write_section(snakemake.output.section, tables, params.settings, published, params.demo)
