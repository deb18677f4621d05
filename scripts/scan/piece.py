import json
from pathlib import Path

from splicewise.formats.files import open_output
from splicewise.sites.scan import write_scan
from splicewise_studies.common.models import load_job_model
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False), open_output(snakemake.output[0]) as stream:
    files, settings = snakemake.input, snakemake.params
    spans = json.loads(Path(files.spans).read_text())
    tally = write_scan(
        files.genome,
        stream,
        load_job_model(settings.model, files.model),
        settings.min_score,
        snakemake.wildcards.format,
        snakemake.threads,
        span=range(*spans[int(snakemake.wildcards.piece)]),
    )
    print(tally)
