from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.description import (
    associations,
    base_shares,
    count_sites,
    similarity,
)
from splicewise.sites.donor_study.sampling import Design, paper_window
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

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
