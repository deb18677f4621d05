from splicewise.factors.feature_files import load_chunks
from splicewise.factors.paper import PaperFeatures, validate_feature_sets
from splicewise.factors.study import read_table, split_study
from splicewise.factors.validation import save_validated
from splicewise.workflow.job import job

with job(snakemake):
    settings, proteins = snakemake.params, read_table(snakemake.input.proteins)
    study = split_study(proteins, settings.folds, settings.seed)
    features = PaperFeatures(
        study, load_chunks(snakemake.input.pssm, len(proteins)), **settings.selection
    )
    models = validate_feature_sets(features, settings.grid, snakemake.threads)
    save_validated(snakemake.output.scores, models)
