"""Two ways to divide one cluster in two. Of m points there are 2^(m−1) − 1 divisions, too many to try for long."""

import math
from functools import cache

import numpy as np

from playground.algorithms.shared.scales import first_greatest
from playground.textbook import ties
from playground.textbook.arrays import Array

TRY_ALL_UP_TO = 10
DIRECTIONS = 12


def splinter(distances: Array, scale: float = 0) -> Array:
    """Macnaughton-Smith's splinter group, as in DIANA: the points that leave, in the order in which they do.

    Of points that tie, the first leaves. One that is equally near to both sides stays.
    """
    size = len(distances)
    if size == 2:
        return np.array([0])
    to_rest, to_splinter = distances.sum(axis=1), np.zeros(size)  # sums of distances, kept up to date
    scale += float(to_rest[to_rest.argmax()])
    leaving = [first_greatest(to_rest, scale)]
    while len(leaving) < size - 1:
        to_rest -= distances[leaving[-1]]
        to_splinter += distances[leaving[-1]]
        to_splinter[leaving[-1]] = np.inf  # it cannot leave twice
        pull = to_rest / (size - len(leaving) - 1) - to_splinter / len(leaving)
        keenest = first_greatest(pull, scale)
        if ties.at_most(pull[keenest], 0, scale):
            break
        leaving.append(keenest)
    return np.array(leaving)


def two_means(X: Array, scale: float = 0) -> Array:
    """One of the two halves with the least WCSS: for certain in a small cluster, and else the best that is found."""
    if len(X) == 2:
        return np.array([1])
    X = X - X[0]  # first, so that the mean is no less precise far from the origin
    X -= X.sum(axis=0) / len(X)
    extent = math.sqrt(np.vdot(X, X) / len(X))
    scale = (scale + extent) * extent * len(X)  # now of a sum of squares
    if len(X) <= TRY_ALL_UP_TO:
        halves = _every_half(len(X))
        return np.flatnonzero(halves[first_greatest(_saving(halves @ X, halves.sum(axis=1), len(X)), scale)])
    half = _best_straight_cut(X, scale)
    for _ in range(100):  # k-means from there, which can only improve on it
        mean, other = X[half].mean(axis=0), X[~half].mean(axis=0)
        nearer = ties.below(0, (X - (mean + other) / 2) @ (mean - other), scale / len(X))
        if np.array_equal(nearer, half) or nearer.all() or not nearer.any():
            break
        half = nearer
    return np.flatnonzero(half)


def _saving(sums: Array, sizes: Array, total: int) -> Array:
    """How far the WCSS of centred points falls if a half with this sum and size is split off."""
    return (sums**2).sum(axis=-1) * total / (sizes * (total - sizes))


@cache
def _every_half(size: int) -> Array:
    """The binary digits of 1, 2, 3, … say which points leave. The last always stays, so no division comes twice."""
    return ((np.arange(1, 2 ** (size - 1))[:, None] >> np.arange(size)) & 1).astype(float)


def _best_straight_cut(X: Array, scale: float) -> Array:
    """Tries every cut across each of a fan of directions, in the plane where the points spread most."""
    plane = X @ np.linalg.svd(X, full_matrices=False)[2][:2].T
    angles = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    orders = np.argsort(plane @ np.array([np.cos(angles), np.sin(angles)])[: plane.shape[1]], axis=0).T
    savings = _saving(plane[orders].cumsum(axis=1)[:, :-1], np.arange(1, len(X)), len(X))
    direction, last = np.unravel_index(first_greatest(savings.ravel(), scale), savings.shape)
    half = np.zeros(len(X), bool)
    half[orders[direction, : last + 1]] = True
    return half
