"""The models on offer. A request can only name one of them, so it can never name a file."""

from collections.abc import Iterable
from pathlib import Path

from splicewise.errors import UsageError
from splicewise.exons.judges import Model
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import MODEL_NAMES, load_model
from splicewise.web.refusals import Refusal
from splicewise.web.schemas import ModelInfo

_SHIPPED = {
    "deep": "Deep (most accurate)",
    "context": "Context (fast)",
    "maxent": "Maximum entropy",
    "sae": "SAE (sum of absolute errors)",
    "mdd": "Maximal dependence",
    "mm1": "Markov chain",
    "wmm": "Weight matrix",
    "arabidopsis": "Arabidopsis",
}
_RULES = {"published": "Published rules (SpliceProximalCheck)", "tree": "Relearned rules"}
_TITLES = {**_SHIPPED, **_RULES, "maxentscan": "MaxEntScan"}


class Catalogue:
    """The shipped models, and those that the person who started the server added."""

    def __init__(self, added: Iterable[str] = ()) -> None:
        self._models = {name: load_model(name) for name in _SHIPPED if name in MODEL_NAMES}
        for source in dict.fromkeys(added):
            name = Path(source).name
            if source not in MODEL_NAMES and (name in self._models or name in _TITLES):
                raise UsageError(f"there is already a model named {name}; rename {source}")
            self._models[name] = load_model(source)
        self._judges: dict[str, Model] = {**self._models, **{name: name for name in _RULES}}
        self.reach = max(model.reach for model in self._models.values())

    def describe(self) -> list[ModelInfo]:
        cutoffs = {
            name: {site: fit.threshold for site, fit in model.calibration.items()}
            for name, model in self._models.items()
        }
        return [
            ModelInfo(name=name, title=_TITLES.get(name, name), cutoffs=cutoffs.get(name))
            for name in self._judges
        ]

    def site_model(self, name: str) -> SiteModel:
        return self._models[_one_of(self._models, name)]

    def judge(self, name: str) -> Model:
        return self._judges[_one_of(self._judges, name)]


def _one_of(names: Iterable[str], name: str) -> str:
    if name not in names:
        raise Refusal(f"there is no model {name!r} for this; choose {', '.join(names)}", "model")
    return name
