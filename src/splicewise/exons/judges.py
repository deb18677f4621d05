"""Rule sets and site models behind one interface: a score and a ruling for each site."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.assets import SHIPPED
from splicewise.errors import UsageError
from splicewise.exons import odds
from splicewise.exons.notation import write_rule
from splicewise.exons.rivals import DECAY, NEARBY, best_rivals, neighbours, weigh_rivals
from splicewise.exons.rules import RuleSets, holds_rules, load_rules, published_rules
from splicewise.formats.dna import Bases
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES, Junctions, Scores, Site
from splicewise.sites.models.base import SiteModel
from splicewise.sites.models.registry import MODEL_NAMES, load_model

DEFAULT_MODEL = "context"
DEFAULT_KEEP = 0.95
GUIDE = "maxent"  # ranks the rivals for rules, whose few leaves tie too often
JUDGE_NAMES = ("published", "tree", *MODEL_NAMES)
VERDICTS = ("real", "false", "undecided")
REAL, FALSE, UNDECIDED = range(3)
_WEAK, _BEST, _STRONG, _OUTSCORED = range(4)  # among a site model's rulings
Model = PathLike | SiteModel | RuleSets


class Ruling(NamedTuple):
    rule: str
    verdict: int
    reason: str


class Judge(Protocol):
    rulings: Mapping[Site, list[Ruling]]
    model: SiteModel  # gives the probabilities
    reach: int  # bases read on each side of a junction
    weighs_motif: bool  # False if the score ignores the GT or AG itself
    decay: float  # for `best_rivals`, when a site's alternative is chosen

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        """Scores, NaN where there is none, and for the others an index into `rulings[site]`."""

    def evidence(self, site: Site, bases: Bases, junctions: Junctions, scores: NDArray) -> NDArray:
        """The evidence, as `odds` defines it, for sites with these scores from `judge`."""


class RuleJudge:
    weighs_motif, decay = False, DECAY

    def __init__(self, rule_sets: RuleSets) -> None:
        self.rule_sets, self.model = rule_sets, _guide()
        self.reach = max(self.model.reach, *(max(rule_sets[site].window) for site in SITES))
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

    def evidence(self, site: Site, bases: Bases, junctions: Junctions, scores: NDArray) -> NDArray:
        guided = self.model.score_at(site, bases, junctions)
        # Near a contig's end, the rules' window may fit where the guide's does not.
        return np.nan_to_num(odds.evidence_of(self.model.calibration[site], guided)) + scores * 0


@cache
def _guide() -> SiteModel:
    return load_model(GUIDE)


class _ModelJudge:
    weighs_motif = True

    def __init__(self, model: SiteModel) -> None:
        self.model, self.reach = model, model.reach + NEARBY

    def evidence(self, site: Site, bases: Bases, junctions: Junctions, scores: NDArray) -> NDArray:
        return odds.evidence_of(self.model.calibration[site], scores)


class OddsJudge(_ModelJudge):
    """Calls a boundary false when that is the likelier case, given its site and those nearby."""

    decay = DECAY

    def __init__(self, model: SiteModel) -> None:
        super().__init__(model)
        rulings = [
            Ruling("weak", FALSE, "the sequence is too unlike a splice site"),
            Ruling("best", REAL, f"no better site lies within {NEARBY} nt"),
            Ruling("strong", REAL, "strong enough to be used beside a better site"),
            Ruling("outscored", FALSE, f"a much better site lies within {NEARBY} nt"),
        ]
        self.rulings: Mapping[Site, list[Ruling]] = dict.fromkeys(SITES, rulings)

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        sites, is_candidate = neighbours(bases, np.sort(junctions), site)
        scores = self.model.score_at(site, bases, sites).astype(float)
        evidence, own = self.evidence(site, bases, sites, scores), sites.searchsorted(junctions)
        competing = np.where(is_candidate, evidence, np.nan)
        kinds = odds.is_gc(site, bases, junctions), odds.is_minor(site, bases, junctions)
        claimed = odds.claimed(evidence[own], is_candidate[own], *kinds)
        rivals = weigh_rivals(sites, competing)[own]
        rulings = np.where(odds.WEIGHTS.slip + rivals > odds.WEIGHTS.stray, _OUTSCORED, _WEAK)
        real = ~(odds.logit(odds.PRIOR) + odds.doubt(claimed, rivals) > 0)
        best = np.append(competing, np.nan)[best_rivals(sites, competing, own[real], np.inf)]
        rulings[real] = np.where(best > evidence[own[real]], _STRONG, _BEST)
        return scores[own], rulings


class ScoreJudge(_ModelJudge):
    """Accepts strong sites, rejects weak ones, and lets the neighbours decide in between.

    A false boundary usually has the real site close by, and a weak real site usually has no
    better one. The two cut-offs are set so that about the share `keep` of real sites pass.
    """

    decay = np.inf  # so that a site which is outscored is shown the site that did it

    def __init__(self, model: SiteModel, keep: float) -> None:
        super().__init__(model)
        self.cutoffs = {site: self._cutoffs(site, keep) for site in SITES}
        better = f"better site within {NEARBY} nt"
        self.rulings: Mapping[Site, list[Ruling]] = {
            site: [
                Ruling("weak", FALSE, f"score < {low:.2f}"),
                Ruling("best", REAL, f"score >= {low:.2f} and no {better}"),
                Ruling("strong", REAL, f"score >= {high:.2f}"),
                Ruling("outscored", FALSE, f"score < {high:.2f} and a {better}"),
            ]
            for site, (low, high) in self.cutoffs.items()
        }

    def _cutoffs(self, site: Site, keep: float) -> list[float]:
        calibration = self.model.calibration[site]
        lost = 1 - keep
        # By default, 2% of real sites are weak and 8% more depend on their neighbours.
        below = lost - min(0.6 * lost, 0.03), min(lost + min(lost, 0.05), 1)
        percentiles = calibration.quantiles or [calibration.threshold]
        return np.quantile(percentiles, below).round(2).tolist()

    def judge(self, site: Site, bases: Bases, junctions: Junctions) -> tuple[NDArray, NDArray]:
        scores = self.model.score_at(site, bases, junctions).astype(float)
        # Rounded as it is printed, a score never contradicts its reason.
        rulings = np.searchsorted(self.cutoffs[site], scores.round(2), "right")
        if len(doubtful := np.flatnonzero(rulings == _BEST)):
            rivals = self._rival_scores(site, bases, junctions, scores, junctions[doubtful])
            rulings[doubtful[rivals > scores[doubtful]]] = _OUTSCORED
        return scores, rulings

    def _rival_scores(
        self, site: Site, bases: Bases, known: Junctions, scores: NDArray, junctions: Junctions
    ) -> NDArray:
        """The best score near each junction. Sites in `known` have theirs already."""
        sites, is_candidate = neighbours(bases, np.sort(junctions), site)
        order = np.argsort(known, kind="stable")
        rows = order.take(np.searchsorted(known[order], sites), mode="clip")
        nearby, new = np.where(is_candidate, scores[rows], np.nan), known[rows] != sites
        if new.any():
            nearby[new] = self.model.score_at(site, bases, sites[new])
        best = best_rivals(sites, nearby, sites.searchsorted(junctions), self.decay)
        return np.append(nearby, np.nan)[best]


class Averaged(SiteModel):
    """The mean evidence of two models, as a score on the scale of the first."""

    def __init__(self, first: SiteModel, second: SiteModel) -> None:
        super().__init__(f"{first.name} and {second.name}", first.scorers, first.calibration)
        self.models = first, second

    @property
    def reach(self) -> int:
        return max(model.reach for model in self.models)

    def score_at(self, site: Site, bases: Bases, junctions: ArrayLike) -> Scores:
        first, second = (
            odds.evidence_of(model.calibration[site], model.score_at(site, bases, junctions))
            for model in self.models
        )
        mean = np.where(np.isnan(second), first, (first + second) / 2)
        return odds.score_of(self.calibration[site], mean)


def load_judge(
    model: Model = DEFAULT_MODEL, keep: float | None = None, by_odds: bool = False
) -> Judge:
    """A judge from a name in `JUDGE_NAMES`, a model file, a site model or rule sets.

    Without `keep`, a site model judges `by_odds`, which suits boundaries that are mostly right, or
    else keeps `DEFAULT_KEEP` of real sites, which suits a finder's guesses.
    """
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
    if by_odds and keep is None:
        return OddsJudge(load_model(model))
    return ScoreJudge(load_model(model), keep or DEFAULT_KEEP)
