from splicewise.training.train import annotated_examples
from splicewise_studies.boundaries.shipped import study_shipped
from splicewise_studies.common.results import write_tables
from splicewise_studies.workflow.job import job

with job(snakemake):
    genes = annotated_examples(snakemake.input.genes, snakemake.input.annotation).examples
    params = snakemake.params
    write_tables(snakemake.output, study_shipped(genes, params.models, **params.finder))
