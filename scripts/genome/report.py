from splicewise_studies.genome.report import write_section
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params
    write_section(snakemake.output.section, files, settings.genome, settings.held_out)
