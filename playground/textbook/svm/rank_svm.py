"""The ranking SVM (Herbrich, Graepel and Obermayer, 2000; Joachims, 2002).

Of any two points, the one of higher rank should score 1 more: w·(xᵢ − xⱼ) ≥ 1 − ξ.
That is a linear SVM on the differences, without a bias.
"""

from functools import partial

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.svm.cutting_planes import (
    Cut,
    Rounds,
    cutting_planes,
    solved_scale,
)
from playground.textbook.ties import TOLERANCE, magnitude, zeroed


def rank_svm(
    X: Array, y: Array, C: float, max_rounds: int, scales: Array | float = 0
) -> Rounds:
    """X: (n, d). y: (n,) ranks from 0. w is (d,)."""
    scales = np.maximum(np.abs(X).max(axis=0), scales)
    X = X - X.mean(axis=0)  # differences ignore a shift, and this keeps digits
    yield from cutting_planes(partial(ranking_cut, X, y), C, max_rounds, scales)


def ranking_cut(X: Array, y: Array, w: Array) -> Cut:
    """Σ (xᵢ − xⱼ) over the violated pairs, from how often each point is i and j."""
    scores = X @ w
    as_i, as_j = pairs_short_of(1 - TOLERANCE * solved_scale(scores), scores, y)
    return Cut((as_i - as_j) @ X, as_i.sum())


def pairs_short_of(lead: float, scores: Array, y: Array) -> tuple[Array, Array]:
    """In how many pairs with a smaller lead each point is the higher, and the lower.

    Sorting counts them without listing the pairs, of which there can be millions.
    """
    as_i, as_j = np.zeros((2, len(y)))
    for rank in range(1, y.max() + 1):
        allowed, lower = scores[y == rank] - lead, scores[y < rank]
        as_i[y == rank] = len(lower) - np.sort(lower).searchsorted(allowed, "right")
        as_j[y < rank] += np.sort(allowed).searchsorted(lower, "left")
    return as_i, as_j


def size_thresholds(scores: Array, y: Array) -> Array:
    """To name classes: if the first has 20 points, it gets the 20 lowest scores."""
    ranked = np.sort(scores)
    ends = np.bincount(y).cumsum()[:-1]
    return zeroed((ranked[ends - 1] + ranked[ends]) / 2, 100 * magnitude(scores))
