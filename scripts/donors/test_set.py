from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.rivals import compare_on_test_set, make_field
from splicewise.sites.donor_study.sampling import Design
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    field = make_field(**params.field, scores=snakemake.input.scores)
    design = Design(*params.design)
    write_tables(snakemake.output, compare_on_test_set(sets["donor"], sets["test"], field, design))
