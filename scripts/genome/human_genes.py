from splicewise.training.train import annotated_examples
from splicewise_studies.genome.human_genes import human_examples
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    files, output = snakemake.input, snakemake.output
    chromosomes = {name: file for name, file in files.items() if name.startswith("chr")}
    unseen = files.test, files.excerpt
    human_examples(chromosomes, files.sites, files.regions, unseen).save(output.training)
    annotated_examples(files.excerpt, files.excerpt_sites).examples.save(output.validation)
