from pathlib import Path

from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.programs import program_version
from splicewise_studies.factors.redundancy import remove_redundancy
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

with job(snakemake) as versions:
    versions["CD-HIT"] = program_version("cd-hit")
    proteins, hits = read_table(snakemake.input.proteins), Hits.load(snakemake.input.hits)
    store = Store(Path(snakemake.params.store))
    proteins["used"], counts = remove_redundancy(
        proteins, hits, snakemake.params.settings, store, snakemake.threads
    )
    proteins.to_csv(snakemake.output.proteins, sep="\t", index=False)
    counts.to_csv(snakemake.output.counts, sep="\t", index=False)
    print(store.account())
