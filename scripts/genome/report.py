from splicewise.report.genome import write_section
from splicewise.workflow.job import job

with job(snakemake):
    write_section(snakemake.output.section, dict(snakemake.input.items()), snakemake.params.test)
