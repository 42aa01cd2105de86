"""From scores to alarms. `scores` is (n,), and higher is stranger."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import below, zeroed


def rank(scores: Array) -> Array:
    """The rows, strangest first."""
    order = np.argsort(-scores, kind="stable")
    return order


def threshold_for(scores: Array, contamination: float) -> float:
    """The quantile that leaves this share of the points above it."""
    place = (1 - contamination) * (len(scores) - 1)
    if not zeroed(place - round(place), len(scores)):  # exactly on a score
        return float(np.sort(scores)[round(place)])
    return float(np.quantile(scores, 1 - contamination))


def flag(scores: Array, threshold: float, scale: Array | float = 0) -> Array:
    """A score that ties with the threshold is spared."""
    flagged = below(threshold, scores, scale + scores)
    return flagged
