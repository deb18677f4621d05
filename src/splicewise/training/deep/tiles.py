"""Cuts genes into tiles, and draws batches of them, altered so that none is memorised."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splicewise.formats.dna import BREAK, N
from splicewise.sites.models.deep import features
from splicewise.sites.models.deep.gate import Gate
from splicewise.sites.models.deep.words import Floats, Keys, Text
from splicewise.training.deep.coding import STOP_CODONS
from splicewise.training.examples import UNLABELLED, Examples

SPAN = 1024  # the bases of a tile whose sites are judged
MARGIN = 256  # on each side, where sites only have their say
BORDER = MARGIN + features.REACH
LENGTH = SPAN + 2 * BORDER  # a multiple of 16, as the network's running sums need
MUTATED = 0.02  # of the bases, on average, outside the cores of real sites
STOPS = 0.004  # new stop triplets for each base, so that one more says little about an exon
CROPPED = 0.06  # of the tiles, as if from a read or a minigene
RAREST = 0.08  # the chance in each pass of a tile that has nothing left to teach


class Batch(NamedTuple):
    text: Text
    clean: Text  # before it was altered: its reading frames are whole
    keys: Keys
    gate_odds: Floats
    targets: Floats
    weights: Floats  # 0 for a site that is not judged


class Tiles:
    """Each pass takes every tile with a real site, and others by how hard they proved last time."""

    def __init__(self, examples: Examples, gate: Gate) -> None:
        self.bases, self.marks, self.gate = examples.bases, examples.marks, gate
        counts = -(-examples.lengths // SPAN) * examples.complete
        record = np.repeat(np.arange(len(examples)), counts)
        low = examples.starts[record]
        starts = low + SPAN * (np.arange(len(record)) - (counts.cumsum() - counts)[record])
        labelled = np.logical_or.reduceat(self.marks != UNLABELLED, starts)
        self.real = np.logical_or.reduceat((self.marks != 0) & (self.marks != UNLABELLED), starts)
        high = low + examples.lengths[record]
        self.starts, self.low, self.high, self.real = (
            column[labelled] for column in (starts, low, high, self.real)
        )
        self.chances = np.where(self.real, 1, 0.25)

    def one_pass(self, size: int, rng: np.random.Generator) -> NDArray[np.intp]:
        """A row of tiles for each batch."""
        tiles = rng.permutation(np.flatnonzero(rng.random(len(self.starts)) < self.chances))
        return np.resize(tiles, (max(len(tiles) // size, 1), size))

    def note(self, tiles: NDArray, batch: Batch, probabilities: Floats) -> None:
        """Record how much belief the network wasted on each tile."""
        belief = np.bincount(
            (batch.keys >> 1) // LENGTH, probabilities * (batch.weights > 0), len(tiles)
        )
        self.chances[tiles] = np.where(self.real[tiles], 1, (1.2 * np.sqrt(belief)).clip(RAREST, 1))

    def batch(self, tiles: NDArray, rng: np.random.Generator | None = None) -> Batch:
        """Without `rng`, the tiles are as they were, and all count alike."""
        bases = np.full((len(tiles), LENGTH), N, np.uint8)
        marks = np.full(bases.shape, UNLABELLED, np.int8)
        for at, tile in enumerate(tiles.tolist()):
            origin = self.starts[tile] - BORDER
            low, high = max(self.low[tile], origin), min(self.high[tile], origin + LENGTH)
            if rng and rng.random() < CROPPED:
                low, high = self._crop(tile, low, high, rng)
            bases[at, low - origin : high - origin] = self.bases[low:high]
            marks[at, low - origin : high - origin] = self.marks[low:high]
        bases[:, -1] = BREAK
        clean = Text.of(bases.ravel())
        text = Text.of(_altered(bases, marks, rng).ravel()) if rng else clean
        keys, odds = self.gate.shortlist(text)
        row, column = np.divmod(keys >> 1, LENGTH)
        kept = (column > features.REACH) & (column < LENGTH - features.REACH)
        keys, odds, row, column = keys[kept], odds[kept], row[kept], column[kept]
        mark = marks[row, column]
        judged = (mark != UNLABELLED) & (column >= BORDER) & (column < BORDER + SPAN)
        weights = judged / self.chances[tiles][row] if rng else judged
        targets = judged * (mark * (1 - 2 * (keys & 1))).clip(0) / 100
        return Batch(text, clean, keys, odds, targets.astype("f4"), weights.astype("f4"))

    def _crop(self, tile: int, low: int, high: int, rng: np.random.Generator) -> tuple[int, int]:
        start = self.starts[tile]
        own = self.marks[start : min(start + SPAN, high)]
        real = np.flatnonzero((own != 0) & (own != UNLABELLED))
        centre = start + (rng.choice(real) if len(real) else rng.integers(len(own)))
        before, after = rng.integers(30, 400, 2)
        return max(low, centre - before), min(high, centre + after)


def _altered(bases: NDArray, marks: NDArray, rng: np.random.Generator) -> NDArray:
    """A copy with random bases and stop triplets, wherever they would break no real site."""
    altered = bases.ravel().copy()
    free = altered < N
    real = np.flatnonzero((marks != 0) & (marks != UNLABELLED))
    donor = marks.ravel()[real] > 0
    for junctions, core in ((real[donor], np.arange(-4, 7)), (real[~donor], np.arange(-16, 3))):
        free[(junctions[:, None] + core).clip(0, len(free) - 1)] = False

    def places(rate: float) -> NDArray:
        counts = (2 * rate * LENGTH * rng.random(len(bases))).astype(int)
        firsts = np.repeat(np.arange(len(bases)) * LENGTH, counts)
        return firsts + rng.integers(LENGTH - 3, size=len(firsts))

    at = places(MUTATED)
    at = at[free[at]]
    altered[at] ^= rng.integers(1, 4, len(at), np.uint8)
    at = places(STOPS)[:, None] + np.arange(3)
    at = at[free[at].all(axis=1)]
    altered[at] = STOP_CODONS[rng.integers(3, size=len(at))]
    return altered
