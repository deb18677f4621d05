from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.sae_alone import estimate_thresholds
from splicewise.sites.donor_study.sampling import Design, paper_window
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    cases = [(paper_window(sides), 1) for sides in params.windows]
    cases += [(paper_window(params.window), ratio) for ratio in params.ratios]
    design = Design(*params.design)
    thresholds = estimate_thresholds(sets["donor"], cases, params.rounding, params.share, design)
    write_tables(snakemake.output, {"thresholds": thresholds})
