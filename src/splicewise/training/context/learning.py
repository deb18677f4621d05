"""Gradient descent for the small networks of the context model."""

import math
from collections.abc import Sequence

import numpy as np

from splicewise.sites.models.context.lanes import Floats
from splicewise.sites.models.context.network import Network


class Pass:
    """One forward pass through a network, remembered so that it can be differentiated."""

    def __init__(
        self, network: Network, inputs: Floats, rng: np.random.Generator, dropout: float = 0.0
    ) -> None:
        self.network = network
        self.layers = [inputs]
        self.derivatives: list[Floats] = []
        for weights, bias in zip(network.weights[:-1], network.biases[:-1], strict=True):
            sums = self.layers[-1] @ weights + bias
            derivatives = (sums > 0).astype(np.float32)
            if dropout and not self.derivatives:
                derivatives *= (rng.random(sums.shape, np.float32) >= dropout) / np.float32(
                    1 - dropout
                )
            self.derivatives.append(derivatives)
            self.layers.append(sums * derivatives)
        self.outputs = self.layers[-1] @ network.weights[-1] + network.biases[-1]

    def backward(self, gradient: Floats) -> tuple[list[Floats], Floats]:
        """From the loss's gradient in the outputs, those in `parameters` and in the inputs."""
        weights, biases = [], []
        for index in reversed(range(len(self.layers))):
            weights.append(self.layers[index].T @ gradient)
            biases.append(gradient.sum(axis=0))
            gradient = gradient @ self.network.weights[index].T
            if index:
                gradient *= self.derivatives[index - 1]
        return weights[::-1] + biases[::-1], gradient


def parameters(network: Network) -> list[Floats]:
    return network.weights + network.biases


def logistic_gradient(logits: Floats, labels: Floats) -> Floats:
    """The gradient of the mean cross-entropy in each logit, as a column."""
    return (0.5 + 0.5 * np.tanh(0.5 * logits) - labels)[:, None] / len(labels)


class AdamW:
    """Updates arrays in place. The rate warms up, then falls to zero along a cosine."""

    def __init__(self, arrays: Sequence[Floats], steps: int, rate: float, decay: float) -> None:
        self.arrays, self.steps, self.rate, self.decay = arrays, steps, rate, decay
        self.means = [np.zeros_like(array) for array in arrays]
        self.squares = [np.zeros_like(array) for array in arrays]
        self.taken = 0

    def step(self, gradients: Sequence[Floats]) -> None:
        self.taken += 1
        done = self.taken / self.steps
        rate = self.rate * min(10 * done, 1) * (1 + math.cos(math.pi * done)) / 2
        unbias = math.sqrt(1 - 0.99**self.taken) / (1 - 0.9**self.taken)
        for array, gradient, mean, square in zip(
            self.arrays, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array *= 1 - rate * self.decay
            array -= rate * unbias * mean / (np.sqrt(square) + 1e-8)
