from splicewise.factors.descriptors import DESCRIPTORS
from splicewise_studies.factors.beyond import sequence_svms, validate_models
from splicewise_studies.factors.export import export_svm
from splicewise_studies.factors.feature_files import load_chunks
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.study import read_table, split_study
from splicewise_studies.factors.validation import save_validated
from splicewise_studies.workflow.job import job

with job(snakemake):
    settings, proteins = snakemake.params, read_table(snakemake.input.proteins)
    study = split_study(proteins, settings.folds, settings.seed)
    embeddings = load_chunks(snakemake.input.esm, len(proteins)) if settings.esm else None
    svms = sequence_svms(study, embeddings)
    models = validate_models(study, Hits.load(snakemake.input.hits), svms, snakemake.threads)
    save_validated(snakemake.output.scores, models)
    features = {
        "sequence": {"features": DESCRIPTORS},
        "esm": {"features": "esm", "esm_model": settings.esm},
    }
    for name, grid in svms.items():
        export_svm(grid, models[name], study, **features[name]).save(snakemake.output[name])
