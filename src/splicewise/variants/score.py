"""One score from the evidence, and the verdict on it.

The weights are those that the `variants` study fits; `docs/variant-accuracy.md` has the method.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.variants.evidence import Evidence

VERDICTS = ("unlikely", "uncertain", "likely")
UNCERTAIN, LIKELY = 0.2, 0.6  # the least score for each


class Weights(NamedTuple):
    loss: tuple[float, ...]  # of the columns of `loss_terms`
    gain: tuple[float, ...]


WEIGHTS = Weights(loss=(-4.0, 1.0, 1.0, 1.0, 1.0), gain=(2.0, 1.0))
ENHANCER_SHARE = 0.5


def _probability(odds: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _changes(evidence: Evidence) -> NDArray:
    """[site, row]: the change in log odds at the exon's acceptor and donor, or 0 without one."""
    ref = np.array([evidence.acceptor_ref, evidence.donor_ref])
    alt = np.array([evidence.acceptor_alt, evidence.donor_alt])
    return np.subtract(alt, ref, out=np.zeros_like(ref), where=ref != np.inf)


def effect(evidence: Evidence) -> NDArray:
    """The change in the exon's odds, as (odds - 1) / (odds + 1)."""
    return np.tanh((_changes(evidence).sum(axis=0) + ENHANCER_SHARE * evidence.enhancers) / 4)


def loss_terms(evidence: Evidence) -> NDArray:
    fall = -_changes(evidence)
    return np.column_stack(
        [
            np.ones(fall.shape[1]),
            np.arcsinh(fall.max(axis=0)),
            np.arcsinh(fall.sum(axis=0)),
            0 * fall[0],
            -evidence.enhancers,
        ]
    )


def gain_terms(evidence: Evidence) -> NDArray:
    return np.column_stack([np.ones(len(evidence.gain)), np.log(evidence.gain + 1e-4)])


def weakening(evidence: Evidence) -> NDArray:
    return -ENHANCER_SHARE * evidence.enhancers / 2


def at_donor(evidence: Evidence) -> NDArray[np.bool_]:
    acceptor, donor = _changes(evidence)
    return donor < acceptor


def harm(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    return np.where(evidence.rearranged, 1, _probability(loss_terms(evidence) @ weights.loss))


def combine(evidence: Evidence, weights: Weights = WEIGHTS) -> NDArray:
    """The chance that an exon is harmed or a new site is used; NaN if N hides the exon's site."""
    loss = _probability(loss_terms(evidence) @ weights.loss)
    gain = _probability(gain_terms(evidence) @ weights.gain)
    return np.where(evidence.rearranged, 1, 1 - (1 - loss) * (1 - gain))


def without_genes(change: NDArray) -> NDArray:
    """The score of a site's loss or gain, where nothing says which sites are used."""
    return change


def verdicts(scores: NDArray) -> NDArray[np.int64]:
    """Indices into VERDICTS, by the score as it is printed; -1 for NaN."""
    return np.where(np.isnan(scores), -1, np.digitize(scores.round(3), [UNCERTAIN, LIKELY]))
