"""Whether verdicts can be trusted: the features must fit the genome, and the model both."""

import numpy as np

from splicewise.exons import odds, verdicts
from splicewise.exons.boundaries import CONTIG_SHIFT
from splicewise.exons.check.claims import Claims
from splicewise.exons.judges import Judge
from splicewise.genome.motifs import SITES
from splicewise.genome.sequence import Genome

_FEWEST = 20  # boundaries
_LOW = 50  # the percentile of real sites under which a site counts as weak
_TOO_MANY = 0.7  # the share of weak sites at which a model does not fit


def lacks_motifs(claims: Claims, judged: verdicts.Verdicts, genome: Genome) -> str | None:
    """A message if no more boundaries have their GT or AG than a wrong assembly would give."""
    lacking = np.isin(judged.ruling, [verdicts.MOTIF, verdicts.NO_STRAND])
    counted = lacking | ~np.isnan(judged.own)
    if counted.sum() < _FEWEST:
        return None
    reads = np.nan_to_num(claims.support.reads).clip(1).repeat(2)
    if (share := np.average(lacking[counted], weights=reads[counted])) < 0.45:
        return None
    return (
        f"{claims.source} does not fit {genome.name}: {share:.0%} of its boundaries lack their GT "
        "or AG; check the assembly, the strands, and that BED rows count from 0"
    )


def weak_share(claims: Claims, judged: verdicts.Verdicts, judge: Judge) -> tuple[float, int]:
    """The share of weak sites among those surest to be real, and how many distinct ones there are.

    Those outscore their neighbours. They count once for each transcript or read, so that rare
    isoforms and stray alignments, whose sites are weak in any species, weigh little.
    """
    boundaries, fits = claims.boundaries, [judge.model.calibration[site] for site in SITES]
    if not all(fit.quantiles for fit in fits):
        return 0.0, 0
    low = [odds.evidence_of(fit, np.array(fit.quantiles[_LOW])) for fit in fits]
    sure = (judged.evidence > judged.rivals) & (judged.ruling > verdicts.MOTIF)
    if not sure.any():
        return 0.0, 0
    weak = judged.evidence[sure] < np.where(boundaries.acceptor[sure], low[1], low[0])
    weights = np.sqrt(np.nan_to_num(claims.support.reads).clip(1).repeat(2)[sure])
    places = (boundaries.contig[sure] << CONTIG_SHIFT) + boundaries.junction[sure]
    return float(np.average(weak, weights=weights)), len(np.unique(places))


def model_misfit(claims: Claims, judged: verdicts.Verdicts, judge: Judge, name: str) -> str | None:
    """A message if the model finds far more of the sites weak than it does in its own species."""
    share, count = weak_share(claims, judged, judge)
    # The sites of one gene are alike, so a few genes need a wide margin.
    if count < _FEWEST or share < max(_TOO_MANY, _LOW / 100 + 2.5 / np.sqrt(count)):
        return None
    return (
        f"the model {name} does not fit {claims.source}: {share:.0%} of the sites score below the "
        "median of the species that it learned from. The default models are human, --model "
        "arabidopsis is for that plant, and `splicewise train` makes one for any other species"
    )
