# The checked configuration, and the paths and helpers that all rules share.

import hashlib
import os
import shutil
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.io import is_callable

ROOT = Path(workflow.basedir)

# Scripts inherit Snakemake's search path, so a bare clone works in any environment.
sys.path.insert(0, str(ROOT / "src"))
os.environ["PYTHONPATH"] = str(ROOT / "src")

from splicewise.errors import SplicewiseError
from splicewise.assets.sources import all_sources, find_source
from splicewise_studies.workflow.code import code_digest
from splicewise_studies.workflow.config import load_config, read_yaml

try:
    for path in workflow.overwrite_configfiles or []:
        read_yaml(path)  # for the faults that Snakemake's reader lets pass
    config.update(load_config(ROOT / "config", config))
except SplicewiseError as error:
    sys.exit(f"Error: {error}")

DEMO = config["data"] == "bundled"
RESULTS = "results/demo" if DEMO else "results"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"
DOWNLOADS = "results/downloads"
PYTHON_ENV = str(ROOT / "envs/python.yaml")


def project_file(path):
    """A file of this repository, wherever Snakemake's working directory is."""
    return os.path.relpath(ROOT / path)


def source(name):
    """The download of a source in resources/sources.yaml."""
    return f"{DOWNLOADS}/{find_source(name).file}"


def data_file(setting):
    """The file that a setting means: a source's name, a bundled file or the user's own."""
    if setting in all_sources():
        return source(setting)
    if setting.startswith("resources/") and not os.path.exists(setting):
        return project_file(setting)
    return os.path.expanduser(setting)


def tools_env(*programs):
    """The environment of a rule that calls `programs`: they come from PATH if they can."""
    if config["tools"] == "auto" and all(map(shutil.which, programs)):
        return PYTHON_ENV
    return str(ROOT / "envs/tools.yaml")


def section_outputs(study, comparison=False):
    """What a `Section` writes. Only the full run compares with a paper."""
    outputs = {
        "section": f"{RESULTS}/{study}/section.json",
        "tables": directory(f"{RESULTS}/{study}/tables"),
        "figures": directory(f"{RESULTS}/{study}/figures"),
    }
    if comparison and not DEMO:
        outputs["comparison"] = f"{RESULTS}/{study}/comparison.tsv"
    return outputs


def track_hidden_changes():
    """Add parameters to each rule for the changes that Snakemake does not see by itself."""

    def digest_of(script):
        return lambda wildcards: code_digest(script)

    for item in (item for item in workflow.rules if item.script):
        # Snakemake compares inputs and parameters as sorted lists, so it misses two that swap.
        if fixed := [value for value in (*item.input, *item.params) if not is_callable(value)]:
            item.set_params(order=hashlib.sha256(str(fixed).encode()).hexdigest()[:16])
        script = Path(item.basedir.get_path_or_uri(secret_free=True), item.script)
        item.set_params(package_code=digest_of(script.resolve()))
