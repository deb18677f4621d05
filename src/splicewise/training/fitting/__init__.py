"""Fitting the short-window models: SAE, maximum entropy, MDD, first-order Markov, weight matrix.

Each is a scikit-learn estimator on a matrix of encoded windows, and each ends as a sum of
look-up tables. All but SAE score in bits, on MaxEntScan's scale.
"""

import numpy as np

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Site
from splicewise.sites.models.tables.scorer import TableScorer
from splicewise.training.fitting.base import WindowModel
from splicewise.training.fitting.markov import MarkovChain, WeightMatrix
from splicewise.training.fitting.maxent import MaximumEntropy
from splicewise.training.fitting.mdd import DependenceTree
from splicewise.training.fitting.sae import SumOfAbsoluteErrors

ESTIMATORS: dict[str, type[WindowModel]] = {
    "sae": SumOfAbsoluteErrors,
    "maxent": MaximumEntropy,
    "mdd": DependenceTree,
    "mm1": MarkovChain,
    "wmm": WeightMatrix,
}
WINDOWS = {method: estimator.windows for method, estimator in ESTIMATORS.items()}


def fit_scorer(method: str, site: Site, true_windows: Bases, false_windows: Bases) -> TableScorer:
    """Fit `method` to windows cut with `WINDOWS[method][site]`. Windows with N are left out."""
    labels = np.repeat([True, False], [len(true_windows), len(false_windows)])
    return ESTIMATORS[method](site).fit(np.vstack([true_windows, false_windows]), labels).scorer_
