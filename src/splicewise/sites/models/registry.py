"""The site models' names and architectures, and loading a model by name or from a file."""

from pathlib import Path
from pkgutil import resolve_name

from splicewise.assets import SHIPPED
from splicewise.errors import DataError, UsageError
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import load_arrays
from splicewise.genome.motifs import SITES
from splicewise.sites.models.base import Calibration, SiteModel

# Each subclass of `SiteModel` by its `architecture`. It is imported when a file needs it.
ARCHITECTURES = {
    "context": "splicewise.sites.models.context.model:ContextModel",
    "deep": "splicewise.sites.models.deep.model:DeepModel",
    "tables": "splicewise.sites.models.tables.model:TableModel",
}
SHORT_MODELS = ("sae", "maxent", "mdd", "mm1", "wmm")
MODEL_NAMES = ("deep", "context", "arabidopsis", *SHORT_MODELS, "maxentscan")


def load_model(model: PathLike | SiteModel) -> SiteModel:
    """A model by name (see `MODEL_NAMES`) or from a file. A loaded model is returned as it is."""
    if isinstance(model, SiteModel):
        return model
    if model == "maxentscan":
        from splicewise.sites.models.tables.maxentscan import load_maxentscan

        return load_maxentscan()
    if model in MODEL_NAMES:
        return _from_file(SHIPPED / f"{model}.npz")
    if not Path(model).exists():
        names = ", ".join(MODEL_NAMES)
        raise UsageError(f"no model '{model}': give one of {names}, or the path of a model file")
    return _from_file(model)


def _from_file(path: PathLike) -> SiteModel:
    header, arrays = load_arrays(path, "sites")
    # A file that names no architecture holds one of the first two.
    unnamed = "context" if "donor.vectors" in arrays else "tables"
    try:
        calibration = {site: Calibration(**header["calibration"][site]) for site in SITES}
        name = header.get("architecture", unnamed)
        if name in ARCHITECTURES:
            architecture: type[SiteModel] = resolve_name(ARCHITECTURES[name])
            return architecture.from_arrays(header["name"], arrays, calibration, header["about"])
    except (LookupError, TypeError, ValueError) as error:
        raise DataError(f"the model {path} is damaged ({error!r})") from error
    raise DataError(f"{path} has the architecture '{name}'; upgrade Splicewise to read it")
