import json
from pathlib import Path

from splicewise_studies.report.page import write_page
from splicewise_studies.workflow.job import job

with job(snakemake):
    params = snakemake.params
    sections = {study: str(path) for study, path in snakemake.input.items()}
    provenance = write_page(
        snakemake.output.page, sections, params.config, Path(params.logs), params.versions
    )
    if path := snakemake.output.get("provenance"):
        Path(path).write_text(json.dumps(provenance, indent=2))
