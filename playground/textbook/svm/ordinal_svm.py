"""The ordinal SVM of Chu and Keerthi (2005), with implicit constraints.

One direction w, and a threshold θ between each class and the next. Every θ wants all
lower classes to score at most θ − 1, and all higher ones at least θ + 1. The
thresholds come out in order by themselves. With two classes this is the linear SVM.
"""

from functools import partial

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.svm.bands import excesses
from playground.textbook.svm.cutting_planes import (
    Cut,
    Rounds,
    cutting_planes,
    solved_scale,
)
from playground.textbook.ties import below, magnitude, zeroed


def ordinal_svm(
    X: Array, y: Array, C: float, max_rounds: int, scales: Array | float = 0
) -> Rounds:
    """X: (n, d). y: (n,) ranks from 0. Each w: (d,) has its `best_thresholds`."""
    scales = np.maximum(np.abs(X).max(axis=0), scales)
    X = X - X.mean(axis=0)  # the thresholds absorb a shift, and this keeps digits
    yield from cutting_planes(partial(ordinal_cut, X, y), C, max_rounds, scales)


def ordinal_slacks(X: Array, y: Array, w: Array, thresholds: Array) -> Array:
    """ξ, (n, k − 1): a point that is two classes out pays at two thresholds."""
    excess = excesses(X, w, thresholds)
    side = np.where(y[:, None] > np.arange(len(thresholds)), 1, -1)
    shortfall = zeroed(1 - side * excess, solved_scale(excess))
    return np.maximum(0, shortfall)


def best_thresholds(scores: Array, y: Array) -> Array:
    """The best θ has as many violators below it, whom a rise helps, as above."""
    thresholds = np.zeros(y.max())
    for j in range(y.max()):
        kinks = np.sort(np.where(y <= j, scores + 1, scores - 1))
        lower = np.count_nonzero(y <= j)
        thresholds[j] = (kinks[lower - 1] + kinks[lower]) / 2
    return zeroed(thresholds, 100 * magnitude(scores))


def ordinal_cut(X: Array, y: Array, w: Array) -> Cut:
    """So violators pair off, and a pair's slack is 2 − w·(upper − lower), without θ."""
    scores = X @ w
    rising, scale = np.argsort(scores, kind="stable"), solved_scale(scores)
    normal, offset = np.zeros(len(w)), 0
    for j in range(y.max()):
        lower, upper = (
            rising[y[rising] <= j][::-1],
            rising[y[rising] > j],
        )  # worst first
        most = min(len(lower), len(upper))
        pairs = int(below(scores[upper[:most]] - scores[lower[:most]], 2, scale).sum())
        normal += X[upper[:pairs]].sum(axis=0) - X[lower[:pairs]].sum(axis=0)
        offset += 2 * pairs
    return Cut(normal, offset)
