import shutil

from splicewise.formats.files import atomic_path
from splicewise_studies.workflow.job import job

# Gzip files laid end to end are one gzip file.
with (
    job(snakemake, reusable=False),
    atomic_path(snakemake.output[0]) as partial,
    partial.open("wb") as whole,
):
    for path in snakemake.input:
        with open(path, "rb") as piece:
            shutil.copyfileobj(piece, whole)
