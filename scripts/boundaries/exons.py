from splicewise.evaluation.results import write_tables
from splicewise.exons.study.data import read_genes
from splicewise.exons.study.exons import study_exons
from splicewise.exons.trees import TreeSettings
from splicewise.formats.genie import read_genie
from splicewise.workflow.job import job

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    genes = read_genes(files.genes, files.get("annotation"), params.seed)
    names = [] if files.get("annotation") else [gene.name for gene in read_genie(files.genes)]
    settings = TreeSettings(**params.tree)
    tables = study_exons(genes, names, params.folds, settings, seed=params.seed, **params.finder)
    write_tables(snakemake.output, tables)
