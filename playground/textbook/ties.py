"""Comparisons that come out as they do by hand, where 0.1 + 0.2 is 0.3.

A float's error follows the size of the numbers that it was computed from, not its own:
2005.3 − 2005 misses 0.3 by far more than 0.1 + 0.2 does. So each function takes that
size as `scale`, a number or an array that broadcasts.
"""

from typing import Any

import numpy as np

from playground.textbook.arrays import Array

TOLERANCE = 1e-14  # of the scale: some fifty roundings
SUMMED = (
    100  # a sum over many rows has this many times the rounding error of its result
)


def magnitude(*arrays: Any) -> float:
    """The scale of sums and differences of these numbers."""
    return max(
        float(np.fmax.reduce(np.abs(each), axis=None, initial=0)) for each in arrays
    )


def zeroed(values: Any, scale: Any) -> Any:
    """With an exact 0 wherever rounding error is all that is left."""
    return values * (abs(values) > TOLERANCE * scale) + 0.0  # adding 0 turns −0 into 0


def at_most(values: Any, limit: Any, scale: Any) -> Any:
    return values <= limit + TOLERANCE * scale


def below(values: Any, limit: Any, scale: Any) -> Any:
    return values < limit - TOLERANCE * scale


def argmin(values: Array, scale: Any, axis: int = -1) -> Any:
    """The first of those that tie for the least."""
    return at_most(values, values.min(axis=axis, keepdims=True), scale).argmax(
        axis=axis
    )


def argmax(values: Array, scale: Any, axis: int = -1) -> Any:
    """The first of those that tie for the greatest."""
    return argmin(-values, scale, axis)


def argsort(values: Array, scale: Any) -> Array:
    """Along the last axis, least first. Those that tie keep their order."""
    order = values.argsort(axis=-1, kind="stable")
    ascending = np.take_along_axis(values, order, axis=-1)
    ranks = np.zeros(values.shape, int)
    rises = ~at_most(ascending[..., 1:], ascending[..., :-1], scale)
    ranks[..., 1:] = rises.cumsum(axis=-1)
    return np.take_along_axis(order, np.lexsort((order, ranks)), axis=-1)


def levelled(values: Array, scale: Any) -> Array:
    """With those that tie for the greatest along the last axis made equal."""
    # numpy is slow along short rows
    top = np.ascontiguousarray(np.moveaxis(values, -1, 0)).max(axis=0)[..., None]
    return np.where(at_most(top, values, scale), top, values)


def settled(scores: Array, scale: Any) -> Array:
    """Scores, (n, groups), `zeroed` and `levelled`."""
    return levelled(zeroed(scores, scale), scale)
