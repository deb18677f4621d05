from splicewise_studies.common.results import read_tables
from splicewise_studies.variants.report import write_section
from splicewise_studies.workflow.job import job

with job(snakemake):
    write_section(snakemake.output.section, read_tables(snakemake.input), snakemake.params.settings)
