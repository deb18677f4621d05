"""The proteins of one run, with their labels, roles and folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.evaluation.folds import assign_folds
from splicewise.formats.files import PathLike

HUMAN = "human"  # the species that is trained on; the others only test
FACTOR_SETS = ("training", "independent")
NOT_TRAINED_ON = -1

Rows = NDArray[np.intp]


def read_table(path: PathLike) -> pd.DataFrame:
    """The table of proteins that the rules pass on. A gene called NA stays one."""
    text = dict.fromkeys(["species", "accession", "gene", "domains", "sequence"], str)
    return pd.read_csv(path, sep="\t", dtype=text, keep_default_na=False)


@dataclass(frozen=True)
class Study:
    """Every array has a row for each protein, in the order of the homology search.

    A role is `train`, `test`, `rna_binding`, `redundant` or another species' name. No role but
    `train` has a fold.
    """

    proteins: pd.DataFrame
    labels: NDArray[np.bool_]
    roles: NDArray[np.str_]
    folds: Rows

    def rows(self, *roles: str) -> Rows:
        """The proteins in any of the roles."""
        return np.flatnonzero(np.isin(self.roles, roles))

    @property
    def other_species(self) -> list[str]:
        """The species that only test, each of which is a role."""
        return [name for name in self.proteins["species"].unique() if name != HUMAN]

    @property
    def prevalence(self) -> float:
        """The share of factors among all the human proteins, before any were sampled."""
        return float(self.proteins["prevalence"].iloc[0])


def split_study(proteins: pd.DataFrame, fold_count: int, seed: int) -> Study:
    """Halve the non-redundant negatives at random, and deal the training proteins into folds."""
    rng = np.random.default_rng(seed)
    sets = proteins["set"].to_numpy()
    roles = np.select(
        [
            proteins["species"] != HUMAN,
            ~proteins["used"],
            sets == "training",
            sets == "rna_binding",
        ],
        [proteins["species"], "redundant", "train", "rna_binding"],
        "test",
    ).astype(str)
    negatives = rng.permutation(np.flatnonzero((roles == "test") & (sets == "negative")))
    roles[negatives[: (len(negatives) + 1) // 2]] = "train"
    labels, train = np.isin(sets, FACTOR_SETS), roles == "train"
    if labels[roles == "test"].sum() < 2:
        raise DataError(
            "the independent test needs 2 or more splicing factors that are not in the literature "
            "list; shorten the list, or set factors.literature to null to split the factors"
        )
    folds = np.full(len(proteins), NOT_TRAINED_ON)
    folds[train] = assign_folds(labels[train], fold_count, rng)
    return Study(proteins, labels, roles, folds)
