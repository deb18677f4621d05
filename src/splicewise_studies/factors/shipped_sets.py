"""What the `family` model learns from and is tested on."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from splicewise.factors.family import CLASSES
from splicewise_studies.factors.homology import Hits
from splicewise_studies.factors.redundancy import identities
from splicewise_studies.factors.store import digest
from splicewise_studies.factors.study import HUMAN, Study

HELD_OUT_ONE_IN = 3  # of the clusters of RNA-binding proteins
_CLASS_OF_SET = {
    "training": "factor",
    "independent": "factor",
    "rna_binding": "rna_binding",
    "negative": "other",
}


def split_proteins(study: Study, hits: Hits, identity: float) -> pd.DataFrame:
    """The study's human proteins, with `class` (in `CLASSES`), `part`, `cluster` and `homologue`.

    A part is `train`, `test` or empty. Redundant factors and RNA-binding proteins are trained on
    too, but never counted. `homologue` tells who reaches the identity with a training protein.
    """
    proteins = study.proteins
    close = identities(hits, proteins["sequence"].str.len().to_numpy()) >= identity
    query, target = hits.query[close], hits.target[close]

    def clusters(members: NDArray[np.bool_]) -> NDArray[np.int32]:
        inside = members[query] & members[target]
        pairs = query[inside], target[inside]
        links = csr_array((np.ones(inside.sum()), pairs), (len(members),) * 2)
        return connected_components(links, directed=False)[1]

    human = (proteins["species"] == HUMAN).to_numpy()
    binding = human & (proteins["set"] == "rna_binding").to_numpy()
    # By a digest, so that no seed moves a protein from the test to training
    leaders = proteins["accession"].groupby(clusters(binding)).transform("min")
    drawn = np.array([int(digest([name]), 16) % HELD_OUT_ONE_IN == 0 for name in leaders])
    train = (study.roles == "train") | (binding & ~drawn)
    train |= human & (proteins["set"] == "training").to_numpy()
    test = (study.roles == "test") | ((study.roles == "rna_binding") & drawn)
    homologue = np.zeros(len(proteins), bool)
    homologue[query[train[target]]] = homologue[target[train[query]]] = True
    columns = {
        "class": proteins["set"].map(_CLASS_OF_SET).map(CLASSES.index),
        "part": np.select([train, test], ["train", "test"], ""),
        "cluster": clusters(train),
        "homologue": homologue,
    }
    return proteins.assign(**columns)[human]
