"""The radial basis kernel, in NumPy alone so that predicting needs no scikit-learn."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


def standardise(values: NDArray, centre: Matrix, scale: Matrix, unit_length: bool) -> Matrix:
    """Centre and scale the columns, and then the rows if they are to have unit length.

    Unit length keeps a protein of extreme composition near those that it exaggerates.
    """
    scaled = (values - centre) * scale
    if unit_length:
        scaled /= np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-12)
    return scaled


def squared_distances(first: Matrix, second: Matrix) -> Matrix:
    """Between each row of `first` and each of `second`, by one matrix product.

    >>> squared_distances(np.array([[0.0, 0.0]]), np.array([[3.0, 4.0]])).tolist()
    [[25.0]]
    """
    distances = first @ second.T
    distances *= -2
    distances += np.square(first).sum(axis=1)[:, None]
    distances += np.square(second).sum(axis=1)
    return distances


def rbf_kernel(distances: Matrix, gamma: float) -> Matrix:
    """exp(-gamma x distance), floored where subnormal numbers would slow all that follows."""
    exponents = distances * np.float32(-gamma)
    return np.exp(np.maximum(exponents, -60, out=exponents), out=exponents)
