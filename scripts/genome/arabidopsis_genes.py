from splicewise.training.examples import KEPT_BACK
from splicewise_studies.genome.arabidopsis import arabidopsis_examples
from splicewise_studies.workflow.job import job

with job(snakemake):
    examples = arabidopsis_examples(snakemake.input.chromosome, snakemake.input.sites)
    examples.save(snakemake.output.training)
    # The genes that the training keeps from the network
    examples.split(KEPT_BACK, snakemake.params.seed)[1].save(snakemake.output.validation)
