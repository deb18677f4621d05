"""Tell a file's alternative splice sites from its slipped boundaries."""

import numpy as np

from splicewise.exons import odds
from splicewise.exons.boundaries import CONTIG_SHIFT, Boundaries, is_canonical
from splicewise.exons.judges import FALSE
from splicewise.exons.verdicts import ISOFORM, Verdicts


def spare_alternative_sites(boundaries: Boundaries, verdicts: Verdicts) -> None:
    """Stop counting a better site against a boundary if the file uses both and means to.

    Curated annotations have many such pairs, and so have assemblies of noisy reads. One pair does
    not show which kind a file is, but all together do: half or more of real alternatives look
    like splice sites themselves, and a fifth or fewer of slips.
    """
    kind = 2 * boundaries.opens + (boundaries.strand < 0)
    shift = (4 * boundaries.contig + kind) << CONTIG_SHIFT
    places = shift + boundaries.junction
    rows = np.flatnonzero(
        (verdicts.alternative_weight > verdicts.evidence)
        & is_canonical(verdicts.motif, boundaries.acceptor)
    )
    rows = rows[np.isin(shift[rows] + verdicts.alternative[rows].astype(np.int64), places)]
    distinct = rows[np.unique(places[rows], return_index=True)[1]]
    if 3 * (verdicts.evidence[distinct] > 0).sum() <= len(distinct):
        return
    verdicts.rivals[rows] = verdicts.alternative_weight[rows] = -np.inf
    passes = odds.logit(odds.PRIOR) + verdicts.doubt[rows] <= 0
    verdicts.ruling[rows[passes & (verdicts.verdict[rows] == FALSE)]] = ISOFORM
