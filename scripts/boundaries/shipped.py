from splicewise.evaluation.results import write_tables
from splicewise.exons.study.shipped import study_shipped
from splicewise.sites.species import annotated_examples
from splicewise.workflow.job import job

with job(snakemake):
    genes = annotated_examples(snakemake.input.genes, snakemake.input.annotation).examples
    params = snakemake.params
    write_tables(snakemake.output, study_shipped(genes, params.models, **params.finder))
