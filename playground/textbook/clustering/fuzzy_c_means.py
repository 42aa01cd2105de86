"""Fuzzy c-means: every point belongs to every cluster, by a degree u."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import moved_apart, random_points
from playground.textbook.ties import at_most, zeroed


class Shared(NamedTuple):
    u: Array  # (n, k), each row adding up to 1


class Moved(NamedTuple):
    centres: Array  # (k, d)


class Converged(NamedTuple):
    u: Array


def fuzzy_c_means(
    X: Array, centres: Array, m: float, tol: float, scales: Array | float = 0
) -> Iterator[Shared | Moved | Converged]:
    """X: (n, d). centres: (k, d) where to start. As m nears 1 it becomes k-means."""
    previous = None
    while True:
        u = memberships(X, centres, m)
        if previous is not None and at_most(np.abs(u - previous).max(), tol, 1):
            yield Converged(u)
            return
        yield Shared(u)

        weights = u**m
        centres = zeroed(weighted_means(X, weights, centres), scales)
        yield Moved(centres)
        previous = u


def memberships(X: Array, centres: Array, m: float) -> Array:
    """u ∝ d^(−2 / (m − 1)), taken relative to the nearest so that none overflows."""
    squared = np.maximum(squared_gaps(X, centres), 1e-300)
    closeness = (squared.min(axis=1, keepdims=True) / squared) ** (1 / (m - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


def weighted_means(X: Array, weights: Array, centres: Array) -> Array:
    """Σ w x / Σ w. A centre that nothing pulls on stays where it is."""
    totals = weights.sum(axis=0)[:, None]
    pulls = weights.T @ (X - X[0])  # from a nearby origin, to keep precision
    return np.where(totals > 0, X[0] + pulls / np.where(totals > 0, totals, 1), centres)


def objective(X: Array, centres: Array, u: Array, m: float) -> float:
    """J = Σ uᵐ ‖x − c‖², which neither half-step can raise."""
    return float((u**m * squared_gaps(X, centres)).sum())


def squared_gaps(X: Array, centres: Array) -> Array:
    offsets = X - centres[:, None]
    return np.einsum("knd,knd->kn", offsets, offsets).T


def random_centres(
    X: Array, k: int, rng: np.random.Generator, scales: Array | float = 0
) -> Array:
    """Beside points, since with a high m a centre right on one never leaves it."""
    points = random_points(X, k, rng)
    others = X[rng.choice(len(X), k, replace=False)]
    centres = moved_apart(0.85 * points + 0.15 * others, X, rng)
    return zeroed(centres, scales)
