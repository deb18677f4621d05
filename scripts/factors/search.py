from pathlib import Path

from splicewise_studies.factors.homology import search_proteome
from splicewise_studies.factors.programs import program_version
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import HUMAN, read_table
from splicewise_studies.workflow.job import job

with job(snakemake) as versions:
    versions["MMseqs2"] = program_version("mmseqs")
    proteins, store = read_table(snakemake.input.proteins), Store(Path(snakemake.params.store))
    human = proteins["species"] == HUMAN
    proteome, others = (proteins["sequence"][rows].tolist() for rows in (human, ~human))
    hits = search_proteome(proteome, others, store, snakemake.params.sensitivity, snakemake.threads)
    hits.save(snakemake.output.hits)
    print(store.account())
