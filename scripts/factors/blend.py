from pathlib import Path

from splicewise.factors.models import load_model
from splicewise_studies.factors.embeddings import stored_embeddings
from splicewise_studies.factors.shipped_accuracy import (
    embedded_sample,
    esm_rankings,
    measure_rankings,
)
from splicewise_studies.factors.shipped_binding import fit_binding
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings, output = snakemake.input, snakemake.params, snakemake.output
    family, esm = load_model(files.family), load_model(files.esm)
    related, test = (
        read_table(files.related),
        embedded_sample(read_table(files.test), settings.others),
    )
    name, store = esm.metadata["esm_model"], Store(Path(settings.store))
    learned, tested = (
        stored_embeddings(table["sequence"].tolist(), name, store, snakemake.threads)
        for table in (related, test)
    )
    fit_binding(related, learned, name, settings.folds, settings.seed).save(output.model)
    scores = esm_rankings(family, load_model(output.model), esm, test["sequence"].tolist(), tested)
    accuracy = measure_rankings("independent", test["class"].to_numpy(), scores)
    accuracy.to_csv(output.accuracy, sep="\t", index=False, float_format="%.3f")
