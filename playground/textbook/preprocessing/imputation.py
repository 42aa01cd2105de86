"""Missing cells, which are NaN: fill a column's with one value, or drop their rows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.preprocessing.decimals import as_by_hand


class Estimated(NamedTuple):
    values: Array | float  # one for each missing cell, or one for all


class Filled(NamedTuple):
    row: int
    value: float


class Dropped(NamedTuple):
    column: int
    dropped: Array  # (n,) whether this column cost the row
    kept: Array  # (n,)


def missing_cells(X: Array) -> Array:
    return np.isnan(X)


def impute(
    x: Array, statistic: Callable[[Array], float]
) -> Iterator[Estimated | Filled]:
    """x: (n,) one column. statistic: such as mean, median or mode."""
    missing = np.isnan(x)
    value = statistic(x[~missing])
    yield Estimated(value)
    for row in np.flatnonzero(missing).tolist():
        yield Filled(row, value)


def mean(x: Array) -> float:
    return float(as_by_hand(x.mean(), x))


def median(x: Array) -> float:
    return float(as_by_hand(np.median(x), x))


def mode(x: Array) -> float:
    """The most frequent value; the smallest of them in a tie."""
    distinct, counts = np.unique(x, return_counts=True)
    return float(distinct[counts.argmax()])


def drop_rows(missing: Array) -> Iterator[Dropped]:
    """missing: (n, d) from `missing_cells`."""
    kept = np.ones(len(missing), bool)
    for column in np.flatnonzero(missing.any(axis=0)).tolist():
        dropped = kept & missing[:, column]
        kept = kept & ~dropped
        yield Dropped(column, dropped, kept)
