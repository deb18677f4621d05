"""Scores a site from its surroundings: a short-window gate, a linear screen, then a network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splicewise.formats.dna import Bases
from splicewise.genome.motifs import (
    EXON_SIDE,
    as_bases,
    as_junctions,
)
from splicewise.sites.models.context.features import (
    EXON_ROWS,
    FEATURES,
    REACH,
    SCREEN,
    WIDTH,
    WORDS,
    describe,
)
from splicewise.sites.models.context.gate import FLOOR, Gate, Passed
from splicewise.sites.models.context.lanes import LANES, Floats, aligned_copy
from splicewise.sites.models.context.network import Network
from splicewise.sites.models.context.records import record_ends

DIRECT = 0.4  # the weight with which the gate's score bypasses the network
_BATCH = 4096


@dataclass
class ContextScorer:
    """Scores are log2 odds against the background rate of real sites among candidates."""

    gate: Gate
    partner_gate: Gate
    vectors: Floats
    exon_weights: Floats
    network: Network
    screen: Floats
    to_bits: Floats  # the slope and intercept that turn raw outputs into scores

    def __post_init__(self) -> None:
        self.window = self.gate.scorer.window
        self.reach = REACH
        self.vectors = aligned_copy(self.vectors)

    def score_at(self, bases: Bases, junctions: ArrayLike) -> Floats:
        bases, junctions = as_bases(bases), as_junctions(junctions)
        order = np.argsort(junctions, kind="stable")
        scores, rows, passed = self.gate.sift(bases, junctions[order])
        scores[rows] = self.score_passed(bases, passed, self.partner_gate.passing(bases))
        scores[order] = scores.copy()
        return scores

    def score_passed(self, bases: Bases, passed: Passed, partners: Passed) -> Floats:
        """The network's scores, given the sorted candidates of both kinds that passed."""
        ends, step = record_ends(bases), EXON_SIDE[self.gate.site]
        bits = np.empty_like(passed.scores)
        for first in range(0, len(bits), _BATCH):
            rows = slice(first, first + _BATCH)
            batch = Passed(passed.junctions[rows], passed.scores[rows])
            weights = self.vectors, self.exon_weights, self.screen
            raw, kept, features = describe(bases, ends, step, batch, partners, *weights)
            raw[kept] = self.network(features) + np.float32(DIRECT) * batch.scores[kept]
            bits[rows] = self.to_bits[0] * raw + self.to_bits[1]
        return np.log2(np.exp2(np.minimum(bits, 100)) + np.float32(2**FLOOR))

    def to_arrays(self) -> dict[str, NDArray]:
        return {
            "vectors": self.vectors,
            "exon_weights": self.exon_weights,
            "screen": self.screen,
            "to_bits": self.to_bits,
            **self.gate.to_arrays("gate"),
            **self.network.to_arrays("network"),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], gate: Gate, partner_gate: Gate) -> Self:
        # Reshaping checks the sizes, which the kernels take on trust.
        vectors = arrays["vectors"].astype(np.float32).reshape(WORDS + 1, WIDTH)
        exon_weights = arrays["exon_weights"].astype(np.float32).reshape(EXON_ROWS, LANES)
        screen, to_bits = arrays["screen"].astype(np.float32).reshape(SCREEN), arrays["to_bits"]
        network = Network.from_arrays(arrays, "network", FEATURES)
        return cls(gate, partner_gate, vectors, exon_weights, network, screen, to_bits)
