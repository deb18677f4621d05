"""The study of single sites: profiles and trees, for donors and acceptors."""

from collections.abc import Mapping

import pandas as pd

from splicewise.exons.proximal import proximal_sites
from splicewise.exons.study.data import read_sites
from splicewise.exons.study.profiles import contrasts, frequencies
from splicewise.exons.study.trees import TreeStudy
from splicewise.exons.trees import TreeSettings
from splicewise.formats.files import PathLike
from splicewise.sites.examples import Examples
from splicewise.sites.kinds import SITES


def study_sites(
    files: Mapping[str, PathLike | None],
    genes: Examples,
    folds: int,
    settings: TreeSettings,
    seed: int,
) -> dict[str, pd.DataFrame]:
    sites = {site: read_sites(site, files, genes) for site in SITES}
    parts = [
        TreeStudy(site, sites[site], folds, settings, seed).tables()
        | {"frequencies": frequencies(site, sites[site])}
        for site in SITES
    ]
    tables = {name: pd.concat(p[name] for p in parts if len(p[name])) for name in parts[0]}
    return tables | {"contrasts": contrasts(sites["acceptor"], proximal_sites(genes, "acceptor"))}
