"""Differentiates `features.describe`, for training."""

import numpy as np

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
    SPAN,
    WIDTH,
    exon_codons,
    intron_edge,
    running_sums,
)
from splicewise.sites.models.context.lanes import LANES, Floats, load, spread, store


@kernel
def describe_backward(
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
