"""Sort proteins into the paper's three sets, and the RNA-binding proteins that it leaves out."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from splicewise.errors import DataError
from splicewise.factors.store import digest
from splicewise.formats.uniprot import has_term

PAPER_SETS = ("training", "independent", "negative")
SETS = (*PAPER_SETS, "rna_binding")
# Without a list from the literature, the paper's share of the factors goes to training.
TRAINING_SHARE = 283 / (283 + 99)

Labels = Mapping[str, Sequence[str]]  # the `splicing` and `rna_binding` keywords or GO terms


def assign_sets(
    proteins: pd.DataFrame, labels: Labels, literature: list[list[str]] | None
) -> pd.Series:
    """Name the set of each protein."""
    terms = proteins["keywords"] + ";" + proteins["go"]
    splicing = has_term(terms, labels["splicing"])
    if not splicing.any():
        raise DataError(
            f"no protein has any of the keywords or GO terms {list(labels['splicing'])}; check "
            "the table's Keywords and Gene Ontology IDs columns against factors.labels"
        )
    if literature is None:
        factors = proteins[splicing]
        listed = fixed_sample(factors, round(len(factors) * TRAINING_SHARE)).index
    else:
        listed = _look_up(proteins, literature)
    conditions = [proteins.index.isin(listed), splicing, has_term(terms, labels["rna_binding"])]
    names = np.select(conditions, ["training", "independent", "rna_binding"], "negative")
    return pd.Series(names, index=proteins.index)


def _look_up(proteins: pd.DataFrame, literature: list[list[str]]) -> pd.Index:
    genes = proteins["gene"].str.upper().str.split(";").explode()
    row_of = {name: row for row, name in [*genes[::-1].items(), *proteins["accession"].items()]}
    rows = []
    for names in literature:
        known = [row_of[name.upper()] for name in names if name.upper() in row_of]
        rows.extend(known[:1])
        if not known:
            logging.getLogger(__name__).warning("%s is not among the proteins", "/".join(names))
    if not rows:
        raise DataError("no accession or gene symbol in the literature list is among the proteins")
    return pd.Index(rows)


def fixed_sample(proteins: pd.DataFrame, size: int | None) -> pd.DataFrame:
    """A sample that no seed changes and a new release barely does, so its PSSMs stay of use."""
    order = proteins["accession"].map(lambda accession: digest([accession])).sort_values()
    return proteins.loc[order.index[:size]].sort_index()


def sample_sets(proteins: pd.DataFrame, sizes: Mapping[str, int | None]) -> pd.DataFrame:
    """At most `sizes[name]` proteins of each set."""
    kept = [fixed_sample(rows, sizes.get(str(name))) for name, rows in proteins.groupby("set")]
    return pd.concat(kept).sort_index().reset_index(drop=True)


def split_roles(proteins: pd.DataFrame, seed: int) -> pd.Series:
    """`train` or `test` for the paper's sets, with the negatives halved at random."""
    roles = proteins["set"].map({"training": "train", "rna_binding": "rna_binding"}).fillna("test")
    negatives = np.random.default_rng(seed).permutation(roles.index[proteins["set"] == "negative"])
    roles[negatives[: (len(negatives) + 1) // 2]] = "train"
    return roles
