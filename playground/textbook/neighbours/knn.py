"""k nearest neighbours: the k training points nearest to x vote on its class."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.neighbours.distances import minkowski
from playground.textbook.neighbours.weights import uniform
from playground.textbook.ties import levelled

Distance = Callable[[Array, Array], Array]
Weighting = Callable[[Array], Array]


class Measured(NamedTuple):
    distances: Array  # (n,)


class Chosen(NamedTuple):
    rows: Array  # (k,) nearest first
    distances: Array  # (k,)
    weights: Array  # (k,)


class Voted(NamedTuple):
    votes: Array  # (classes,)
    winner: int


def knn(
    X: Array,
    y: Array,
    x: Array,
    k: int,
    distance: Distance = minkowski,
    weigh: Weighting = uniform,
    vote_scale: Callable[[Array], Any] = len,
) -> Iterator[Measured | Chosen | Voted]:
    """X: (n, d) training points. y: (n,) their classes. x: (d,) a new point."""
    distances = distance(X, x)
    yield Measured(distances)

    nearest = k_smallest(distances, k)
    weights = weigh(distances[nearest])
    yield Chosen(nearest, distances[nearest], weights)

    votes = np.bincount(y[nearest], weights, minlength=y.max() + 1)
    votes = levelled(votes, vote_scale(distances[nearest]))
    winner = int(votes.argmax())  # the first class wins a tie
    yield Voted(votes, winner)


def k_smallest(distances: Array, k: int) -> Array:
    """distances.argsort()[:k] without sorting the rest. The earlier row wins a tie."""
    last = min(k, len(distances)) - 1
    close = np.flatnonzero(distances <= np.partition(distances, last)[last])
    return close[distances[close].argsort(kind="stable")[:k]]
