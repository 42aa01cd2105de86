"""What ensembles have in common: samples of the rows, and counting votes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import TOLERANCE

Model = Any  # has predict(X), and for some ensembles probabilities(X)
Learner = Callable[[Array], Model]  # each ensemble says what it is trained on


def count_votes(predicted: Sequence[Array], weights: Sequence[float], k: int) -> Array:
    """(k, n) Each member gives its whole weight to the class that it predicts."""
    votes = np.zeros((k, *predicted[0].shape))
    for classes, weight in zip(predicted, weights, strict=True):
        for c in range(k):
            votes[c] += weight * (classes == c)
    return votes


def resample_by_weight(weights: Array, rng: np.random.Generator) -> Array:
    """(n,) rows. Evenly spaced draws give each its due copies, to within one."""
    n = len(weights)
    order = rng.permutation(n)
    draws = (np.arange(n) + rng.random()) / n * weights.sum()
    return np.sort(order[np.searchsorted(weights[order].cumsum()[:-1], draws, "right")])


def fraction_of(whole: int, fraction: float) -> int:
    """Rounded down, but at least 1. In floats 0.7 · 90 is under 63."""
    return max(1, int(fraction * whole * (1 + TOLERANCE)))
