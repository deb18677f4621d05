"""The study of single sites: profiles and trees, for donors and acceptors."""

from collections.abc import Mapping

import pandas as pd

from splicewise.formats.files import PathLike
from splicewise.genome.motifs import SITES
from splicewise.training.examples import Examples
from splicewise_studies.boundaries.data import read_sites
from splicewise_studies.boundaries.profiles import contrasts, frequencies
from splicewise_studies.boundaries.proximal import proximal_sites
from splicewise_studies.boundaries.tree_growing import TreeSettings
from splicewise_studies.boundaries.trees import TreeStudy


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
