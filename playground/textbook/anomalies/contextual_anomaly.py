"""Contextual anomalies: a value y is judged against those of its k peers.

A point's peers are its nearest others in the context alone, which leaves y out.
peers_y: (…, k) their values.
"""

from collections.abc import Callable

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.ties import zeroed

Summary = Callable[[Array], tuple[Array, Array]]


def deviation(y: Array, usual: Array, spread: Array, scale: float = 0) -> Array:
    gap = zeroed(np.abs(y - usual), scale)
    score = gap / spread
    return score


def usual_and_spread(
    peers_y: Array, summary: Summary, floor: float, scale: float = 0
) -> tuple[Array, Array]:
    """With no `floor`, peers that all agree would make any other y infinitely odd."""
    usual, spread = summary(peers_y)
    spread = np.maximum(spread, floor)
    return zeroed(usual, scale), spread


def mean_and_sd(peers_y: Array) -> tuple[Array, Array]:
    return peers_y.mean(axis=-1), peers_y.std(axis=-1)


def median_and_mad(peers_y: Array) -> tuple[Array, Array]:
    """The median absolute deviation is scaled to equal the SD of a Gaussian."""
    median = np.median(peers_y, axis=-1)
    mad = np.median(np.abs(peers_y - median[..., None]), axis=-1)
    return median, mad / scipy.special.ndtri(0.75)
