from splicewise_studies.common.results import write_tables
from splicewise_studies.donors.baselines import compare_across_genes, make_field
from splicewise_studies.donors.sampling import Design
from splicewise_studies.donors.site_sets import load_site_sets
from splicewise_studies.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    field = make_field(**params.field, scores=snakemake.input.scores, tables=snakemake.input.tables)
    design = Design(*params.design)
    pools = [sites for name, sites in sets.items() if name != "test"]
    write_tables(
        snakemake.output, {"gene_areas": compare_across_genes(pools, params.ratio, field, design)}
    )
