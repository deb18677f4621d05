"""What sets real sites apart: base frequencies, information content and contrast."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from splicewise.exons.candidates import WINDOW, contrast, pyrimidines
from splicewise.exons.rivals import NEARBY
from splicewise.formats.dna import N
from splicewise.genome.motifs import Site, Window
from splicewise_studies.boundaries.proximal import ProximalSites

POSITIONS = [*range(-WINDOW.before, 0), *range(1, WINDOW.after + 1)]
CONTRAST_REACHES = (10, 16, 20, 30, 40, 50)
HIGH_CONTRAST = 3.0


def _entropy(shares: NDArray) -> NDArray:
    return -xlogy(shares, shares).sum(axis=-1) / np.log(2)


def frequencies(site: Site, sites: ProximalSites) -> pd.DataFrame:
    """Base shares at -20..+20, and the information beyond that of -50..-20 and +20..+50."""
    tables = []
    for kind, own in (("real", sites[sites.real]), ("false", sites[~sites.real])):
        windows = own.windows(Window(NEARBY, NEARBY))
        counts = np.stack([(windows == base).sum(axis=0) for base in range(N)], axis=1)
        inner = slice(NEARBY - WINDOW.before, NEARBY + WINDOW.after)
        flanks = counts[: inner.start + 1].sum(axis=0) + counts[inner.stop - 1 :].sum(axis=0)
        shares = counts[inner] / len(windows)
        table = pd.DataFrame({"site": site, "kind": kind, "position": POSITIONS})
        table[list("ACGT")] = shares
        tables.append(table.assign(bits=_entropy(flanks / flanks.sum()) - _entropy(shares)))
    return pd.concat(tables)


def contrasts(acceptors: ProximalSites, of_genes: ProximalSites) -> pd.DataFrame:
    """Table 1, with bases pooled over sites. Where a range outruns the sites, genes serve."""
    rows = []
    for reach in CONTRAST_REACHES:
        window = Window(reach, reach)
        sites, source = acceptors.fitting(window), "the study's sites"
        if len(sites.real) < 0.99 * len(acceptors.real):
            sites, source = of_genes.fitting(window), "the whole genes"
        counts = np.array(pyrimidines(sites.windows(window), reach))
        row = {"range": f"-{reach}..-3 / +1..+{reach - 2}", "measured_on": source}
        for kind, own in (("real", counts[:, sites.real]), ("false", counts[:, ~sites.real])):
            low = contrast(own[0], own[1], reach - 2) < HIGH_CONTRAST
            pooled = contrast(own[0].mean(), own[1].mean(), reach - 2)
            rows.append(
                row | {"kind": kind, "contrast": float(pooled), "below_3": 100 * low.mean()}
            )
    return pd.DataFrame(rows)
