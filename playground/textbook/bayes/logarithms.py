"""Probabilities are held as logarithms, whose sums cannot underflow as products do."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import levelled

LOG_ZERO = -1e200  # finite, so that sums and differences of it are still numbers
RULED_OUT = -1e150  # a sum below this holds a LOG_ZERO
LOG_SCALE = 1e5  # the rounding error of (x − μ) / σ is large for data such as years


def safe_log(p: Array) -> Array:
    return np.log(p, out=np.full(p.shape, LOG_ZERO), where=p > 0)


def levelled_logs(logs: Array) -> Array:
    """Along the last axis, those that tie by hand for the greatest are made equal."""
    return levelled(logs, LOG_SCALE)
