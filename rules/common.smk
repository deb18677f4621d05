# The checked configuration, and the paths and helpers that all rules share.

import os
import shutil
import sys
from pathlib import Path

ROOT = Path(str(workflow.current_basedir)).resolve().parent

# Scripts inherit Snakemake's search path, so a bare clone works in any environment.
sys.path.insert(0, str(ROOT / "src"))
os.environ.update(PYTHONPATH=str(ROOT / "src"))

from splicewise.assets.sources import all_sources, find_source
from splicewise.errors import SplicewiseError
from splicewise_studies.workflow.code import code_digest
from splicewise_studies.workflow.config import load_run, read_yaml
from splicewise_studies.workflow.reuse import text_digest

# sweep.smk loads the studies again for each further value of a sweep, and names its folder here.
SWEEP_POINT = config.pop("sweep_point", None)
IS_MODULE = Path(workflow.basedir).resolve() != ROOT

try:
    for path in [] if IS_MODULE else workflow.config_settings.configfiles:
        read_yaml(path)  # for the faults that Snakemake's reader lets pass
    settings, SWEEP = load_run(ROOT / "config", config)
    config.update(settings)
except SplicewiseError as error:
    sys.exit(f"Error: {error}")

DEMO = config["data"] == "bundled"
RESULTS = "results/demo" if DEMO else "results"
CACHE = f"{RESULTS}/work/cache"
if SWEEP_POINT:
    RESULTS = f"{RESULTS}/sweep/{SWEEP_POINT}"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"
DOWNLOADS = "results/downloads"
PYTHON_ENV = str(ROOT / "envs/python.yaml")


def project_file(path):
    """A file of this repository, wherever Snakemake's working directory is."""
    return str(ROOT / path) if IS_MODULE else os.path.relpath(ROOT / path)


def source(name):
    """The download of a source in resources/sources.yaml."""
    return f"{DOWNLOADS}/{find_source(name).file}"


def data_file(setting):
    """The file that a setting means: a source's name, a bundled file or the user's own."""
    if setting in all_sources():
        return source(setting)
    if setting.startswith("resources/") and not os.path.exists(setting):
        return project_file(setting)
    # A module's prefix would be put before a relative path.
    return (os.path.abspath if IS_MODULE else str)(os.path.expanduser(setting))


def required_file(key):
    """An input function for a file setting, such as "cohort.genome", that has no default."""

    def find(wildcards):
        setting = config
        for step in key.split("."):
            setting = setting[step]
        if not setting:
            sys.exit(f"Error: set {key} in the config to the path of your file")
        return data_file(setting)

    return find


def model_file(setting):
    """The file of a site model: a shipped one, MaxEntScan's download or the user's own."""
    shipped = project_file(f"src/splicewise/assets/models/{setting}.npz")
    return shipped if os.path.isfile(shipped) else data_file(setting)


def tools_env(*programs):
    """The environment for calling `programs`, which come from PATH if they can."""
    if config["tools"] == "auto" and all(map(shutil.which, programs)):
        return PYTHON_ENV
    return str(ROOT / "envs/tools.yaml")


def tracked(script, /, **settings):
    """The `params` for scripts/SCRIPT.py, with the changes that Snakemake cannot see by itself."""
    fixed = {name: value for name, value in settings.items() if not callable(value)}
    return settings | {
        "package_code": lambda wildcards: code_digest(ROOT / f"scripts/{script}.py"),
        # Snakemake compares parameters as a sorted list, so it misses two that swap.
        "order": text_digest(fixed)[:16],
        "cache": CACHE,
    }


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
