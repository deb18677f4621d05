"""Differentiates `features.describe`, for training."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from splicewise.compiled import kernel
from splicewise.formats.dna import Bases
from splicewise.genome.motifs import Junctions
from splicewise.sites.models.context.features import (
    BEYOND,
    BIN_SCALES,
    BODY,
    CODONS,
    EDGES,
    EXON_AT,
    FRAME_SCALE,
    FRAMES_AT,
    LENGTH,
    LENGTH_BIN,
    MARGIN,
    PARTNER,
    REACH,
    ROUTES,
    SCREEN,
    SPAN,
    WIDTH,
    describe,
    exon_codons,
    intron_edge,
    running_sums,
)
from splicewise.sites.models.context.gate import Passed
from splicewise.sites.models.context.lanes import LANES, Floats, load, spread, store
from splicewise.sites.models.context.records import record_ends

_KEEP_ALL = np.zeros(SCREEN, np.float32)


# This takes 2.4 ms a batch, there and back. In plain PyTorch, the running sums alone take 38.
class Describe(torch.autograd.Function):
    """The features of sites in the middle of windows, from word vectors and exon weights."""

    @staticmethod
    def forward(
        context: Any,
        vectors: Tensor,
        exon_weights: Tensor,
        windows: Bases,
        step: int,
        sites: Passed,
        partners: Passed,
    ) -> Tensor:
        weights = vectors.detach().numpy(), exon_weights.detach().numpy()
        routes = np.empty((len(sites.junctions), ROUTES, LANES), np.float32)
        context.given = windows, step, sites.junctions, *partners, *weights, routes
        ends = record_ends(windows)
        found = describe(windows, ends, step, sites, partners, *weights, _KEEP_ALL, routes)
        return torch.from_numpy(found.features)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        given: list[Any] = [*context.given, gradients[0].contiguous().numpy()]
        found = _describe_backward(*given)
        return *map(torch.from_numpy, found), None, None, None, None


@kernel
def _describe_backward(
    bases: Bases,
    step: int,
    junctions: Junctions,
    partners: Junctions,
    partner_scores: Floats,
    vectors: Floats,
    exon_weights: Floats,
    routes: Floats,
    gradients: Floats,
) -> tuple[Floats, Floats]:
    """From the loss's gradients in the features, its gradients in `vectors` and `exon_weights`.

    Each junction is the middle of its own record, with `REACH` bases on each side.
    """
    in_vectors, in_weights = np.zeros_like(vectors), np.zeros_like(exon_weights)
    count, centre = 2 * SPAN + 1, SPAN
    sums, in_sums = np.empty((count, WIDTH), np.float32), np.zeros((count, WIDTH), np.float32)
    words = np.empty(count, np.int32)
    for row in range(len(junctions)):
        junction = junctions[row]
        running_sums(
            bases, junction - SPAN, count, junction - REACH, junction + REACH, vectors, sums, words
        )
        for lane in range(LANES):
            for part in range(len(BIN_SCALES)):
                gradient = gradients[row, part * LANES + lane] * BIN_SCALES[part]
                in_sums[centre + EDGES[part + 1], lane] += gradient
                in_sums[centre + EDGES[part], lane] -= gradient
            other = int(routes[row, len(CODONS) + 1, lane])
            length = step * (partners[other] - junction) if other >= 0 else 0
            for part in range(len(CODONS) + (other >= 0)):
                codons = CODONS[part] if part < len(CODONS) else exon_codons(length)
                gradient = gradients[row, FRAMES_AT + part * LANES + lane] * step * FRAME_SCALE
                near = centre + step * (MARGIN + int(routes[row, part, lane]))
                in_sums[near + step * 3 * codons, LANES + lane] += gradient
                in_sums[near, LANES + lane] -= gradient
            if other < 0:
                continue
            gradient = gradients[row, EXON_AT + lane]
            in_weights[LENGTH + length // LENGTH_BIN, lane] += gradient
            in_weights[PARTNER, lane] += gradient * partner_scores[other]
            edge = centre
            for part in range(len(BEYOND)):
                previous, edge = edge, centre + step * intron_edge(length, part)
                in_weights[BODY + part, lane] += gradient * (
                    sums[edge, lane] - sums[previous, lane]
                )
                in_sums[edge, lane] += gradient * exon_weights[BODY + part, lane]
                in_sums[previous, lane] -= gradient * exon_weights[BODY + part, lane]

        # A word counts in every later running sum, so its gradient is a running sum from the end.
        total = this = after = last = zero = spread(0.0)
        for t in range(count - 1, -1, -1):
            at = words[t] * WIDTH
            store(in_vectors, at, load(in_vectors, at) + total)
            store(in_vectors, at + LANES, load(in_vectors, at + LANES) + this)
            total = total + load(in_sums, t * WIDTH)
            this, after, last = after, last, this + load(in_sums, t * WIDTH + LANES)
            store(in_sums, t * WIDTH, zero)
            store(in_sums, t * WIDTH + LANES, zero)
    return in_vectors, in_weights
