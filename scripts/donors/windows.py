from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.sae_alone import compare_windows
from splicewise.sites.donor_study.sampling import Design, paper_window
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    windows = [paper_window(sides) for sides in params.windows]
    write_tables(snakemake.output, compare_windows(sets["donor"], windows, Design(*params.design)))
