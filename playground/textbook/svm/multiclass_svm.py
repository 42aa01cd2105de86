"""The multiclass SVM of Crammer and Singer (2001): all classes' weights at once.

A point's own class should outscore its best rival by 1, and what it misses by is its
slack. Unlike one-vs-rest, this trains the very comparison that predicts.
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
from playground.textbook.ties import argmax, settled, zeroed


def multiclass_svm(
    X: Array, y: Array, k: int, C: float, max_rounds: int, scales: Array | float = 0
) -> Rounds:
    """X: (n, d). y: (n,) classes under k. w is W: (k, 1 + d), flat, biases first."""
    scales = np.append(1, np.maximum(np.abs(X).max(axis=0), scales))
    X = np.column_stack([np.ones(len(X)), X])
    violators = partial(multiclass_cut, X, y)
    yield from cutting_planes(violators, C, max_rounds, np.tile(scales, k))


def multiclass_cut(X: Array, y: Array, w: Array) -> Cut:
    """Each violator pulls its own class's weights, and pushes its rival's away."""
    W = w.reshape(-1, X.shape[1])
    rival, lead = best_rivals(X @ W.T, y)
    violating = hinge(lead) > 0
    one_hot = np.eye(len(W))
    signs = one_hot[y[violating]] - one_hot[rival[violating]]
    return Cut((signs.T @ X[violating]).ravel(), violating.sum())


def best_rivals(scores: Array, y: Array) -> tuple[Array, Array]:
    """scores: (n, k). Each point's best other class, and its own class's lead."""
    rows, scale = np.arange(len(y)), solved_scale(scores)
    others = scores.copy(order="F")  # numpy is slow along short rows
    others[rows, y] = -np.inf
    rival = argmax(others, scale)
    lead = zeroed(scores[rows, y] - scores[rows, rival], scale)
    return rival, lead


def hinge(lead: Array) -> Array:
    return np.maximum(0, zeroed(1 - lead, solved_scale(lead)))


def class_scores(X: Array, W: Array, origin: Array | float = 0) -> Array:
    """(n, k): the highest wins. W was trained on points measured from `origin`."""
    scores = W[:, 0] + (X - origin) @ W[:, 1:].T
    return settled(scores, class_score_scale(X, W, origin)[:, None])


def class_score_scale(X: Array, W: Array, origin: Array | float) -> Array:
    sizes = np.abs(W).max(axis=0)
    return 100 * (sizes[0] + (np.abs(X) + np.abs(origin)) @ sizes[1:])
