from splicewise_studies.common.results import write_tables
from splicewise_studies.donors.sae_alone import estimate_thresholds
from splicewise_studies.donors.sampling import Design, paper_window
from splicewise_studies.donors.site_sets import load_site_sets
from splicewise_studies.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    cases = [(paper_window(sides), 1) for sides in params.windows]
    cases += [(paper_window(params.window), ratio) for ratio in params.ratios]
    design = Design(*params.design)
    thresholds = estimate_thresholds(sets["donor"], cases, params.rounding, params.share, design)
    write_tables(snakemake.output, {"thresholds": thresholds})
