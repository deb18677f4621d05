from splicewise_studies.common.results import write_tables
from splicewise_studies.donors.description import (
    associations,
    base_shares,
    count_sites,
    similarity,
)
from splicewise_studies.donors.sampling import Design, paper_window
from splicewise_studies.donors.site_sets import load_site_sets
from splicewise_studies.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    tables = {
        "counts": count_sites(sets),
        "base_shares": base_shares(sets),
        "associations": associations(sets["donor"], paper_window(params.heat_map_window)),
        "similarity": similarity(
            sets["donor"], paper_window(params.window), Design(*params.design)
        ),
    }
    write_tables(snakemake.output, tables)
