from splicewise_studies.boundaries.data import read_genes
from splicewise_studies.boundaries.sites import study_sites
from splicewise_studies.boundaries.tree_growing import TreeSettings
from splicewise_studies.common.results import write_tables
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    genes = read_genes(files.genes, files.get("annotation"), params.seed)
    archives = {"donor": files.get("donors"), "acceptor": files.get("acceptors")}
    tables = study_sites(archives, genes, params.folds, TreeSettings(**params.tree), params.seed)
    write_tables(snakemake.output, tables)
