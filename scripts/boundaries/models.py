from splicewise.training.train import MAX_BASES
from splicewise_studies.boundaries.data import read_genes
from splicewise_studies.boundaries.models import write_models
from splicewise_studies.boundaries.tree_growing import TreeSettings
from splicewise_studies.genome.data import study_examples
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, params, output = snakemake.input, snakemake.params, snakemake.output
    if params.shipped:
        chromosomes = (files.chrX, files.site_table), (files.chr20, files.site_table)
        examples, _ = study_examples(*chromosomes, dict(files.items()), 0, MAX_BASES, params.seed)
    else:
        examples = read_genes(files.genes, files.get("annotation"), params.seed)
    write_models(examples, TreeSettings(**params.tree), output.tree, output.finder)
