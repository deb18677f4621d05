from pathlib import Path

from splicewise.assets.download import fetch_source
from splicewise_studies.factors.uniprot_pages import download_pages
from splicewise_studies.workflow.job import job

with job(snakemake, quiet=False):
    folder = Path(snakemake.output[0]).parent
    fetch_source(snakemake.params.name, folder, snakemake.config["mirror"], download_pages)
