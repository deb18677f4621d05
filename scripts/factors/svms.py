from splicewise_studies.factors.feature_files import load_chunks
from splicewise_studies.factors.paper import GROUPS, PaperFeatures, validate_feature_sets
from splicewise_studies.factors.study import read_table, split_study
from splicewise_studies.factors.validation import save_validated
from splicewise_studies.workflow.job import job

with job(snakemake):
    settings, proteins = snakemake.params, read_table(snakemake.input.proteins)
    study = split_study(proteins, settings.folds, settings.seed)
    pssm = load_chunks(snakemake.input.pssm, len(proteins)) if snakemake.input.pssm else None
    features = PaperFeatures(study, pssm, **settings.selection)
    names = GROUPS[snakemake.wildcards.features]
    models = validate_feature_sets(features, settings.grid, names, snakemake.threads)
    save_validated(snakemake.output.scores, models)
