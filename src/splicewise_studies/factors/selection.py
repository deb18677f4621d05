"""The paper's choice of dipeptides and domains."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from splicewise.factors.composition import DIPEPTIDES


def compare_dipeptides(
    dipeptides: NDArray, labels: NDArray[np.bool_], p_value: float
) -> pd.DataFrame:
    """For each dipeptide: how often factors and others contain it, and whether that stands out."""
    present = dipeptides > 0
    factors, others = present[labels].sum(axis=0), present[~labels].sum(axis=0)
    difference = factors / labels.sum() - others / (~labels).sum()
    upper_tail = hypergeom.sf(factors - 1, len(labels), factors + others, labels.sum())
    return pd.DataFrame(
        {
            "dipeptide": DIPEPTIDES,
            "factors": factors,
            "others": others,
            "difference": difference,
            "p_value": upper_tail,
            "significant": (upper_tail < p_value) & (difference > 0),
        }
    )


def domain_matrix(cells: pd.Series) -> tuple[csr_array, pd.Index]:
    """Which protein has which domain, and the domains' identifiers."""
    domains = cells.reset_index(drop=True).str.split(";").explode()
    domains = domains[domains != ""]
    columns, names = pd.factorize(domains, sort=True)
    ones = np.ones(len(columns), np.float32)
    matrix = csr_array((ones, (domains.index, columns)), shape=(len(cells), len(names)))
    return matrix.minimum(1), names
