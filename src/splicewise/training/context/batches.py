"""Draws training windows around true and false sites, altered so that none is memorised."""

from typing import NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from splicewise.errors import DataError
from splicewise.formats.dna import BREAK, Bases, N, reverse_complement
from splicewise.genome.motifs import Junctions
from splicewise.sites.models.context.features import REACH
from splicewise.sites.models.context.gate import Gate, Passed
from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.records import rooms_around
from splicewise.sites.models.context.scorer import ContextScorer
from splicewise.training.examples import Examples

TRUE, FALSE = 100, 400  # windows in a batch
MUTATED = 0.03  # of the bases, outside the core
CROPPED = 0.1  # of the flanks, as at the end of a read
ANTISENSE = 0.1  # the weight of decoys from the other strand of genes, which users scan too
MOST_ANTISENSE = 30_000_000  # bases
HARD = (-2, 6)  # the range of a guide's bits over which a decoy is drawn ever more often
DECOY_WEIGHT = 3  # with a guide; nearer the balance of a real gene, where decoys abound
LABELS = np.repeat(np.array([1, 0], np.float32), [TRUE, FALSE])
_OFFSETS = np.arange(-REACH, REACH + 1, dtype=np.int16)
_CORE = slice(REACH - 20, REACH + 12)


def preference(scores: Floats) -> Floats:
    """The log of how much more often a decoy is drawn: those with a good core teach the most."""
    return (np.minimum(scores, 9) / 4).astype(np.float32)


class _Pool(NamedTuple):
    """Labelled candidates that pass the gate, and the bases on each side up to a record's end."""

    junctions: Junctions
    scores: Floats
    rooms: NDArray[np.int16]

    @classmethod
    def of(cls, bases: Bases, junctions: Junctions, gate: Gate) -> Self:
        passed = gate.sift(bases, junctions)[2]
        return cls(
            *passed, np.minimum(rooms_around(bases, passed.junctions), REACH).astype(np.int16)
        )


class Strands(NamedTuple):
    """The examples' bases, then the other strand of every `stride`-th gene, between margins."""

    padded: Bases
    stride: int

    @classmethod
    def of(cls, examples: Examples) -> Self:
        stride = 1 + int(examples.lengths[examples.complete].sum()) // MOST_ANTISENSE
        chosen = examples.complete & (examples.complete.cumsum() % stride == 0)
        antisense = reverse_complement(examples.bases[np.repeat(chosen, examples.lengths + 1)])
        margin = np.full(REACH + 1, BREAK, np.uint8)
        return cls(np.concatenate([margin[1:], examples.bases, antisense, margin]), stride)


class Batches:
    def __init__(self, examples: Examples, strands: Strands, gate: Gate) -> None:
        self.bases, sense = strands.padded[REACH : -REACH - 1], len(examples.bases)
        false = examples.false[gate.site]
        if examples.complete.any():
            # Decoys with whole flanks can be cropped to match any true site; short ones cannot.
            false = false[
                examples.within(examples.complete | (examples.lengths >= 2 * REACH), false)
            ]
        false = np.append(false, gate.passing(self.bases[sense:]).junctions + sense)
        self.core = gate.scorer.window
        self.windows = sliding_window_view(strands.padded, len(_OFFSETS))
        self.true, self.false = (
            _Pool.of(self.bases, at, gate) for at in (examples.true[gate.site], false)
        )
        if not len(self.true.junctions) or not len(self.false.junctions):
            raise DataError(f"too few true or false {gate.site}s to train the context model")
        shares = np.exp(preference(self.false.scores), dtype=np.float64)
        shares[self.false.junctions >= sense] *= ANTISENSE * strands.stride
        self.shares = shares / shares.sum()
        self.cumulative, self.weights = self.shares.cumsum(), np.ones(len(shares), np.float32)

    def follow(self, guide: ContextScorer) -> None:
        """Draw the decoys that `guide` rates highly more often, and weigh them that much less."""
        bits = guide.score_at(self.bases, self.false.junctions)
        often = np.exp2(bits.clip(*HARD) / 2)
        often /= self.shares @ often
        self.cumulative, self.weights = (self.shares * often).cumsum(), DECOY_WEIGHT / often

    def draw(self, rng: np.random.Generator) -> tuple[Bases, Passed, Floats]:
        """Packed windows in the order of `LABELS`, the site in the middle of each, its weight."""
        size = len(LABELS)
        true = rng.integers(len(self.true.junctions), size=size)
        false = np.searchsorted(self.cumulative[:-1], rng.random(FALSE))
        junctions = np.append(self.true.junctions[true[:TRUE]], self.false.junctions[false])
        scores = np.append(self.true.scores[true[:TRUE]], self.false.scores[false])
        # Decoys lose as much context as true sites lack, or its length would give the label away.
        rooms = self.true.rooms[true]
        rooms[TRUE:] = np.minimum(rooms[TRUE:], self.false.rooms[false])
        shorter = rng.integers(self.core, REACH, (size, 2), np.int16)
        rooms = np.where(rng.random((size, 2)) < CROPPED, np.minimum(rooms, shorter), rooms)

        windows = self.windows[junctions]
        core = windows[:, _CORE].copy()
        mutated = rng.integers(windows.size, size=int(MUTATED * windows.size))
        windows.ravel()[mutated] = rng.integers(4, size=len(mutated), dtype=np.uint8)
        windows[:, _CORE] = core
        windows[(-rooms[:, :1] > _OFFSETS) | (rooms[:, 1:] <= _OFFSETS)] = N
        windows[:, -1] = BREAK
        weights = np.append(LABELS[:TRUE], self.weights[false])
        return windows.ravel(), Passed(np.arange(size) * len(_OFFSETS) + REACH, scores), weights
