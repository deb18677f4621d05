from pathlib import Path

from splicewise_studies.factors.embeddings import stored_embeddings
from splicewise_studies.factors.feature_files import save_chunk
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

with job(snakemake):
    sequences = read_table(snakemake.input.proteins)["sequence"]
    store = Store(Path(snakemake.params.store))
    values = stored_embeddings(sequences.tolist(), snakemake.params.model, store, snakemake.threads)
    save_chunk(snakemake.output.embeddings, sequences.index, values=values)
    print(store.account())
