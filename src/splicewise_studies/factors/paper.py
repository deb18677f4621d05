"""The paper's 5 basic and 9 hybrid feature sets, each under an SVM."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from splicewise.factors.composition import compositions
from splicewise.factors.rbf import Matrix
from splicewise.parallel import ordered_map
from splicewise_studies.factors.selection import compare_dipeptides, domain_matrix
from splicewise_studies.factors.study import Rows, Study
from splicewise_studies.factors.svm import SvmGrid
from splicewise_studies.factors.validation import Validated, balanced_accuracy, validate

COMPOSITIONS = ("amino acids", "dipeptides", "significant dipeptides")
BASIC = (*COMPOSITIONS, "PSSM", "domains")
HYBRID = tuple(f"{a} + {b}" for b in ("PSSM", "domains", "PSSM + domains") for a in COMPOSITIONS)
PAPERS_BEST = HYBRID[-1]
# The workflow has a job for each group. The first need not wait for PSI-BLAST.
GROUPS = {
    "plain": [name for name in (*BASIC, *HYBRID) if "PSSM" not in name],
    "pssm": ["PSSM", *HYBRID[:3]],
    "pssm_domains": list(HYBRID[-3:]),
}


@dataclass
class PaperFeatures:
    """Builds feature sets, choosing dipeptides and domains on the rows that will be fitted."""

    study: Study
    pssm: Matrix | None
    dipeptide_p_value: float
    domain_min_factors: int

    def __post_init__(self) -> None:
        self.amino_acids, self.dipeptides = compositions(self.study.proteins["sequence"].tolist())
        self.domains, _ = domain_matrix(self.study.proteins["domains"])

    def build(self, name: str, fit: Rows) -> Matrix:
        """The feature set of this name, for all proteins."""
        return np.hstack([self._block(part, fit) for part in name.split(" + ")])

    def _block(self, part: str, fit: Rows) -> Matrix:
        labels = self.study.labels[fit]
        if part == "significant dipeptides":
            tested = compare_dipeptides(self.dipeptides[fit], labels, self.dipeptide_p_value)
            return self.dipeptides[:, tested["significant"]]
        if part == "domains":
            common = self.domains[fit[labels]].sum(axis=0) >= self.domain_min_factors
            return self.domains[:, np.flatnonzero(common)].toarray()
        if part == "PSSM" and self.pssm is not None:
            return self.pssm
        return {"amino acids": self.amino_acids, "dipeptides": self.dipeptides}[part]


def validate_feature_sets(
    features: PaperFeatures,
    grid: Mapping[str, Any],
    names: Sequence[str],
    threads: int = 1,
) -> dict[str, Validated]:
    """Tune and validate an SVM on each feature set, and score every protein that has a PSSM."""
    study = features.study
    others = np.flatnonzero(~np.isin(study.roles, ["train", "redundant"]))

    def run(name: str) -> Validated:
        svms = SvmGrid(partial(features.build, name), study.labels, grid["costs"], grid["gammas"])
        model = validate(svms, study.labels, study.folds, others, balanced_accuracy)
        if name != "domains":
            return model
        # Most proteins tie, having none of the domains. No threshold makes sensitivity meet
        # specificity then, so the SVM's own stays.
        own = np.full(len(study.folds), np.nan)
        for fold, scores in enumerate(model.inner):
            own[study.folds == fold] = scores[study.folds == fold]
        return model._replace(threshold=0.0, margins=own)

    with threadpool_limits(1):  # sums, and so results, must not depend on the threads
        return dict(zip(names, ordered_map(run, names, threads), strict=True))
