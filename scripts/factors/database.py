from pathlib import Path

from splicewise_studies.factors.database import prepare_database
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

# The folder may name its own path, and the store keeps what is costly.
with job(snakemake, reusable=False):
    settings, store = snakemake.params, Store(Path(snakemake.params.store))
    prepare_database(
        Path(snakemake.output.folder),
        read_table(snakemake.input.proteins),
        Hits.load(snakemake.input.hits),
        Path(settings.database) if settings.database else None,
        settings.prefilter,
        store,
        snakemake.threads,
    )
    print(store.account())
