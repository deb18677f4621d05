"""What the sites look like: counts, logos, associations (Figure 1) and similarity (Figure 2)."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from splicewise.formats.dna import N
from splicewise.genome.motifs import Window
from splicewise.training.redundancy import match_counts
from splicewise_studies.donors.association import association_matrix, correlation_matrix
from splicewise_studies.donors.sampling import Design, scorable, unique
from splicewise_studies.donors.site_sets import KEPT, SiteSet

# Similarity compares all pairs, so larger sets are sampled.
MOST_COMPARED = 5000


def _classes(sites: SiteSet) -> Iterator[tuple[str, SiteSet]]:
    yield "true", sites.take(sites.labels)
    yield "false", sites.take(~sites.labels)


def _positions(window: Window) -> list[int]:
    return [*range(-window.before, 0), *range(1, window.after + 1)]


def count_sites(sets: dict[str, SiteSet]) -> pd.DataFrame:
    """The size of each class of each set."""
    rows = [
        (name, kind, len(part.genes), len(np.unique(part.genes)), np.bincount(part.genes).max())
        for name, sites in sets.items()
        for kind, part in _classes(sites)
    ]
    return pd.DataFrame(rows, columns=["set", "kind", "sites", "genes", "most_in_a_gene"])


def base_shares(sets: dict[str, SiteSet]) -> pd.DataFrame:
    """The share of each base at each position; +1 is the first base after the junction."""
    rows = []
    for name, sites in sets.items():
        for kind, part in _classes(sites):
            for position, column in zip(_positions(KEPT), part.windows.T, strict=True):
                if (counts := np.bincount(column, minlength=N)[:N]).any():
                    rows.append((name, kind, position, *counts / counts.sum()))
    return pd.DataFrame(rows, columns=["set", "kind", "position", *"ACGT"])


def associations(donors: SiteSet, window: Window) -> pd.DataFrame:
    """The matrices of both classes, a row for each cell; +1 is the first base after the GT."""
    positions = np.repeat(_positions(Window(window.before, window.after - 2)), 4)
    bases = np.tile(list("ACGT"), len(positions) // 4)
    first, second = np.indices((len(positions),) * 2).reshape(2, -1)
    return pd.concat(
        pd.DataFrame(
            {
                "kind": kind,
                "position": positions[first],
                "base": bases[first],
                "other_position": positions[second],
                "other_base": bases[second],
                "association": association_matrix(part.flanks(window)).ravel(),
                "correlation": correlation_matrix(part.flanks(window)).ravel(),
            }
        )
        for kind, part in _classes(scorable(donors, window))
    )


def similarity(donors: SiteSet, window: Window, design: Design) -> pd.DataFrame:
    """For a unique site, the mean number of others that match it at 0, 1, ... positions."""
    sites = unique(donors, window)
    count = min(sites.labels.sum(), (~sites.labels).sum(), MOST_COMPARED)
    rows = []
    for draw in range(design.draws):
        rng = design.generator(draw, "similarity")
        drawn = {
            kind: rng.choice(part.flanks(window), count, replace=False)
            for kind, part in _classes(sites)
        }
        between = match_counts(drawn["true"], drawn["false"])
        for kind, other in product(drawn, repeat=2):
            pairs = match_counts(drawn[kind]) if kind == other else between
            rows += [(draw, kind, other, count, *each) for each in enumerate(pairs / count)]
    return pd.DataFrame(rows, columns=["draw", "kind", "other", "sites", "matches", "partners"])
