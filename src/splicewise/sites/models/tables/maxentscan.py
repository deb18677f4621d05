"""MaxEntScan's own models (Yeo and Burge 2004), whose tables are downloaded on first use."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from splicewise.assets import SHIPPED
from splicewise.formats.archives import read_members
from splicewise.formats.files import PathLike, open_text
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.genome.motifs import CORE, SITES, Site
from splicewise.sites.models.base import Calibration, SiteModel
from splicewise.sites.models.tables.model import TableModel
from splicewise.sites.models.tables.scorer import TableScorer

# The tables may not be redistributed, but what their scores mean is measured here and shipped.
CALIBRATION_FILE = SHIPPED / "maxentscan-calibration.npz"

_BACKGROUND = np.array([0.27, 0.23, 0.23, 0.27])
# Base frequencies at the two window positions of the GT or AG, which the tables leave out.
_CONSENSUS = {
    "donor": {3: [0.004, 0.0032, 0.9896, 0.0032], 4: [0.0034, 0.0039, 0.0042, 0.9884]},
    "acceptor": {18: [0.9903, 0.0032, 0.0034, 0.0030], 19: [0.0027, 0.0037, 0.9905, 0.0030]},
}
# Each table's slice of the other positions, and its power: overlaps are divided out.
_TABLES = {
    "donor": {"me2x5": (0, 7, 1)},
    "acceptor": {
        "me2x3acc1": (0, 7, 1),
        "me2x3acc2": (7, 14, 1),
        "me2x3acc3": (14, 21, 1),
        "me2x3acc4": (4, 11, 1),
        "me2x3acc5": (11, 18, 1),
        "me2x3acc6": (4, 7, -1),
        "me2x3acc7": (7, 11, -1),
        "me2x3acc8": (11, 14, -1),
        "me2x3acc9": (14, 18, -1),
    },
}


def maxentscan_scorers(archive: PathLike | None = None) -> dict[Site, TableScorer]:
    """Scorers from `maxentscan.zip`, which is fetched if no path is given."""
    if archive is None:
        from splicewise.assets.cache import cache_folder
        from splicewise.assets.download import fetch_source

        archive = fetch_source("maxentscan", cache_folder(holding="maxentscan.zip"))
    files = read_members(archive, r"/splicemodels/me2x(5|3acc\d)$")
    return {site: _scorer(site, files) for site in SITES}


def _flanks(site: Site) -> list[int]:
    return [position for position in range(CORE[site].length) if position not in _CONSENSUS[site]]


def _scorer(site: Site, files: Mapping[str, bytes]) -> TableScorer:
    terms: list[tuple[list[int], NDArray]] = [
        ([position], np.log2(shares / _BACKGROUND)) for position, shares in _CONSENSUS[site].items()
    ]
    for name, (start, end, power) in _TABLES[site].items():
        ratios = np.array(files[name].split(), dtype=np.float64)
        terms.append((_flanks(site)[start:end], power * np.log2(ratios)))
    # In single precision, about one score in 10,000 would round differently from the original.
    return TableScorer.from_terms(CORE[site], terms, dtype=np.float64)


def load_maxentscan(archive: PathLike | None = None) -> SiteModel:
    """MaxEntScan as a model for every command."""
    header, _ = load_arrays(CALIBRATION_FILE, "calibration")
    calibration = {site: Calibration(**header[site]) for site in SITES}
    about = {"source": "MaxEntScan (Yeo and Burge 2004)", "calibrated_on": header["calibrated_on"]}
    return TableModel("maxentscan", maxentscan_scorers(archive), calibration, about)


def save_calibration(
    path: PathLike, calibration: Mapping[Site, Calibration], calibrated_on: str
) -> None:
    """Write what belongs in `CALIBRATION_FILE`; `calibrated_on` names the data."""
    values = {str(site): asdict(calibration[site]) for site in SITES}
    save_arrays(path, "calibration", {**values, "calibrated_on": calibrated_on}, {})


def published_donor_scorers(path: PathLike) -> dict[str, TableScorer]:
    """MaxEntScan's four donor models, from its scores of all GT 9-mers. They ignore the GT."""
    with open_text(path) as stream:
        # In "AAAGTAAAA MAXENT: 1.18 MDD: 7.18 MM: 3.32 WMM: 4.74", every second word is a name.
        rows = np.array(sorted(line.split()[::2] for line in stream if line.strip()))
    return {
        method: TableScorer.from_terms(CORE["donor"], [(_flanks("donor"), scores.astype(float))])
        for method, scores in zip(("maxent", "mdd", "mm1", "wmm"), rows.T[1:], strict=True)
    }
