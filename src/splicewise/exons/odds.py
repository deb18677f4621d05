"""How the evidence for a site and for its rivals becomes the odds that a boundary is wrong.

A site's evidence is the natural log of how much likelier its sequence is at a real site than at
any GT or AG. It comes from a model's calibration, so the weights serve every model and species.
A boundary's doubt is the log of how much likelier its surroundings are if it is wrong.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import Bases, C, encode
from splicewise.genome.motifs import Junctions, Scores, Site, Window, cut_windows
from splicewise.sites.models.base import Calibration

PRIOR = 0.1  # the share of boundaries, introns or exons taken to be wrong before looking
TRANSCRIPT_PRIOR = 0.03  # the same for transcripts, however many exons they have
MINOR = 4.0  # the least evidence for a site of an intron with the minor spliceosome's donor
_MINOR_DONOR = encode("TATCCT")  # from the intron's second base


class Weights(NamedTuple):
    """Natural logs, fitted by `benchmarks/check_weights.py`."""

    stray: float = 0.5  # a wrong boundary has no real site nearby
    slip: float = -1.0  # a wrong boundary has slipped from a real site
    floor: float = -3.7  # some real sites look like nothing, so no site's evidence is lower
    gc: float = 4.0  # wrong boundaries, too, are seldom GC, so its rarity says little


WEIGHTS = Weights()


def evidence_of(calibration: Calibration, scores: Scores) -> NDArray[np.float64]:
    return calibration.slope * scores.astype(float) + _offset(calibration)


def score_of(calibration: Calibration, evidence: NDArray) -> NDArray[np.float64]:
    return (evidence - _offset(calibration)) / calibration.slope


def _offset(calibration: Calibration) -> float:
    return calibration.intercept - logit(calibration.background)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def probability_of(log_odds: NDArray) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def is_minor(site: Site, bases: Bases, junctions: Junctions) -> NDArray[np.bool_]:
    """Whether each site is a donor of the minor (U12) spliceosome, GTATCCT or ATATCCT."""
    if site == "acceptor":
        return np.zeros(len(junctions), bool)
    start = cut_windows(bases, junctions, Window(0, 7))
    return (start[:, 1:] == _MINOR_DONOR).all(axis=1) & np.isin(start[:, 0], encode("AG"))


def is_gc(site: Site, bases: Bases, junctions: Junctions) -> NDArray[np.bool_]:
    """Whether each site, if it is a candidate, is a GC donor."""
    return (bases.take(junctions + 1, mode="clip") == C) & (site == "donor")


def claimed(
    evidence: NDArray, has_motif: NDArray, gc: NDArray, minor: NDArray, weights: Weights = WEIGHTS
) -> NDArray[np.float64]:
    """The evidence for sites that somebody has put a boundary on. NaN stays NaN."""
    own = np.where(has_motif, evidence + weights.gc * gc, evidence * 0 - np.inf)
    with np.errstate(invalid="ignore"):
        return np.logaddexp(own, np.where(minor, MINOR, weights.floor))


def doubt(own: NDArray, rivals: NDArray, weights: Weights = WEIGHTS) -> NDArray[np.float64]:
    """From `claimed` evidence, and the rivals' total as `weigh_rivals` gives it."""
    return np.logaddexp(weights.stray, weights.slip + rivals) - own


def chance_of_rival(own: NDArray, rivals: NDArray, weight: NDArray) -> NDArray[np.float64]:
    """The probability that the rival of this log weight is the site that was meant."""
    wrong = logit(PRIOR) + doubt(own, rivals)
    return np.exp(logit(PRIOR) + WEIGHTS.slip + weight - own) / (1 + np.exp(wrong))
