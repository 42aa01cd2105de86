"""How unsure a model is of each point: 0 if it is certain. P: (n, k) probabilities.

The third usual measure is the entropy of P.
"""

import numpy as np

from playground.textbook.arrays import Array


def least_confidence(P: Array) -> Array:
    return 1 - P.max(axis=1)


def smallest_margin(P: Array) -> Array:
    return 1 - margin(P)


def margin(P: Array) -> Array:
    """The lead of the likeliest class over the next."""
    *_, second, first = np.sort(P, axis=1).T
    return first - second
