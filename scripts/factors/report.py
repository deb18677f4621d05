from splicewise_studies.factors.report import write_section
from splicewise_studies.factors.report.run import load_run
from splicewise_studies.workflow.job import job

with job(snakemake):
    settings, files = snakemake.params, snakemake.input
    run = load_run(files, settings.settings, settings.seed)
    write_section(snakemake.output.section, run, files.published, settings.demo)
