import shutil
from pathlib import Path

from splicewise.assets import SHIPPED
from splicewise.formats.files import atomic_path
from splicewise_studies.workflow.job import job

with job(snakemake, reusable=False):
    for model in map(Path, snakemake.input):
        with atomic_path(SHIPPED / model.name) as partial:
            shutil.copyfile(model, partial)
