from splicewise_studies.genome.data import study_examples
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params
    training = files.pop("genome"), files.pop("annotation")
    test = (
        (files.pop("test_genome"), files.pop("test_annotation")) if "test_genome" in files else None
    )
    sets = study_examples(
        training, test, files, settings.held_out, settings.max_megabases * 10**6, settings.seed
    )
    for examples, path in zip(sets, snakemake.output, strict=True):
        examples.save(path)
