from splicewise.evaluation.results import write_tables
from splicewise.sites.donor_study.rivals import compare_across_genes, make_field
from splicewise.sites.donor_study.sampling import Design
from splicewise.sites.donor_study.site_sets import load_site_sets
from splicewise.workflow.job import job

with job(snakemake):
    params, sets = snakemake.params, load_site_sets(snakemake.input.sites)
    field = make_field(**params.field, scores=snakemake.input.scores, tables=snakemake.input.tables)
    design = Design(*params.design)
    pools = [sites for name, sites in sets.items() if name != "test"]
    write_tables(
        snakemake.output, {"gene_areas": compare_across_genes(pools, params.ratio, field, design)}
    )
