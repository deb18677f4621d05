import shutil
from pathlib import Path

from splicewise.formats.files import atomic_path
from splicewise.formats.model_file import SHIPPED
from splicewise.workflow.job import job

with job(snakemake):
    for model in map(Path, snakemake.input):
        with atomic_path(SHIPPED / model.name) as partial:
            shutil.copyfile(model, partial)
