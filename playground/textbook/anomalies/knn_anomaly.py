"""Anomalies by distance: a point is strange if even its nearest neighbours are far.

distances: (…, k) from each point to its neighbours, nearest first.
"""

from playground.textbook.arrays import Array


def kth_distance(distances: Array) -> Array:
    score = distances[..., -1]
    return score


def mean_distance(distances: Array) -> Array:
    score = distances.mean(axis=-1)
    return score
