from pathlib import Path

from splicewise.formats.download import fetch_source
from splicewise.workflow.job import job

with job(snakemake, quiet=False):
    folder = Path(snakemake.output[0]).parent
    fetch_source(snakemake.params.name, folder, snakemake.config["mirror"])
