from splicewise_studies.boundaries.data import read_genes
from splicewise_studies.boundaries.exons import study_exons
from splicewise_studies.boundaries.tree_growing import TreeSettings
from splicewise_studies.common.genie import read_genie
from splicewise_studies.common.results import write_tables
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    genes = read_genes(files.genes, files.get("annotation"), params.seed)
    names = [] if files.get("annotation") else [gene.name for gene in read_genie(files.genes)]
    settings = TreeSettings(**params.tree)
    tables = study_exons(genes, names, params.folds, settings, seed=params.seed, **params.finder)
    write_tables(snakemake.output, tables)
