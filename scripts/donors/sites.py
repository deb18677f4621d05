from splicewise_studies.donors.site_sets import save_site_sets
from splicewise_studies.donors.sources import collect_sites
from splicewise_studies.workflow.job import job

with job(snakemake):
    params = snakemake.params
    sets = collect_sites(dict(snakemake.input), params.sites, params.test, params.seed)
    save_site_sets(snakemake.output.sites, sets)
