import json
import shutil
from pathlib import Path

from splicewise_studies.report.page import write_page
from splicewise_studies.workflow.job import job
from splicewise_studies.workflow.runs import keep_run

with job(snakemake, reusable=False):
    output, run = snakemake.output, snakemake.params.run
    sections = {name: str(path) for name, path in snakemake.input.items()}
    provenance = write_page(output.page, sections, **run)
    keep_run(Path(output.kept).parent, sections, run["config"])
    shutil.copyfile(output.page, output.kept)
    if path := output.get("provenance"):
        Path(path).write_text(json.dumps(provenance, indent=2))
