"""SAE against MEM, MDD, MM1 and WMM (Tables 2 to 6, Figures 4 to 6), and folds by gene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.evaluation.folds import assign_folds, cross_validate
from splicewise.formats.files import PathLike
from splicewise.genome.motifs import CORE, Scores, Site, Window
from splicewise.sites.models.tables.maxentscan import maxentscan_scorers, published_donor_scorers
from splicewise.sites.models.tables.scorer import TableScorer
from splicewise.training.fitting import ESTIMATORS
from splicewise.training.fitting.base import WindowModel
from splicewise.training.redundancy import count_copies
from splicewise_studies.common.results import Tables
from splicewise_studies.donors.measures import Measures, Model
from splicewise_studies.donors.sampling import (
    Design,
    draw_false,
    drawn_with_folds,
    false_count,
    paper_window,
    scorable,
    unique,
)
from splicewise_studies.donors.site_sets import SiteSet


@dataclass(frozen=True)
class Field:
    """The competitors. SAE reads `window` at donors; all else reads MaxEntScan's windows."""

    window: Window
    mdd_min_leaf: int
    pretrained: Mapping[Site, Mapping[str, TableScorer]]

    def window_of(self, method: str, site: Site) -> Window:
        return self.window if (method, site) == ("sae", "donor") else CORE[site]

    def _estimator(self, method: str, site: Site) -> WindowModel:
        settings = {"min_leaf": self.mdd_min_leaf} if method == "mdd" else {}
        return ESTIMATORS[method](site, self.window_of(method, site), **settings)

    def _pretrained_scores(self, sites: SiteSet) -> dict[Model, Scores]:
        return {
            (method, "pretrained"): scorer.score_windows(sites.cut(scorer.window))
            for method, scorer in self.pretrained.get(sites.site, {}).items()
        }

    def cross_validated(self, sites: SiteSet, folds: NDArray[np.intp]) -> dict[Model, Scores]:
        scores: dict[Model, Scores] = {}
        for method in ESTIMATORS:
            windows = sites.cut(self.window_of(method, sites.site))
            estimator = self._estimator(method, sites.site)
            scores[method, "trained"] = cross_validate(estimator, windows, sites.labels, folds)
        return scores | self._pretrained_scores(sites)

    def tested(self, train: SiteSet, test: SiteSet) -> dict[Model, Scores]:
        scores: dict[Model, Scores] = {}
        for method in ESTIMATORS:
            window = self.window_of(method, train.site)
            fitted = self._estimator(method, train.site).fit(train.cut(window), train.labels)
            scores[method, "trained"] = fitted.decision_function(test.cut(window))
        return scores | self._pretrained_scores(test)


def make_field(
    window: Sequence[int],
    mdd_min_leaf: int,
    scores: PathLike | None = None,
    tables: PathLike | None = None,
) -> Field:
    """MaxEntScan's `scores` add its four donor models, and its `tables` its acceptor MEM."""
    pretrained: dict[Site, dict[str, TableScorer]] = {
        "donor": published_donor_scorers(scores) if scores else {},
        "acceptor": {"maxent": maxentscan_scorers(tables)["acceptor"]} if tables else {},
    }
    return Field(paper_window(window), mdd_min_leaf, pretrained)


def compare_at_ratios(
    donors: SiteSet,
    redundant: bool,
    ratios: Sequence[float],
    rounding: int,
    field: Field,
    design: Design,
) -> Tables:
    """Cross-validate on unique sites, or on sites with their copies, at each ratio.

    As in the paper, imbalanced sets have the same numbers of false sites in both cases.
    """
    distinct = unique(donors, field.window)
    pool = scorable(donors, field.window) if redundant else distinct
    measures, sizes = Measures(), []
    for ratio in ratios:
        count = false_count(int((pool if ratio == 1 else distinct).labels.sum()), ratio, rounding)
        for draw in range(design.draws):
            sites, folds = drawn_with_folds(pool, count, design, draw)
            measures.add(sites.labels, field.cross_validated(sites, folds), draw, ratio=ratio)
            copies = count_copies(sites.flanks(field.window), sites.labels)
            sizes.append({"ratio": ratio, "draw": draw, **copies})
    return {**measures.tables(), "sizes": pd.DataFrame(sizes)}


def compare_on_test_set(donors: SiteSet, test: SiteSet, field: Field, design: Design) -> Tables:
    """Train on the balanced unique sites, and test on a balanced draw from other genes.

    The test runs on `all` its sites, and on the `unseen`, whose 40 bases are not among `donors`.
    """
    pool, test = unique(donors, field.window), scorable(test, field.window)
    measures = Measures()
    for name, part in (("all", test), ("unseen", test.take(~test.occur_in(donors)))):
        if not part.labels.any():
            raise DataError("every true donor of the test set is also among the study's sites")
        for draw in range(design.draws):
            train, _ = drawn_with_folds(pool, int(pool.labels.sum()), design, draw)
            sites = draw_false(part, int(part.labels.sum()), design.generator(draw, "test"))
            measures.add(sites.labels, field.tested(train, sites), draw, sites=name)
    return measures.tables()


def compare_across_genes(
    sets: Sequence[SiteSet], ratio: float, field: Field, design: Design
) -> pd.DataFrame:
    """Cross-validate the same sites, copies included, in random folds and in folds of genes."""
    measures = Measures()
    for pool in sets:
        pool = scorable(pool, field.window_of("sae", pool.site))
        for draw in range(design.draws):
            rng = design.generator(draw, "genes", pool.site)
            sites = draw_false(pool, round(pool.labels.sum() * ratio), rng)
            for name, groups in (("random", None), ("genes", sites.genes)):
                folds = assign_folds(sites.labels, design.folds, rng, groups)
                scores = field.cross_validated(sites, folds)
                measures.add(sites.labels, scores, draw, site=pool.site, folds=name)
    return measures.tables()["areas"]
