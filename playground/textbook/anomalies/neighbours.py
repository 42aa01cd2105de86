"""A point's nearest others, which several detectors judge it by."""

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.ties import argsort, at_most


def nearest_others(X: Array, point: int, k: int, scale: float = 0) -> Array:
    """(k,) rows of X, nearest first. Of those equally far, the earlier is taken."""
    distances = scipy.spatial.distance.cdist(X[[point]], X)[0]
    distances[point] = np.inf  # it is not its own neighbour
    radius = np.partition(distances, k - 1)[k - 1]
    inside = np.flatnonzero(at_most(distances, radius, scale + radius))
    neighbours = inside[argsort(distances[inside], scale + radius)[:k]]
    return neighbours


def neighbour_table(X: Array, k: int, scale: float = 0) -> tuple[Array, Array]:
    """Every point's distances to its neighbours, and their rows. Both are (n, k)."""
    rows = np.array([nearest_others(X, point, k, scale) for point in range(len(X))])
    return np.linalg.norm(X[rows] - X[:, None], axis=2), rows
