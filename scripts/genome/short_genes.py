from splicewise.training.overlap import without_test_sites
from splicewise.training.train import MAX_BASES
from splicewise_studies.genome.data import study_examples
from splicewise_studies.genome.human_genes import human_examples
from splicewise_studies.genome.short_models import calibrate_maxentscan
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, output = dict(snakemake.input.items()), snakemake.output
    training, test = ((files[name], files["annotation"]) for name in ("genome", "test"))
    examples, _ = study_examples(training, test, files, 0, MAX_BASES, snakemake.params.seed)
    examples.save(output.training)
    calibrate_maxentscan(examples, files["maxentscan"], output.calibration)
    genes = human_examples({"chr22": files["chr22"]}, files["sites"], files["regions"], [])
    without_test_sites(genes, [examples.bases]).save(output.validation)
