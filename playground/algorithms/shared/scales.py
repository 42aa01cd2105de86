"""The sizes that rounding errors follow in a table, for `textbook.ties`, and ties among many values at once."""

from typing import Any

import numpy as np

from playground.core.algorithm import Data
from playground.textbook import ties
from playground.textbook.arrays import Array

SAMPLE = 1_000
STRAY = 1e6  # times a column's median size


def column_scales(data: Data) -> Array:
    """(d,) How large each column's numbers were, before any scaling took an offset from them.

    A stray such as 1e30 for "missing" is left out, or it would make all the other rows tie.
    """
    sizes = np.sort(np.abs(data.X[:: len(data.X) // SAMPLE + 1]), axis=0)
    above_zero = np.minimum((sizes == 0).sum(axis=0), len(sizes) - 1)
    medians = sizes[(above_zero + len(sizes) - 1) // 2, np.arange(sizes.shape[1])]
    largest = np.where(sizes <= STRAY * medians, sizes, 0).max(axis=0)
    return np.asarray(largest + (np.abs(data.scaler.origin / data.scaler.unit) if data.scaler else 0))


def scaling_offset(data: Data, feature: int) -> float:
    """What scaling took off the feature, in its new units. The rounding error of so large a number is still there."""
    return abs(data.scaler.origin[feature] / data.scaler.unit[feature]) if data.scaler else 0


def distance_scale(data: Data) -> float:
    """The error of a distance between two rows follows this plus the distance. Whole numbers subtract exactly."""
    fractional = (np.rint(data.X) != data.X).any(axis=0)
    return ties.magnitude(column_scales(data)[fractional])


def zeroed_squares(total: float, terms: int, scale: float) -> float:
    """A `total` of squared distances: 0 if they are no more than rounding errors."""
    return float(total) if ties.below(0, np.sqrt(total / terms), scale) else 0.0


def snapped(values: Any, limit: float, scale: Any) -> Any:
    """With those that tie with the limit exactly on it."""
    return np.where(ties.at_most(np.abs(values - limit), 0, scale), limit, values)


def equalised(values: Array, scale: Any) -> Array:
    """With those that tie made exactly equal. `scale` is one number, or one for each value."""
    order = values.argsort(kind="stable")
    ascending, scales = values[order], np.broadcast_to(scale, values.shape)[order]
    rises = np.ones(len(values), bool)
    rises[1:] = ties.below(ascending[:-1], ascending[1:], np.maximum(scales[:-1], scales[1:]))
    level = np.empty_like(values)
    level[order] = ascending[rises][rises.cumsum() - 1]
    return level
