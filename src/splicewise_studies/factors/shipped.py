"""Fit the `family` model, and cross-validate it in folds that keep homologues together."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.linalg
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from splicewise.errors import DataError
from splicewise.evaluation.folds import assign_folds
from splicewise.factors.family import (
    CLASSES,
    COLUMN_WEIGHTS,
    FAMILY_FEATURES,
    FamilyModel,
    class_fits,
    describe_fully,
    relatives,
)
from splicewise.factors.rbf import Matrix, rbf_kernel, squared_distances, standardise
from splicewise.factors.search import Index
from splicewise.formats.proteins import pack
from splicewise_studies.factors.uniprot import has_term

GAMMA, RIDGE, COST = 2, 1, 0.01
_SPLICING_TERMS = (
    8380,
    398,
    5681,
    71013,
    381,
    43484,
    48024,
    48025,
    48026,
    380,
    71011,
    46540,
    71005,
)
# Factors are few, but traits that thousands of proteins have say much about them. Each trait has
# the classes and the numbers of the GO terms that confer it.
TRAITS: dict[str, tuple[tuple[str, ...], tuple[int, ...]]] = {
    "factor": (("factor",), ()),
    "other RNA-binding protein": (("rna_binding",), ()),
    "RNA-related": (("factor", "rna_binding"), ()),
    "splicing, by GO too": (("factor",), _SPLICING_TERMS),
    "RNA-related, by GO too": (("factor", "rna_binding"), (3723,)),
    "nucleoplasm": ((), (5654,)),
    "nucleus": ((), (5634,)),
    "nuclear speck": ((), (16607,)),
    "nucleolus": ((), (5730,)),
    "DNA binding": ((), (3677, 978, 981)),
    "cytosol": ((), (5829,)),
    "mitochondrion": ((), (5739,)),
    "translation": ((), (3735, 6412)),
    "membrane or secreted": ((), (16021, 5886, 5576)),
}


class Fitted(NamedTuple):
    """The model, and each training protein's class likelihoods from outside its fold."""

    model: FamilyModel
    held_out: NDArray[np.float64]


def fit_family(proteins: pd.DataFrame, go: Mapping[str, str], fold_count: int, seed: int) -> Fitted:
    """`proteins` come from `split_proteins`, and `go` has their GO terms by accession."""
    train = proteins[proteins["part"] == "train"]
    classes, clusters = train["class"].to_numpy(np.int8), train["cluster"].to_numpy()
    counted, sequences = train["used"].to_numpy(), train["sequence"].tolist()
    sizes = np.bincount(classes[counted], minlength=len(CLASSES))
    if sizes.min() < fold_count:
        raise DataError(
            f"the family model needs {fold_count} or more training proteins of each class, but "
            f"has {sizes.min()} of the class {CLASSES[sizes.argmin()]}; check factors.labels"
        )
    traits = _traits(classes, train["accession"].map(go))
    values = describe_fully(sequences)
    centre, spread = values.mean(axis=0), values.std(axis=0)
    scale = (COLUMN_WEIGHTS / np.where(spread > 1e-6, spread, np.inf)).astype(np.float32)
    scaled = standardise(values, centre, scale, unit_length=True)
    coefficients, composition = _ridge(scaled, traits, clusters)

    packed = pack(sequences)
    hits = Index(packed).search(packed)
    hits = hits.take(clusters[hits.query] != clusters[hits.target])
    evidence = np.hstack([composition, relatives(hits, len(train), classes, traits)])
    folds = assign_folds(classes == CLASSES.index("factor"), fold_count, seed, clusters)
    log_odds = np.empty((len(train), 2))
    for fold in range(fold_count):
        fit = counted & (folds != fold)
        weights, intercepts = _weigh(evidence[fit], classes[fit])
        log_odds[folds == fold] = evidence[folds == fold] @ weights + intercepts

    everyone = np.bincount(proteins["class"])
    metadata = {
        "features": FAMILY_FEATURES,
        "gamma": GAMMA,
        "traits": list(TRAITS),
        "shares": (sizes / sizes.sum()).tolist(),
        "prevalence": float(proteins["prevalence"].iloc[0]),
        "rna_binding": float(everyone[1] / everyone[1:].sum()),
        "training": "{} splicing factors, {} other RNA-binding proteins and {} other human "
        "proteins".format(*np.bincount(classes)),
    }
    known = pd.concat([train, proteins[proteins["set"] == "independent"]])
    names = known["gene"].str.partition(";")[0].where(known["gene"] != "", known["accession"])
    fitted = centre, scale, coefficients, *_weigh(evidence[counted], classes[counted])
    model = FamilyModel(
        metadata, names.tolist(), known["sequence"].tolist(), classes, traits, *fitted
    )
    return Fitted(model, class_fits(log_odds, metadata["shares"]))


def _traits(classes: NDArray[np.int8], go: pd.Series) -> NDArray[np.bool_]:
    named = np.array(CLASSES)[classes]
    return np.column_stack(
        [
            np.isin(named, members) | has_term(go, [f"GO:{term:07}" for term in terms]).to_numpy()
            for members, terms in TRAITS.values()
        ]
    )


def _ridge(scaled: Matrix, traits: NDArray[np.bool_], clusters: NDArray) -> tuple[Matrix, Matrix]:
    """The coefficients, and what each protein would get from a fit without its cluster.

    One inverse gives all those fits exactly.
    """
    kernel = rbf_kernel(squared_distances(scaled, scaled), GAMMA)
    kernel[np.diag_indices(len(kernel))] += RIDGE
    inverse = scipy.linalg.inv(kernel, overwrite_a=True, check_finite=False)
    targets = (traits - traits.mean(axis=0)).astype(np.float32)
    coefficients = inverse @ targets
    errors = np.empty_like(targets)
    for rows in pd.Series(clusters).groupby(clusters).indices.values():
        errors[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
    return coefficients, targets - errors


def _weigh(evidence: NDArray, classes: NDArray[np.int8]) -> tuple[NDArray, NDArray]:
    """Weights and intercepts for being RNA-related, and for being a factor if so."""
    centre, spread = evidence.mean(axis=0), evidence.std(axis=0)
    spread[spread < 1e-9] = np.inf
    values, related = (evidence - centre) / spread, classes != CLASSES.index("other")
    models = [
        LogisticRegression(C=COST).fit(values, related),
        LogisticRegression(C=COST).fit(
            values[related], classes[related] == CLASSES.index("factor")
        ),
    ]
    weights = np.vstack([model.coef_ for model in models]).T / spread[:, None]
    return weights, np.concatenate([model.intercept_ for model in models]) - centre @ weights
