"""Local regression: fit a line to the k points nearest to x, and read it at x."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.neighbours.distances import minkowski
from playground.textbook.neighbours.knn import Chosen, Distance, Weighting, k_smallest
from playground.textbook.neighbours.weights import triangular
from playground.textbook.ties import TOLERANCE, zeroed

RIDGE = 1e-9  # makes the equations solvable where the points do not fix every slope
RIDGE_SCALE = 10 * RIDGE / TOLERANCE  # of the error that it leaves, per unit of result


class LinearFit(NamedTuple):
    x_mean: Array  # (…, d)
    y_mean: Array  # (…)
    slopes: Array  # (…, d)

    def at(self, x: Array) -> Array:
        rise = (self.slopes * (x - self.x_mean)).sum(axis=-1)
        return zeroed(self.y_mean + rise, RIDGE_SCALE * np.abs(self.y_mean))


class Fitted(NamedTuple):
    line: LinearFit
    prediction: float


def local_regression(
    X: Array,
    y: Array,
    x: Array,
    k: int,
    distance: Distance = minkowski,
    weigh: Weighting = triangular,
) -> Iterator[Chosen | Fitted]:
    """X: (n, d) training points. y: (n,) their values. x: (d,) a new point."""
    distances = distance(X, x)
    nearest = k_smallest(distances, k)
    weights = weigh(distances[nearest])
    yield Chosen(nearest, distances[nearest], weights)

    line = weighted_least_squares(X[nearest], y[nearest], weights)
    prediction = float(line.at(x))
    yield Fitted(line, prediction)


def weighted_least_squares(X: Array, y: Array, weights: Array) -> LinearFit:
    """X: (…, k, d). y, weights: (…, k). Leading axes hold many fits at once."""
    w = weights / weights.sum(axis=-1, keepdims=True)
    columns = np.ascontiguousarray(X.swapaxes(-1, -2))
    offsets = columns - columns[..., :1]  # exactly 0 for a constant column
    shift = np.einsum("...dk,...k->...d", offsets, w)
    offsets -= shift[..., None]
    x_mean = X[..., 0, :] + shift
    y_mean = np.einsum("...k,...k->...", y, w)

    weighted = offsets * w[..., None, :]
    S_xx = weighted @ offsets.swapaxes(-1, -2)
    S_xy = weighted @ (y - y_mean[..., None])[..., None]
    ridge = np.where(S_xx > 0, RIDGE * S_xx, 1) * np.eye(X.shape[-1])
    slopes = np.linalg.solve(S_xx + ridge, S_xy)[..., 0]
    return LinearFit(x_mean, y_mean, slopes)
