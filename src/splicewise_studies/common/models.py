"""Site models inside jobs, which may run on a node without a network."""

from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import load_model
from splicewise.sites.models.tables.maxentscan import load_maxentscan


def load_job_model(setting: str, file: str) -> SiteModel:
    """The model that a setting names, from the file that `model_file(setting)` gave the rule."""
    return load_maxentscan(file) if setting == "maxentscan" else load_model(file)
