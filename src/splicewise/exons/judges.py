"""Rule sets and site models behind one interface: a score and a ruling for each site."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from splicewise.errors import UsageError
from splicewise.exons.notation import write_rule
from splicewise.exons.rules import RuleSets, holds_rules, load_rules, published_rules
from splicewise.formats.dna import Bases
from splicewise.formats.files import PathLike
from splicewise.formats.model_file import SHIPPED
from splicewise.sites.kinds import SITES, Junctions, Site
from splicewise.sites.models import MODEL_NAMES, SiteModel, load_model

DEFAULT_MODEL = "context"
DEFAULT_KEEP = 0.95
JUDGE_NAMES = ("published", "tree", *MODEL_NAMES)
VERDICTS = ("real", "false", "undecided")
REAL, FALSE, UNDECIDED = range(3)
Model = PathLike | SiteModel | RuleSets


class Ruling(NamedTuple):
    rule: str
    verdict: int
    reason: str


class Judge(Protocol):
    rulings: Mapping[Site, list[Ruling]]
    reach: int  # bases read on each side of a junction
    weighs_motif: bool  # False if the score ignores the GT or AG itself

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        """Scores, NaN where there is none, and for the others an index into `rulings[site]`."""


class RuleJudge:
    weighs_motif = False

    def __init__(self, rule_sets: RuleSets) -> None:
        self.rule_sets = rule_sets
        self.reach = max(max(rule_sets[site].window) for site in SITES)
        self.rulings: Mapping[Site, list[Ruling]] = {
            site: [
                Ruling(rule.name, REAL if rule.positive else FALSE, write_rule(rule.conditions))
                for rule in rule_sets[site].rules
            ]
            for site in SITES
        }

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        leaves = self.rule_sets[site].match(bases, junctions)
        return np.append(self.rule_sets[site].scores, np.nan)[leaves], leaves


class ScoreJudge:
    """Accepts the scores that the share `keep` of real sites reach."""

    weighs_motif = True

    def __init__(self, model: SiteModel, keep: float) -> None:
        self.model, self.reach = model, model.reach
        self.cutoffs = {site: self._cutoff(site, keep) for site in SITES}
        self.rulings: Mapping[Site, list[Ruling]] = {
            site: [
                Ruling("weak", FALSE, f"score < {cutoff:.2f}"),
                Ruling("strong", REAL, f"score >= {cutoff:.2f}"),
            ]
            for site, cutoff in self.cutoffs.items()
        }

    def _cutoff(self, site: Site, keep: float) -> float:
        calibration = self.model.calibration[site]
        if not calibration.quantiles:
            return calibration.threshold
        return round(float(np.quantile(calibration.quantiles, 1 - keep)), 2)

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        scores = self.model.score_at(site, bases, junctions)
        # Rounded as it is printed, a score never contradicts its reason.
        return scores, (scores.astype(float).round(2) >= self.cutoffs[site]).astype(np.int64)


def load_judge(model: Model = DEFAULT_MODEL, keep: float | None = None) -> Judge:
    """A judge from a name in `JUDGE_NAMES`, a model file, a site model or rule sets."""
    if not isinstance(model, SiteModel | Mapping) and model not in MODEL_NAMES:
        path = SHIPPED / "tree.npz" if model == "tree" else Path(model)
        if model == "published":
            model = published_rules()
        elif not path.exists():
            names = ", ".join(JUDGE_NAMES)
            raise UsageError(f"no model '{model}': give one of {names}, or a model file's path")
        elif holds_rules(path):
            model = load_rules(path)
    if isinstance(model, Mapping):
        if keep is not None:
            raise UsageError("rules give fixed verdicts; to set the share kept, use a site model")
        return RuleJudge(model)
    if keep is not None and not 0 < keep <= 1:
        raise UsageError(f"the share to keep is {keep:g}; expected a fraction, such as 0.95")
    return ScoreJudge(load_model(model), keep or DEFAULT_KEEP)
