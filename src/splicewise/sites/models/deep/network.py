"""The network's forward pass. `training/deep/network.py` is its twin."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import kernel
from splicewise.sites.models.context.lanes import aligned_copy
from splicewise.sites.models.context.network import TILE, last_layer, wide_layer
from splicewise.sites.models.deep import coding, features
from splicewise.sites.models.deep.features import CHANNELS
from splicewise.sites.models.deep.gate import CUTOFF
from splicewise.sites.models.deep.pairs import RANGE, RELATIONS, Pairs, find_pairs, voices
from splicewise.sites.models.deep.words import GRAIN, UNKNOWN, Floats, Keys, Text

ROUNDS = 2  # of listening to neighbours; only the last is told about reading frames
KNOTS = (0, 3, 6, 10, 15, 22, 32, 45, 60, 80, 110, 150, 200, 280, RANGE)  # of learned distances
PAIR_FEATURES = 2 * CHANNELS + 1
QUIET = 0.01  # keeps the root of a sum of squares smooth at zero


def distance_basis() -> Floats:
    """For each distance, the weights that interpolate between the knots."""
    columns = [np.interp(np.arange(RANGE + 1), KNOTS, peak) for peak in np.eye(len(KNOTS))]
    return np.stack(columns, axis=1, dtype=np.float32)


def layer_shapes(width: int, pair_width: int) -> dict[str, tuple[int, int]]:
    """The inputs and outputs of each layer."""
    shapes = {"donor": (features.FEATURES, width), "acceptor": (features.FEATURES, width)}
    for step in range(ROUNDS + 1):
        extra = (0, pair_width, pair_width + coding.SITE_FEATURES)[step]
        shapes |= {f"{step}.up": (width + extra, width), f"{step}.down": (width, width)}
        shapes[f"{step}.odds"] = width, 1
        if step:
            shapes[f"{step}.sites"] = width, 2 * pair_width
            shapes[f"{step}.pairs"] = PAIR_FEATURES + coding.MEASURES * (step == ROUNDS), pair_width
    return shapes


class Network:
    """Weights by name. A layer is a matrix whose last row is its bias."""

    def __init__(self, arrays: Mapping[str, NDArray]) -> None:
        self.arrays = dict(arrays)
        self.width, self.pair_width = arrays["donor"].shape[1], arrays["1.pairs"].shape[1]
        if self.width % TILE or self.pair_width % TILE:
            raise ValueError(f"the widths are not multiples of {TILE}")
        # Reshaping checks the sizes, which the kernels take on trust.
        self._layers = {
            name: aligned_copy(arrays[name].reshape(inputs + 1, outputs))
            for name, (inputs, outputs) in layer_shapes(self.width, self.pair_width).items()
        }
        self._words = arrays["words"].astype(np.int32).reshape(UNKNOWN + 1, CHANNELS)
        self._coding = arrays["coding"].astype(np.int32).reshape(UNKNOWN + 1, 2)
        knots = arrays["distances"].reshape(ROUNDS, RELATIONS, len(KNOTS), self.pair_width)
        by_distance = distance_basis() @ knots.astype(np.float32)
        self._distances = by_distance.reshape(ROUNDS, -1, self.pair_width)

    def __call__(
        self, text: Text, keys: Keys, gate: Floats, listed: NDArray, asked: NDArray, rounds: int
    ) -> Floats:
        """The log odds of the `asked` rows of sorted sites. Only `listed` sites have a say."""
        count = len(keys)
        acceptor = keys & 1 == 1
        donors = count - np.count_nonzero(acceptor)
        rows = np.where(acceptor, donors + acceptor.cumsum(), (~acceptor).cumsum()) - 1
        inputs = np.empty((count, features.FEATURES), np.float32)
        middles = features.describe(text, keys, gate, self._words, rows, inputs)
        first = [self._apply("donor", inputs[:donors]), self._apply("acceptor", inputs[donors:])]
        state = self._refine(0, np.concatenate(first), rows, [])
        own_odds = self._odds(0, state) + gate
        voice = voices(np.where(listed, gate, np.float32(CUTOFF)), own_odds)

        row_of = np.arange(count)  # where each site's state is
        for step in range(1, rounds + 1):
            listening = (voice > 0) & (step < rounds)
            listening[asked] = True
            listeners = np.flatnonzero(listening)
            pairs = find_pairs(text.ends, keys, voice, listeners)
            between = np.empty((len(pairs.own), len(self._layers[f"{step}.pairs"]) - 1), np.float32)
            _describe_pairs(middles, own_odds, pairs.own, pairs.other, pairs.scale, between)
            extras = []
            if step == ROUNDS:
                sums = coding.frame_sums(text, self._coding)
                measures = coding.of_pairs(sums, keys[pairs.own], keys[pairs.other])
                between[:, PAIR_FEATURES:] = measures
                extras.append(coding.of_sites(text, sums, keys[listeners]))
            heard = self._listen(step, state, row_of, pairs, between, listeners)
            state = self._refine(step, state, row_of[listeners], [heard, *extras])
            row_of[listeners] = np.arange(len(listeners))
        return self._odds(rounds, state) + gate[asked]

    def _apply(self, name: str, inputs: Floats, rectify: bool = False) -> Floats:
        layer = self._layers[name]
        return wide_layer(inputs, layer[:-1], layer[-1], rectify)

    def _normal(self, state: Floats, rows: NDArray, extras: int = 0) -> Floats:
        inputs = np.empty((len(rows), self.width + extras), np.float32)
        _normalise(state, rows, inputs)
        return inputs

    def _refine(self, step: int, state: Floats, rows: NDArray, extras: list[Floats]) -> Floats:
        inputs = self._normal(state, rows, sum(extra.shape[1] for extra in extras))
        if extras:
            np.concatenate(extras, axis=1, out=inputs[:, self.width :])
        refined = self._apply(f"{step}.down", self._apply(f"{step}.up", inputs, rectify=True))
        refined += state[rows]
        return refined

    def _odds(self, step: int, state: Floats) -> Floats:
        layer = self._layers[f"{step}.odds"]
        return last_layer(state, layer[:-1], layer[-1])

    def _listen(
        self,
        step: int,
        state: Floats,
        row_of: NDArray,
        pairs: Pairs,
        between: Floats,
        listeners: NDArray,
    ) -> Floats:
        involved = np.zeros(len(row_of), bool)
        involved[listeners] = involved[pairs.other] = True
        sites = self._apply(f"{step}.sites", self._normal(state, row_of[involved]))
        place = involved.cumsum() - 1
        heard = np.full((len(listeners), self.pair_width), QUIET, np.float32)
        _add_squares(
            sites,
            self._apply(f"{step}.pairs", between),
            self._distances[step - 1],
            (place[pairs.own], place[pairs.other], pairs.relation),
            pairs.weight,
            np.searchsorted(listeners, pairs.own),
            heard,
        )
        return np.sqrt(heard, out=heard)


@kernel
def _normalise(state: Floats, rows: NDArray, out: Floats) -> None:
    """Each row to mean 0 and variance 1. Eight partial sums in a fixed order vectorise."""
    width = state.shape[1]
    parts = np.empty((2, 8), np.float32)
    for at in range(len(rows)):
        row, target = state[rows[at]], out[at]
        parts[:] = 0
        for first in range(0, width, 8):
            for lane in range(8):
                value = row[np.uint64(first + lane)]
                parts[0, lane] += value
                parts[1, lane] += value * value
        mean = square = np.float32(0)
        for lane in range(8):
            mean, square = mean + parts[0, lane], square + parts[1, lane]
        mean /= np.float32(width)
        scale = np.float32(1 / np.sqrt(max(square / width - mean * mean, 0) + 1e-5))
        for column in range(width):
            target[column] = (row[column] - mean) * scale


@kernel
def _describe_pairs(
    middles: NDArray, odds: Floats, own: NDArray, other: NDArray, scale: Floats, out: Floats
) -> None:
    """The words between two sites, in the columns of their side, and the other's lead."""
    for pair in range(len(own)):
        row, first, second = out[pair], middles[own[pair]], middles[other[pair]]
        factor = scale[pair] * np.float32(GRAIN)
        ahead = np.float32(factor > 0)
        for channel in range(CHANNELS):
            value = np.float32(np.int32(second[channel] - first[channel])) * factor
            row[channel], row[CHANNELS + channel] = value * ahead, value - value * ahead
        row[2 * CHANNELS] = min(max(odds[other[pair]] - odds[own[pair]], -16), 16) / 4


@kernel
def _add_squares(
    sites: Floats,
    between: Floats,
    distances: Floats,
    rows: tuple[NDArray, NDArray, NDArray],
    weight: Floats,
    listener: NDArray,
    heard: Floats,
) -> None:
    width = heard.shape[1]
    for pair in range(len(weight)):
        own, other = sites[rows[0][pair]], sites[rows[1][pair], width:]
        distance, shared, total = distances[rows[2][pair]], between[pair], heard[listener[pair]]
        for unit in range(width):
            value = own[unit] + other[unit] + distance[unit] + shared[unit]
            value = max(value, np.float32(0)) * weight[pair]
            total[unit] += value * value
