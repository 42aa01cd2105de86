"""How well each point sits in its cluster."""

from dataclasses import dataclass

import numpy as np
import scipy

from playground.textbook import ties
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Closeness:
    """For each point: a, the mean distance to the rest of its cluster, and b, that to the `next_best` cluster."""

    a: Array
    b: Array
    next_best: Array
    silhouettes: Array


def closeness(X: Array, clusters: Array, scale: float = 0) -> Closeness:
    present, own, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    sums = np.column_stack([scipy.spatial.distance.cdist(X, X[clusters == each]).sum(axis=1) for each in present])
    points, means = np.arange(len(X)), sums / sizes
    a = sums[points, own] / (sizes[own] - 1).clip(1)
    means[points, own] = np.inf
    b = means.min(axis=1)
    lead = ties.zeroed(b - a, scale + b)
    scored = (sizes[own] > 1) & (lead != 0)  # a lone point scores 0, by convention
    silhouettes = np.divide(lead, np.maximum(a, b), out=np.zeros(len(X)), where=scored)
    return Closeness(a, b, present[ties.argmin(means, scale + b[:, None])], silhouettes)
