"""Classes in order: one score w·x, which thresholds cut into a band for each class."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed


def predict_band(X: Array, w: Array, thresholds: Array) -> Array:
    """(n,) how many of the k − 1 rising thresholds each point's score is above."""
    return (excesses(X, w, thresholds) > 0).sum(axis=1)


def excesses(X: Array, w: Array, thresholds: Array | float) -> Array:
    """w·x − θ, (n, k − 1). A solved w has more rounding error than a given number."""
    scale = 100 * np.abs(X) @ np.abs(w)
    return zeroed((X @ w)[..., None] - thresholds, scale[..., None])
