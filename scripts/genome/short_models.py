from splicewise.sites.models.registry import SHORT_MODELS
from splicewise.training.examples import Examples
from splicewise.training.fit import train_model
from splicewise_studies.genome.short_models import calibrated_maxentscan, without_hs3d
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, output = dict(snakemake.input.items()), snakemake.output
    examples = Examples.load(files["examples"])
    if "maxentscan" in files:
        calibrated_maxentscan(examples, files["maxentscan"], output.calibration).save(
            output.maxentscan
        )
    if "hs3d_true_donors" in files:
        examples = without_hs3d(examples, files)
    for method in SHORT_MODELS:
        train_model(examples, method, snakemake.params.seed).save(output[method])
