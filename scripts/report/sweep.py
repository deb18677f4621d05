from splicewise_studies.report.sweep import write_sweep
from splicewise_studies.workflow.job import job

with job(snakemake):
    params = snakemake.params
    sections = dict(zip(params.labels, snakemake.input, strict=True))
    write_sweep(snakemake.output.section, params.setting, sections)
