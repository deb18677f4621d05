"""A small fully connected network with one output."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from splicewise.compiled import inline, tight
from splicewise.sites.models.context.lanes import (
    LANES,
    Floats,
    aligned,
    aligned_copy,
    if_greater,
    load,
    multiply_add,
    spread,
    store,
)

TILE = 2 * LANES  # hidden layers are a multiple of this wide


@inline
def _put(outputs: Floats, offset: int, low: Floats, high: Floats, floor: float) -> None:
    least = spread(floor)
    store(outputs, offset, if_greater(low, least, low, least))
    store(outputs, offset + LANES, if_greater(high, least, high, least))


@tight
def _wide_layer(
    inputs: Floats, weights: Floats, bias: Floats, floor: float, outputs: Floats
) -> None:
    rows, (depth, width) = len(inputs), weights.shape
    for a in range(0, rows, 4):
        b, c, d = min(a + 1, rows - 1), min(a + 2, rows - 1), min(a + 3, rows - 1)
        for column in range(0, width, TILE):
            a0 = b0 = c0 = d0 = load(bias, column)
            a1 = b1 = c1 = d1 = load(bias, column + LANES)
            for k in range(depth):
                low = load(weights, k * width + column)
                high = load(weights, k * width + column + LANES)
                value = spread(inputs[a, k])
                a0, a1 = multiply_add(value, low, a0), multiply_add(value, high, a1)
                value = spread(inputs[b, k])
                b0, b1 = multiply_add(value, low, b0), multiply_add(value, high, b1)
                value = spread(inputs[c, k])
                c0, c1 = multiply_add(value, low, c0), multiply_add(value, high, c1)
                value = spread(inputs[d, k])
                d0, d1 = multiply_add(value, low, d0), multiply_add(value, high, d1)
            _put(outputs, a * width + column, a0, a1, floor)
            _put(outputs, b * width + column, b0, b1, floor)
            _put(outputs, c * width + column, c0, c1, floor)
            _put(outputs, d * width + column, d0, d1, floor)


@tight
def _output_layer(inputs: Floats, weights: Floats, bias: Floats, outputs: Floats) -> None:
    outputs[:] = bias[0]
    for k in range(len(weights)):
        for row in range(len(inputs)):
            outputs[row] += inputs[row, k] * weights[k, 0]


def wide_layer(inputs: Floats, weights: Floats, bias: Floats, rectify: bool = False) -> Floats:
    """`inputs @ weights + bias`, for a width that is a multiple of `TILE`.

    BLAS is no faster (80 to 85 GFLOPS for both on one core), and rounds a row by its place in the
    batch, so that a score would depend on what else is scored.
    """
    outputs = aligned(len(inputs), len(bias))
    _wide_layer(inputs, weights, bias, 0.0 if rectify else -np.inf, outputs)
    return outputs


def last_layer(inputs: Floats, weights: Floats, bias: Floats) -> Floats:
    """The same for a single output."""
    outputs = np.empty(len(inputs), np.float32)
    _output_layer(inputs, weights, bias, outputs)
    return outputs


class Network:
    """Rectified hidden layers, then a linear one."""

    def __init__(self, weights: Sequence[NDArray], biases: Sequence[NDArray]) -> None:
        self.weights = [aligned_copy(layer) for layer in weights]
        self.biases = [np.ascontiguousarray(layer, np.float32) for layer in biases]

    def __call__(self, inputs: Floats) -> Floats:
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            inputs = wide_layer(inputs, weights, bias, rectify=True)
        return last_layer(inputs, self.weights[-1], self.biases[-1])

    def to_arrays(self, prefix: str) -> dict[str, Floats]:
        """Each layer as one matrix, whose last row is its bias."""
        layers = enumerate(zip(self.weights, self.biases, strict=True))
        return {f"{prefix}.layer{index}": np.vstack(layer) for index, layer in layers}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], prefix: str, inputs: int) -> Self:
        count = sum(name.startswith(f"{prefix}.layer") for name in arrays)
        layers = [arrays[f"{prefix}.layer{index}"] for index in range(count)]
        # The kernels check no bounds, so a file's shapes are checked here.
        widths = [layer.shape[1] for layer in layers]
        chained = [len(layer) - 1 for layer in layers] == [inputs, *widths[:-1]]
        if not chained or widths[-1] != 1 or any(width % TILE for width in widths[:-1]):
            raise ValueError(f"the layers of '{prefix}' do not fit together")
        return cls([layer[:-1] for layer in layers], [layer[-1] for layer in layers])
