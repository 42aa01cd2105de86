"""Anomalies by clustering: normal is being near the centre of a large cluster.

After He, Xu and Deng (2003). A small cluster cannot vouch for its own members, so a
clump of anomalies is found as a whole.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.ties import at_most, zeroed


class Sized(NamedTuple):
    large: Array  # (k,) True or False for each cluster


class Measured(NamedTuple):
    cluster: int
    scores: Array  # (n,) so far; NaN for the clusters still to come


def cluster_anomaly(
    X: Array, centroids: Array, clusters: Array, min_share: float, scale: float = 0
) -> Iterator[Sized | Measured]:
    """X: (n, d). centroids, (k, d), and clusters, (n,), are the result of k-means."""
    sizes = np.bincount(clusters, minlength=len(centroids))
    large = (sizes > 0) & at_most(min_share, sizes / len(X), 1)
    large[sizes.argmax()] = True  # something has to be normal
    yield Sized(large)

    scores = np.full(len(X), np.nan)
    for cluster in np.flatnonzero(sizes).tolist():
        members = clusters == cluster
        scores[members] = zeroed(to_nearest(X[members], centroids[large]), scale)
        yield Measured(cluster, scores.copy())


def to_nearest(X: Array, centroids: Array) -> Array:
    return scipy.spatial.distance.cdist(X, centroids).min(axis=1)
