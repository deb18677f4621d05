"""A site model whose two scorers are sums of look-up tables."""

from collections.abc import Mapping
from typing import Any, Self

from numpy.typing import NDArray

from splicewise.formats.model_file import below
from splicewise.genome.motifs import SITES, Site
from splicewise.sites.models.base import Calibration, SiteModel
from splicewise.sites.models.tables.scorer import TableScorer


class TableModel(SiteModel):
    architecture = "tables"

    @classmethod
    def from_arrays(
        cls,
        name: str,
        arrays: Mapping[str, NDArray],
        calibration: Mapping[Site, Calibration],
        metadata: dict[str, Any],
    ) -> Self:
        scorers = {site: TableScorer.from_arrays(below(arrays, site)) for site in SITES}
        return cls(name, scorers, calibration, metadata)
