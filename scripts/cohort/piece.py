from splicewise import write_variants
from splicewise.formats.files import open_output
from splicewise_studies.common.models import load_job_model
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False), open_output(snakemake.output[0]) as stream:
    files, name = snakemake.input, snakemake.params.model
    model = {"model": load_job_model(name, files.model)} if name else {}
    summary = write_variants(
        files.variants,
        stream,
        files.genome,
        files.annotation or None,
        **model,
        format=snakemake.wildcards.format,
        threads=snakemake.threads,
    )
    print(summary)
