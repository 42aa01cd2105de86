"""k-means finds only a local minimum, so run it from several starts."""

from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.clustering.kmeans import kmeans, wcss
from playground.textbook.ties import argmin, magnitude

MOST_ITERATIONS = 100


class Clustering(NamedTuple):
    centroids: Array  # (k, d)
    clusters: Array  # (n,)
    wcss: float


def best_kmeans(
    X: Array, starts: Array, scales: Array | float = 0
) -> tuple[int, Clustering]:
    """The run that ends with the least WCSS, and its result. starts: (runs, k, d)."""
    centroids = starts.copy()
    clusters = np.full((len(starts), len(X)), -1)
    running = np.arange(len(starts))
    # The runs iterate side by side, and each drops out when it has converged.
    for _ in range(MOST_ITERATIONS):
        before = centroids[running]
        (assigned,), (moved,) = islice(kmeans(X, before, scales), 2)
        clusters[running] = assigned
        centroids[running] = moved
        running = running[(moved != before).any(axis=(1, 2))]
        if not len(running):
            break
    totals = [wcss(X, *run) for run in zip(centroids, clusters, strict=True)]
    scale = squares_scale(max(totals), len(X), magnitude(scales))
    best = argmin(np.array(totals), scale)
    return best, Clustering(centroids[best], clusters[best], totals[best])


def plus_plus_starts(X: Array, k: int, runs: int, rng: np.random.Generator) -> Array:
    """(runs, k, d) k-means++ starts, drawn side by side."""
    rows = [rng.integers(len(X), size=runs)]
    squared = np.full((runs, len(X)), np.inf)
    for _ in range(k - 1):
        to_latest = scipy.spatial.distance.cdist(X[rows[-1]], X, "sqeuclidean")
        squared = np.minimum(squared, to_latest)
        cumulative = squared.cumsum(axis=1)
        draws = rng.random((runs, 1)) * cumulative[:, -1:]
        rows.append((cumulative > draws).argmax(axis=1))
    return X[np.transpose(rows)]


def squares_scale(total: float, terms: int, scale: float) -> float:
    """For ties: the scale of a `total` of squared distances, each of this `scale`."""
    return total + scale * (terms * total) ** 0.5
