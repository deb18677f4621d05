from splicewise_studies.common.results import write_tables
from splicewise_studies.donors.sae_alone import compare_windows
from splicewise_studies.donors.sampling import Design, paper_window
from splicewise_studies.donors.site_sets import load_site_sets
from splicewise_studies.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    windows = [paper_window(sides) for sides in params.windows]
    write_tables(snakemake.output, compare_windows(sets["donor"], windows, Design(*params.design)))
