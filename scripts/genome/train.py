from pathlib import Path

from splicewise.training.examples import Examples
from splicewise.training.fit import train_model
from splicewise_studies.genome.enhancers import fit_enhancers
from splicewise_studies.genome.short_models import without_hs3d
from splicewise_studies.workflow.job import job

with job(snakemake):
    files, settings = dict(snakemake.input.items()), snakemake.params
    name, output = snakemake.wildcards.model, Path(snakemake.output[0])
    examples = Examples.load(files["examples"])
    if "hs3d_true_donors" in files:
        examples = without_hs3d(examples, files)
    # It is no output, which Snakemake would delete after a kill. Changed code starts afresh.
    checkpoint = output.with_suffix(f".{settings.package_code[:12]}.checkpoint")
    options = {"steps": settings.steps, "checkpoint": checkpoint}
    if "random_exons" in files:
        options["enhancers"] = fit_enhancers(files["random_exons"], settings.seed).table
    method = "deep" if name == "arabidopsis" else name
    model = train_model(examples, method, settings.seed, **options)
    model.name = name
    model.metadata |= settings.about
    model.save(output)
    checkpoint.unlink(missing_ok=True)
