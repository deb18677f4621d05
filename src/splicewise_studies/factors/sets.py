"""Sort proteins into the paper's three sets, and the RNA-binding proteins that it leaves out."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from splicewise.errors import DataError
from splicewise.formats.files import PathLike
from splicewise_studies.factors.store import digest
from splicewise_studies.factors.study import FACTOR_SETS, HUMAN
from splicewise_studies.factors.uniprot import has_term, read_literature, read_uniprot

PAPER_SETS = ("training", "independent", "negative")
SETS = (*PAPER_SETS, "rna_binding")
# Without a list from the literature, the paper's share of the factors goes to training.
TRAINING_SHARE = 283 / (283 + 99)

Labels = Mapping[str, Sequence[str]]  # the `splicing` and `rna_binding` keywords or GO terms


def collect_proteins(
    human: PathLike,
    literature: PathLike | None,
    others: Mapping[str, PathLike],
    settings: Mapping[str, Any],
) -> pd.DataFrame:
    """The human proteins and then those of each other species, sorted into sets and sampled."""
    proteins = read_uniprot(human)
    listed = None if literature is None else read_literature(literature)
    proteins["set"] = assign_sets(proteins, settings["labels"], listed)
    proteins["prevalence"] = proteins["set"].isin(FACTOR_SETS).mean()
    tables = [sample_sets(proteins, settings["sample"]).assign(species=HUMAN)]
    sizes = {"negative": settings["other_species"]["negatives"], "rna_binding": 0}
    for species, path in others.items():
        proteins = read_uniprot(path)
        sets = assign_sets(proteins, settings["other_species"]["labels"], None)
        proteins["set"] = sets.replace("training", "independent")
        proteins["prevalence"] = sets.isin(FACTOR_SETS).mean()
        tables.append(sample_sets(proteins, sizes).assign(species=species))
    return pd.concat(tables, ignore_index=True).drop(columns=["keywords", "go"])


def assign_sets(
    proteins: pd.DataFrame, labels: Labels, literature: list[list[str]] | None
) -> pd.Series:
    """Name the set of each protein."""
    terms = proteins["keywords"] + ";" + proteins["go"]
    splicing = has_term(terms, labels["splicing"])
    if not splicing.any():
        raise DataError(
            f"no protein has any of the keywords or GO terms {list(labels['splicing'])}; check "
            "the table's Keywords and Gene Ontology IDs columns against the `labels` in the config"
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
