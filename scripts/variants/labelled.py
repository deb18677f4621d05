import pandas as pd

from splicewise.genome.transcripts import read_transcripts
from splicewise.sites.models.tables.maxentscan import load_maxentscan
from splicewise_studies.common.models import load_job_model
from splicewise_studies.common.results import write_tables
from splicewise_studies.genome.human_genes import Stretches
from splicewise_studies.variants import labelled
from splicewise_studies.variants.evaluation import evaluate, weight_table
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = snakemake.input, snakemake.params
    genome = Stretches(dict(zip(settings.contigs, files.chromosomes, strict=True)), files.regions)
    genes = read_transcripts(files.genes).on_genome(genome)
    variants = pd.concat([labelled.read_clinical(files.clinical), labelled.read_mfass(files.mfass)])
    variants = labelled.on_real_sequence(variants, genome)
    answers = labelled.answers(variants, load_job_model(settings.model, files.model), genome, genes)
    baseline = labelled.answers(variants, load_maxentscan(files.maxentscan), genome, genes)
    answers["MaxEntScan's fall"] = baseline[["acceptor_fall", "donor_fall"]].max(axis=1)
    peers = [*labelled.CLINICAL_PEERS.values(), "MaxEntScan's fall"]
    tables = evaluate(answers, peers, settings.resamples, settings.seed)
    write_tables(snakemake.output, tables | {"weights": weight_table(answers)})
