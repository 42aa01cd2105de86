"""Choosing k: cluster with each k in turn, score the result, and pick from the curve.

`fit(k)` clusters X. Of the k that tie, the smallest is chosen.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.clustering.restarts import Clustering
from playground.textbook.clustering.scores import calinski_harabasz, silhouette
from playground.textbook.ties import argmax, magnitude, zeroed

Fit = Callable[[int], Clustering]


class Clustered(NamedTuple):
    clustering: Clustering


class Scored(NamedTuple):
    score: float | None  # None where it is undefined
    deviation: float = 0


class Chosen(NamedTuple):
    k: int


def elbow(
    fit: Fit, ks: range, scale: float = 0
) -> Iterator[Clustered | Scored | Chosen]:
    curve = []
    for k in ks:
        clustering = fit(k)
        yield Clustered(clustering)
        curve.append(clustering.wcss)
        yield Scored(clustering.wcss)
    sag = below_chord(np.array(curve))
    yield Chosen(ks[argmax(sag, scale)])


def below_chord(curve: Array) -> Array:
    """How far each value lies under the straight line from the first to the last."""
    return np.linspace(curve[0], curve[-1], len(curve)) - curve


def highest_score(
    fit: Fit, ks: range, score: Callable[[Clustering], float | None], scale: float = 1
) -> Iterator[Clustered | Scored | Chosen]:
    scores = {}
    for k in ks:
        clustering = fit(k)
        yield Clustered(clustering)
        if (value := score(clustering)) is not None:
            scores[k] = value
        yield Scored(value)
    curve = np.array(list(scores.values()))
    best = argmax(curve, scale * magnitude(curve, 1))
    yield Chosen(list(scores)[best])


def mean_silhouette(X: Array, clustering: Clustering, scale: float = 0) -> float | None:
    if not 1 < len(clustering.centroids) < len(X):
        return None
    s = silhouette(X, clustering.clusters, scale).s
    return float(zeroed(s.mean(), 1))


def variance_ratio(X: Array, clustering: Clustering) -> float | None:
    k = len(clustering.centroids)
    if k == 1 or clustering.wcss == 0:
        return None
    bcss = X.var(axis=0).sum() * len(X) - clustering.wcss
    return calinski_harabasz(bcss, clustering.wcss, len(X), k)
