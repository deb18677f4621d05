from splicewise_studies.genome.report import write_section
from splicewise_studies.workflow.job import job

with job(snakemake):
    write_section(snakemake.output.section, dict(snakemake.input.items()), snakemake.params.test)
