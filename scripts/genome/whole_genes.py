from splicewise_studies.genome.data import genes_to_test
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = snakemake.input, snakemake.params
    most = settings.max_megabases * 10**6
    genes_to_test(files.genome, files.annotation, most, settings.seed).save(snakemake.output[0])
