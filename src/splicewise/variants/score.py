"""One score from the evidence, and the verdict on it.

The `variants` study fits these weights; `docs/variant-accuracy.md` has the method.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.variants.evidence import DESTROYED, Evidence

VERDICTS = ("unlikely", "uncertain", "likely")
UNCERTAIN, LIKELY = 0.15, 0.6  # the least score for each


class Weights(NamedTuple):
    """Of log odds. The defaults were fitted with the shipped `deep` model."""

    # That the exon is left out: before the edit, by how weak it is; and what the edit adds
    skipped: float = -4.3
    by_strength: float = -0.27
    by_core: float = -0.3
    by_worst_fall: float = 2.9
    by_both_falls: float = 0.2
    by_enhancers: float = -0.35
    # That the exon is used in the first place, by its weaker site
    used: float = 3.7
    by_weakest: float = 0.15
    # That a new site is used
    gained: float = 0.7
    by_gain: float = 1.2
    by_lead: float = 0.25
    unopposed: float = 0.5
    # That a new exon is made, which needs no annotated site to give way
    new_exon: float = 1.5


class EffectWeights(NamedTuple):
    scale: float = 0.2
    enhancers: float = 0.5
    by_strength: float = -0.1


WEIGHTS, EFFECT = Weights(), EffectWeights()


def _probability(odds: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _falls(evidence: Evidence) -> NDArray:
    return np.array([evidence.acceptor_fall, evidence.donor_fall])


def at_donor(evidence: Evidence) -> NDArray[np.bool_]:
    return evidence.donor_fall > evidence.acceptor_fall


def weakening(evidence: Evidence) -> NDArray:
    """What the change in enhancers takes from each of the exon's sites."""
    return -EFFECT.enhancers * evidence.enhancers / 2


def effect(evidence: Evidence, weights: EffectWeights = EFFECT) -> NDArray:
    """From -1 to 1. The same change counts for more in a weak exon, which is nearer to the edge."""
    fall = _falls(evidence).sum(axis=0)
    midway = (evidence.strength - fall / 4).clip(-4, 6)
    change = weights.enhancers * evidence.enhancers - fall
    return np.tanh(weights.scale * change * np.exp(weights.by_strength * midway))


def harm(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance that an annotated exon, or one of its sites, gives way."""
    falls = _falls(evidence)
    before = weights.skipped + weights.by_strength * evidence.strength.clip(-5, None)
    before += weights.by_core * evidence.core.clip(-5, None)
    after = before + weights.by_enhancers * evidence.enhancers.clip(-6, 6)
    after += weights.by_worst_fall * np.arcsinh(falls.max(axis=0))
    after += weights.by_both_falls * np.arcsinh(falls.sum(axis=0))
    # The share of what was included that no longer is, so that no change is no harm.
    lost = (1 - _probability(-after) / _probability(-before)).clip(0)
    chance = lost * _probability(weights.used + weights.by_weakest * evidence.weakest.clip(-5, 8))
    chance = np.where(np.fmax(*falls) >= DESTROYED, np.fmax(chance, LIKELY), chance)
    return np.where(evidence.rearranged, 1, chance)


def novelty(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance that a new site is used, in place of an annotated one or with a new partner."""
    opposed = np.isfinite(evidence.gain_lead)
    site = weights.gained + weights.by_gain * np.log(evidence.gain + 1e-9)
    site += np.where(opposed, weights.by_lead * evidence.gain_lead.clip(-8, 4), weights.unopposed)
    exon = weights.new_exon + weights.by_gain * np.log(evidence.new_exon + 1e-9)
    return _probability(np.maximum(site, exon))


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
