"""One score from the evidence, and the verdict on it.

The `variants` study fits these weights; `docs/variant-accuracy.md` has the method.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.variants.evidence import DESTROYED, Evidence

VERDICTS = ("unlikely", "uncertain", "likely")
UNCERTAIN, LIKELY = 0.15, 0.6  # the least score for each
# These are set, not fitted: the labelled variants have too few weak exons and new exons to tell.
USED, USED_BY_WEAKEST = 4.0, 0.3  # log odds that an annotated exon is used in the first place
NEW_EXON = 1.5  # models learn that no unannotated exon is real, and so underrate every new one


class Weights(NamedTuple):
    """Of log odds. The defaults were fitted with the shipped `deep` model."""

    # That the exon is left out: without the edit, by how weak it is; and what the edit adds
    skipped: float = -3.57
    by_strength: float = -0.4
    by_core: float = -0.26
    by_fall: float = 3.01
    by_enhancers: float = -0.3
    # That a new site is used, beside the log of its gain
    gained: float = -0.56


class EffectWeights(NamedTuple):
    scale: float = 0.129
    by_strength: float = -0.35


WEIGHTS, EFFECT = Weights(), EffectWeights()


def _probability(odds: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _falls(evidence: Evidence) -> NDArray:
    """A site that is gone can fall no further."""
    return np.array([evidence.acceptor_fall, evidence.donor_fall]).clip(-DESTROYED, DESTROYED)


def at_donor(evidence: Evidence) -> NDArray[np.bool_]:
    return evidence.donor_fall > evidence.acceptor_fall


def weakening(evidence: Evidence) -> NDArray:
    """What the change in enhancers comes to, as a fall in a site's log odds."""
    return WEIGHTS.by_enhancers * evidence.enhancers / WEIGHTS.by_fall


def effect(evidence: Evidence, weights: EffectWeights = EFFECT) -> NDArray:
    """From -1 to 1. The same change counts for more in a weak exon."""
    fall = _falls(evidence).sum(axis=0)
    midway = (evidence.strength - fall / 4).clip(-4, 6)
    return np.tanh(
        -weights.scale * (fall + weakening(evidence)) * np.exp(weights.by_strength * midway)
    )


def harm(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance that an annotated exon, or one of its sites, gives way."""
    falls = _falls(evidence)
    before = weights.skipped + weights.by_strength * evidence.strength.clip(-5, None)
    before += weights.by_core * evidence.core.clip(-5, None)
    after = before + weights.by_enhancers * evidence.enhancers.clip(-6, 6)
    after += weights.by_fall * np.arcsinh(falls.max(axis=0))
    # The share of what was included that no longer is, so that no change is no harm.
    lost = (1 - _probability(-after) / _probability(-before)).clip(0)
    chance = lost * _probability(USED + USED_BY_WEAKEST * evidence.weakest.clip(-5, 8))
    chance = np.where(np.fmax(*falls) >= DESTROYED, np.fmax(chance, LIKELY), chance)
    return np.where(evidence.rearranged, 1, chance)


def novelty(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance that a new site is used, in place of an annotated one or with a new partner."""
    site = weights.gained + np.log(evidence.gain + 1e-9)
    return _probability(np.maximum(site, NEW_EXON + np.log(evidence.new_exon + 1e-9)))


def combine(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance of either; NaN if N hides a site of the exon."""
    return 1 - (1 - harm(evidence, weights)) * (1 - novelty(evidence, weights))


def without_genes(change: NDArray) -> NDArray:
    """The score of the largest loss or gain, where nothing says which sites are used."""
    nothing = Evidence(*np.array(Evidence.of_nothing())[:, None])
    return novelty(nothing._replace(gain=change, new_exon=change))


def verdicts(scores: NDArray) -> NDArray[np.int64]:
    """Indices into VERDICTS, by the score as it is printed; -1 for NaN."""
    return np.where(np.isnan(scores), -1, np.digitize(scores.round(3), [UNCERTAIN, LIKELY]))
