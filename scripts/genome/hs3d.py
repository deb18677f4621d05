from splicewise_studies.genome.hs3d import score_fold
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params
    table = score_fold(files, int(snakemake.wildcards.fold), settings.folds, settings.seed)
    table.to_csv(snakemake.output[0], sep="\t", index=False)
