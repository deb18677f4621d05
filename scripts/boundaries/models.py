from splicewise.exons.study.data import read_genes
from splicewise.exons.study.models import write_models
from splicewise.exons.trees import TreeSettings
from splicewise.sites.genome_study.data import study_examples
from splicewise.sites.species import MAX_BASES
from splicewise.workflow.job import job

with job(snakemake):
    files, params, output = snakemake.input, snakemake.params, snakemake.output
    if params.shipped:
        chromosomes = (files.chrX, files.site_table), (files.chr20, files.site_table)
        examples, _ = study_examples(*chromosomes, dict(files.items()), 0, MAX_BASES, params.seed)
    else:
        examples = read_genes(files.genes, files.get("annotation"), params.seed)
    write_models(examples, TreeSettings(**params.tree), output.tree, output.finder)
