from splicewise.evaluation.results import write_tables
from splicewise.exons.study.data import read_genes
from splicewise.exons.study.sites import study_sites
from splicewise.exons.trees import TreeSettings
from splicewise.workflow.job import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    genes = read_genes(files.genes, files.get("annotation"), params.seed)
    archives = {"donor": files.get("donors"), "acceptor": files.get("acceptors")}
    tables = study_sites(archives, genes, params.folds, TreeSettings(**params.tree), params.seed)
    write_tables(snakemake.output, tables)
