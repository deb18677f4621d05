"""Which sites each site hears from: the partners that could close its exon, and its competitors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.sites.models.deep.gate import CUTOFF
from splicewise.sites.models.deep.words import Floats, Keys

RANGE = 400
RELATIONS = 8  # each of the two kinds, and the side
MOST = 16  # on each side, which bounds the work in tandem repeats
FAINT = -7.0  # a site has no say at or below these log odds of its own


class Pairs(NamedTuple):
    own: NDArray[np.int64]  # sorted
    other: NDArray[np.int64]
    relation: NDArray[np.int64]  # RELATIONS blocks of a row for each distance
    weight: Floats
    scale: Floats  # turns the difference of two running sums into a feature; < 0 looking back


def voices(gate_odds: Floats, own_odds: Floats) -> Floats:
    """The weight of each site's say. It fades in, so a small edit cannot cause a jump."""
    return ((own_odds - FAINT) / 2).clip(0, 1) * (gate_odds - np.float32(CUTOFF)).clip(0, 1)


def find_pairs(ends: NDArray, keys: Keys, voice: Floats, listeners: NDArray[np.int64]) -> Pairs:
    """For each listener, the sites of its record within RANGE that have a voice."""
    speakers = np.flatnonzero(voice > 0)
    own, other = _list_pairs(keys >> 1, np.searchsorted(ends, keys >> 1), listeners, speakers)
    first, second = keys[own], keys[other]
    distance, ahead = np.abs((second >> 1) - (first >> 1)), second > first
    relation = ((first & 1) * 4 + (second & 1) * 2 + ahead) * (RANGE + 1) + distance
    fade = np.minimum((RANGE - np.arange(RANGE + 1, dtype=np.float32)) / 50, 1)
    scale = (np.arange(RANGE + 1, dtype=np.float32) + 10) ** -0.6
    signed = np.where(ahead, scale[distance], -scale[distance])
    return Pairs(own, other, relation, voice[other] * fade[distance], signed)


@kernel
def _list_pairs(
    junctions: NDArray, records: NDArray, listeners: NDArray, speakers: NDArray
) -> tuple[NDArray, NDArray]:
    found, count = np.empty((2, 2 * MOST * len(listeners)), np.int64), 0
    ahead = 0
    for own in listeners:
        while ahead < len(speakers) and speakers[ahead] <= own:
            ahead += 1
        behind = ahead - (ahead > 0 and speakers[ahead - 1] == own)
        for other in speakers[max(behind - MOST, 0) : ahead + MOST]:
            near = abs(junctions[other] - junctions[own]) < RANGE
            if near and other != own and records[other] == records[own]:
                found[0, count], found[1, count] = own, other
                count += 1
    return found[0, :count], found[1, :count]
