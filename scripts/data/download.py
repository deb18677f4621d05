from splicewise.assets.download import fetch_source
from splicewise_studies.factors.uniprot_pages import download_pages
from splicewise_studies.workflow.job import job

with job(snakemake, quiet=False):
    folder = snakemake.output[0].removesuffix(snakemake.wildcards.file)  # which may have a folder
    fetch_source(snakemake.params.name, folder, snakemake.config["mirror"], download_pages)
