from splicewise_studies.factors.sets import collect_proteins
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = snakemake.input, snakemake.params.settings
    others = {species: files[f"table_{species}"] for species in snakemake.params.species}
    proteins = collect_proteins(files.human, files.literature or None, others, settings)
    proteins.to_csv(snakemake.output.proteins, sep="\t", index=False)
