from splicewise_studies.common.results import write_tables
from splicewise_studies.donors.baselines import compare_at_ratios, make_field
from splicewise_studies.donors.sampling import Design
from splicewise_studies.donors.site_sets import load_site_sets
from splicewise_studies.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    field = make_field(**params.field, scores=snakemake.input.scores)
    design = Design(*params.design)
    redundant = snakemake.wildcards.copies == "redundant"
    tables = compare_at_ratios(
        sets["donor"], redundant, params.ratios, params.rounding, field, design
    )
    write_tables(snakemake.output, tables)
