"""What the homology search says about a protein's relatives among the training proteins."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array
from sklearn.preprocessing import normalize

from splicewise.factors.rbf import Matrix
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.redundancy import identities
from splicewise_studies.factors.study import Rows, Study

_CHANCE_BITS = 25  # about what unrelated proteins reach
_OWN_WEIGHT = 3  # a protein counts among its own relatives like a hit of 500 bits


class Relatives:
    """Homology features. No protein is its own evidence, so training rows can be described too."""

    def __init__(self, hits: Hits, study: Study) -> None:
        self.labels, self.train = study.labels, study.rows("train")
        size, other = len(study.labels), hits.query != hits.target
        strength = np.log(np.maximum(hits.bits[other] / _CHANCE_BITS, 1))
        links = csr_array((strength, (hits.query[other], hits.target[other])), (size, size))
        # Other species' proteins are only queries; as relatives they would alter human features.
        human = ~np.isin(study.roles, study.other_species)
        links = links.maximum(links.T.multiply(human[None, :])).tocsr()
        self.direct = links[:, self.train]
        # Two proteins with no hit to each other are often related through a third.
        family = normalize(links + _OWN_WEIGHT * eye_array(size))
        shared = (family @ family[self.train].T).tocoo()
        shared.data[shared.row == self.train[shared.col]] = 0
        self.shared = csr_array(shared)

    def features(self, fit: Rows) -> Matrix:
        """The best hit and the shared relatives, among the factors in `fit` and among the rest."""
        columns = []
        for rows in (fit[self.labels[fit]], fit[~self.labels[fit]]):
            among = np.searchsorted(self.train, rows)
            columns.append(self.direct[:, among].max(axis=1).toarray().ravel())
            columns.append(np.log1p(10 * self.shared[:, among].sum(axis=1)))
        return np.column_stack(columns).astype(np.float32)


def find_homologues(hits: Hits, study: Study, identity: float) -> pd.DataFrame:
    """For each protein, whether it resembles a training protein, in each of four senses."""
    close = identities(hits, study.proteins["sequence"].str.len().to_numpy()) >= identity
    train = study.roles == "train"

    def related(to: NDArray[np.bool_], counted: NDArray[np.bool_]) -> NDArray[np.bool_]:
        found = np.zeros(len(train), dtype=bool)
        found[hits.query[counted & to[hits.target]]] = True
        found[hits.target[counted & to[hits.query]]] = True
        return found

    best = pd.Series(hits.bits).groupby(hits.query).idxmax().to_numpy()
    orthologue = np.zeros(len(train), dtype=bool)
    # A training factor's redundant copies stand for it.
    trained = train | (study.proteins["set"] == "training").to_numpy()
    orthologue[hits.query[best]] = trained[hits.target[best]]
    return pd.DataFrame(
        {
            "homologue": related(train, close),
            "factor_homologue": related(train & study.labels, close),
            "factor_hit": related(train & study.labels, np.ones_like(close)),
            "orthologue": orthologue,
        }
    )
