from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.rivals import compare_at_ratios, make_field
from splicewise.sites.donor_study.sampling import Design
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    field = make_field(**params.field, scores=snakemake.input.scores)
    design = Design(*params.design)
    redundant = snakemake.wildcards.copies == "redundant"
    tables = compare_at_ratios(
        sets["donor"], redundant, params.ratios, params.rounding, field, design
    )
    write_tables(snakemake.output, tables)
