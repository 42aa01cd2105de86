"""k nearest neighbours for regression: the mean value of the k points nearest to x."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.textbook.arrays import Array
from playground.textbook.neighbours.distances import minkowski
from playground.textbook.neighbours.knn import Chosen, Distance, Weighting, k_smallest
from playground.textbook.neighbours.weights import uniform
from playground.textbook.ties import zeroed


class Averaged(NamedTuple):
    prediction: float


def knn_regression(
    X: Array,
    y: Array,
    x: Array,
    k: int,
    distance: Distance = minkowski,
    weigh: Weighting = uniform,
    scale: float = 0,
) -> Iterator[Chosen | Averaged]:
    """X: (n, d) training points. y: (n,) their values. x: (d,) a new point."""
    distances = distance(X, x)
    nearest = k_smallest(distances, k)
    weights = weigh(distances[nearest])
    yield Chosen(nearest, distances[nearest], weights)

    prediction = float(weighted_mean(y[nearest], weights, scale))
    yield Averaged(prediction)


def weighted_mean(values: Array, weights: Array, scale: float = 0) -> Array:
    """Σ w y / Σ w, along the last axis."""
    return zeroed((weights * values).sum(axis=-1) / weights.sum(axis=-1), scale)
