from splicewise.evaluation.results import read_tables
from splicewise.report.variants import write_section
from splicewise.workflow.job import job

with job(snakemake):
    write_section(snakemake.output.section, read_tables(snakemake.input), snakemake.params.settings)
