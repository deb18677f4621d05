from splicewise.report.factors import write_section
from splicewise.report.factors.run import load_run
from splicewise.workflow.job import job

with job(snakemake):
    settings, files = snakemake.params, snakemake.input
    run = load_run(files, settings.settings, settings.seed)
    write_section(snakemake.output.section, run, None if settings.demo else files.published)
