"""How well each point sits in its cluster."""

from dataclasses import dataclass

import numpy as np

from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.scores import silhouette


@dataclass(frozen=True, eq=False)
class Closeness:
    """For each point: a, the mean distance to the rest of its cluster, and b, that to the `next_best` cluster."""

    a: Array
    b: Array
    next_best: Array
    silhouettes: Array


def closeness(X: Array, clusters: Array, scale: float = 0) -> Closeness:
    s, a, b, to_others = silhouette(X, clusters, scale)
    next_best = np.unique(clusters)[ties.argmin(to_others, scale + b[:, None])]
    return Closeness(a, b, next_best, s)
