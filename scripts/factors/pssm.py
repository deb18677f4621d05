from pathlib import Path

from splicewise_studies.factors.database import open_database
from splicewise_studies.factors.feature_files import save_chunk
from splicewise_studies.factors.programs import program_version
from splicewise_studies.factors.pssm import PsiBlast, pssm_vector
from splicewise_studies.factors.store import Store
from splicewise_studies.factors.study import read_table
from splicewise_studies.workflow.job import job

with job(snakemake) as versions:
    versions["PSI-BLAST"] = program_version("psiblast")
    settings, proteins = snakemake.params, read_table(snakemake.input.proteins)
    psiblast = PsiBlast(Store(Path(settings.store)), settings.iterations, settings.inclusion)
    database = open_database(Path(snakemake.input.database))
    queries = list(enumerate(proteins["sequence"][proteins["used"]].items()))
    columns = {"rows": [], "values": [], "has_hits": []}
    for position, (row, sequence) in queries[int(snakemake.wildcards.chunk) :: settings.chunks]:
        matrix = psiblast.matrix(sequence, database(position))
        columns["rows"].append(row)
        columns["values"].append(pssm_vector(sequence, matrix.scores))
        columns["has_hits"].append(matrix.has_hits)
        columns.setdefault("first_matrix", matrix.scores)  # for Figure 2
    save_chunk(snakemake.output.chunk, **columns)
    print(psiblast.store.account())
