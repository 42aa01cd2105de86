"""Nearest centroid: sum up each class by its centre, and say the nearest one."""

from collections.abc import Callable

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.ties import at_most, levelled, zeroed


def class_centroids(
    X: Array, y: Array, centre: Callable[..., Array] = np.mean, scales: Array | int = 0
) -> Array:
    """(k, d). centre: np.mean for Euclidean distance, np.median for Manhattan."""
    offsets = X - X[0]  # so that a long sum of large numbers loses no digits
    classes = range(y.max() + 1)
    centroids = X[0] + [centre(offsets[y == c], axis=0) for c in classes]
    return with_ties_equal(centroids, scales)


def nearest_centroid(
    X: Array, centroids: Array, metric: str = "euclidean", scales: Array | int = 0
) -> Array:
    """(n,) classes. metric: "euclidean" or "cityblock". The first wins a tie."""
    scores = NEARNESS[metric](X, centroids, scales)
    return scores.argmax(axis=1)


def distances_to(
    X: Array, centroids: Array, metric: str, scales: Array | int = 0
) -> Array:
    """(n, k)"""
    distances = scipy.spatial.distance.cdist(X, centroids, metric)
    return zeroed(distances, np.sum(scales))


def euclidean_nearness(X: Array, centroids: Array, scales: Array | int) -> Array:
    """−‖x − μ‖² without the ‖x‖² that all share. It is linear: borders are straight."""
    X = X - centroids[0]
    centroids = centroids - centroids[0]
    scores = 2 * X @ centroids.T - (centroids**2).sum(axis=1)
    reach = np.ptp(centroids, axis=0)
    scale = np.abs(X) @ (scales * (reach > 0)) + (reach * scales).sum()
    return levelled(scores, scale[:, None])


def manhattan_nearness(X: Array, centroids: Array, scales: Array | int) -> Array:
    distances = distances_to(X, centroids, "cityblock")
    return levelled(-distances, np.sum(scales) + distances[:, :1])


NEARNESS = {"euclidean": euclidean_nearness, "cityblock": manhattan_nearness}


def with_ties_equal(centroids: Array, scales: Array | int) -> Array:
    """Coordinates that are equal by hand become those of the first class with them."""
    same = at_most(np.abs(centroids[:, None] - centroids), 0, scales)
    return zeroed(np.take_along_axis(centroids, same.argmax(axis=1), axis=0), scales)
