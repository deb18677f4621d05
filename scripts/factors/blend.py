from pathlib import Path

from splicewise.factors.models import load_model
from splicewise_studies.factors.embeddings import stored_embeddings
from splicewise_studies.factors.shipped_accuracy import (
    embedded_sample,
    esm_rankings,
    measure_rankings,
)
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

with job(snakemake):
    family, esm = load_model(snakemake.input.family), load_model(snakemake.input.esm)
    test = embedded_sample(read_table(snakemake.input.test), snakemake.params.others)
    sequences, store = test["sequence"].tolist(), Store(Path(snakemake.params.store))
    embeddings = stored_embeddings(sequences, esm.metadata["esm_model"], store, snakemake.threads)
    scores = esm_rankings(family, esm, sequences, embeddings)
    accuracy = measure_rankings("independent", test["class"].to_numpy(), scores)
    accuracy.to_csv(snakemake.output.accuracy, sep="\t", index=False, float_format="%.3f")
