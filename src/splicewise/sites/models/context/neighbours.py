"""What the plausible sites around a site say about it.

Real sites come in a pattern: an acceptor and a donor bound an exon with an open reading frame,
nothing better competes for either end, and the frame carries on in the next exon. Features are
laid out from the site's exon side to its intron side, so that donors and acceptors share them.
"""

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, tight
from splicewise.formats.dna import A, Bases, C, G, T
from splicewise.genome.motifs import Junctions
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.records import rooms_around

SHORTEST_EXON, LONGEST_EXON = 15, 600
SHORTEST_INTRON = 50
EVEN = 9  # about the score of a site that is as likely real as not
EDGES = (8, 25, 70, 180, 400, 1200, 3500, 10_000)  # of the distance bins
MOST_NEIGHBOURS = 128  # on each side, which bounds the work in tandem repeats
REACH = EDGES[-1] + LONGEST_EXON + 3

_EXON = 8  # the count of features that `_pair_up` gives
_BINS = _EXON + 4  # where each group of features starts
_CHAIN = _BINS + 4 * len(EDGES)
VISIBLE = _CHAIN + 12  # the last two: how much sequence lies on each side
FEATURES = VISIBLE + 2


@inline
def _open_lengths(bases: Bases, junction: int, step: int, room: int, lengths: NDArray) -> None:
    """How far the exon can run without a stop codon, by the phase at `junction`.

    The phase is the count of bases of a split codon that lie before the junction.
    """
    for phase in range(3):
        length = 3 + (phase if step < 0 else -phase % 3)
        while length <= room:
            at = junction - length if step < 0 else junction + length - 3
            second, third = bases[at + 1], bases[at + 2]
            if (bases[at] == T) & (
                ((second == A) & ((third == A) | (third == G))) | ((second == G) & (third == A))
            ):
                break
            length += 3
        lengths[phase] = length - 1


@tight
def _pair_up(
    bases: Bases,
    junctions: Junctions,
    steps: NDArray,
    scores: Floats,
    odds: Floats,
    rooms: NDArray,
    exons: Floats,
    phases: Floats,
    partners: NDArray,
    lengths: NDArray,
) -> None:
    """For each site: features of its best exons, the chance of each phase, and its partner."""
    count = len(junctions)
    for site in range(count):
        step, weights = steps[site], phases[site]
        room = min(rooms[site, 0], LONGEST_EXON)
        _open_lengths(bases, junctions[site], step, room, lengths)
        weights[:] = 1.0
        best = total = 0.0
        for rank in range(1, MOST_NEIGHBOURS + 1):
            other = site + step * rank
            if not 0 <= other < count or abs(junctions[other] - junctions[site]) > room:
                break
            length = abs(junctions[other] - junctions[site])
            if steps[other] == step or length < SHORTEST_EXON:
                continue
            typical = min(length / 70, 1.0, (170 / length) ** 2)
            frames = 0
            for phase in range(3):
                if length <= lengths[phase]:
                    weights[phase] += odds[other] * typical
                    frames += 1
            weight = odds[other] * typical * (1.0 if frames else 0.1)
            total += weight
            if weight > best:
                best, partners[site] = weight, other
                exons[site, 0] = scores[other] / 8
                exons[site, 1] = np.log(length / 130)
                exons[site, 2] = frames > 0
                exons[site, 3] = length % 3 == 0
                exons[site, 4] = length / 200 * (frames > 0)
        exons[site, 5] = np.log2(1 + total) / 8
        total = weights[0] + weights[1] + weights[2]
        exons[site, 6] = np.log2(total / 3) / 8
        exons[site, 7] = max(lengths[0], lengths[1], lengths[2]) / 400
        for phase in range(3):
            weights[phase] /= total


@tight
def _look_around(
    bases: Bases,
    junctions: Junctions,
    steps: NDArray,
    scores: Floats,
    chances: Floats,
    rooms: NDArray,
    features: Floats,
    phases: Floats,
    partners: NDArray,
) -> None:
    count = len(junctions)
    for site in range(count):
        row, junction, step = features[site], junctions[site], steps[site]
        row[_EXON] = scores[site] / 4
        row[_EXON + 1] = step
        row[_EXON + 2] = step < 0 and bases[junction + 1] == C
        partner = partners[site]
        if partner >= 0:
            row[_EXON + 3] = partners[partner] == site
        for side in range(2):
            way = step if side == 0 else -step
            room = min(rooms[site, side], EDGES[-1])
            row[VISIBLE + side] = np.log(EDGES[-1] / (room + 20)) / 4 if room < EDGES[-1] else 0
            # The next exon lies past this one, and its facing end is the one to match in phase.
            end = partner if side == 0 and partner >= 0 else site
            beyond = abs(junctions[end] - junction) + SHORTEST_INTRON
            chain = _CHAIN + 6 * side
            none_yet, place = 1.0, 0
            for rank in range(1, MOST_NEIGHBOURS + 1):
                other = site + way * rank
                if not 0 <= other < count or abs(junctions[other] - junction) > room:
                    break
                distance = abs(junctions[other] - junction)
                while distance > EDGES[place]:
                    place += 1
                column = _BINS + 4 * place + 2 * side + (steps[other] == step)
                row[column] = max(row[column], scores[other] / 8)
                if distance < beyond:
                    continue
                chance = chances[other]
                row[chain] += chance
                if steps[other] == way:
                    match = -1.0
                    for phase in range(3):
                        match += 3 * phases[end, phase] * phases[other, phase]
                    row[chain + 1] += none_yet * chance
                    row[chain + 2] += none_yet * chance * match
                    row[chain + 3] += none_yet * chance * (distance < 2000)
                    row[chain + 4] += none_yet * chance * match * (distance < 2000)
                else:
                    row[chain + 5] += none_yet * chance
                none_yet *= 1 - chance
            row[chain] = np.log1p(row[chain])


def describe(bases: Bases, junctions: Junctions, steps: NDArray, scores: Floats) -> Floats:
    """A row of features for each plausible site, given in order along one strand.

    `steps` points at the exon: -1 for a donor, +1 for an acceptor.
    """
    rooms = rooms_around(bases, junctions)
    rooms[steps > 0] = rooms[steps > 0, ::-1]  # the exon side first
    odds = np.exp2(np.minimum(scores, 30))
    features = np.zeros((len(junctions), FEATURES), np.float32)
    found = features, np.empty((len(junctions), 3), np.float32), np.full(len(junctions), -1)
    _pair_up(bases, junctions, steps, scores, odds, rooms, *found, np.empty(3, np.int64))
    _look_around(bases, junctions, steps, scores, odds / (odds + 2**EVEN), rooms, *found)
    return features
