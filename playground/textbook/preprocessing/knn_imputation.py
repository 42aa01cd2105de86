"""Fill a missing cell from its donors: the most similar rows that have the column."""

from collections.abc import Iterator

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.preprocessing.decimals import as_by_hand
from playground.textbook.preprocessing.imputation import Estimated, Filled, mean, mode
from playground.textbook.ties import argmin, magnitude

DONORS = 5
MOST_CANDIDATES = 2_000
FAR = 1e300  # the distance of a row with no cell in common


def knn_impute(X: Array, j: int, categorical: Array) -> Iterator[Estimated | Filled]:
    """X: (n, d), whose column j is to be filled. categorical: (d,) booleans."""
    rows = np.flatnonzero(np.isnan(X[:, j]))
    values = from_donors(X[rows], X, j, categorical)
    yield Estimated(values)
    for row, value in zip(rows.tolist(), values, strict=True):
        yield Filled(row, value)


def from_donors(queries: Array, X: Array, j: int, categorical: Array) -> Array:
    """(m,) column j for the queries, (m, d): their donors' mean, or mode."""
    known = X[~np.isnan(X[:, j]), j]
    values = np.full(len(queries), mode(known) if categorical[j] else mean(known))
    comparable = np.flatnonzero(~np.isnan(queries).all(axis=1))
    for batch in np.array_split(comparable, len(comparable) // 1000 + 1):
        given = X[donors(queries[batch], X, j, categorical), j]
        if categorical[j]:
            values[batch] = [mode(each) for each in given]
        else:
            values[batch] = as_by_hand(given.mean(axis=1), known)
    return values


def donors(queries: Array, X: Array, j: int, categorical: Array) -> Array:
    """(m, ≤ DONORS) rows of X, nearest first. The earlier row wins a tie."""
    candidates = np.flatnonzero(~np.isnan(X[:, j]))[:MOST_CANDIDATES]
    distances, scale = mean_squared_gaps(queries, X[candidates], categorical)
    nearest = []
    for _ in range(min(DONORS, len(candidates))):
        nearest.append(argmin(distances, scale))
        distances[np.arange(len(queries)), nearest[-1]] = np.inf
    return candidates[np.column_stack(nearest)]


def mean_squared_gaps(A: Array, B: Array, categorical: Array) -> tuple[Array, float]:
    """Over the cells that both rows have, and the scale of its rounding errors.

    Numbers are compared in standard deviations, categories as equal or not.
    """
    total, shared = np.zeros((2, len(A), len(B)))
    scale = 1.0
    for a, b, is_category in zip(A.T, B.T, categorical, strict=True):
        known = b[~np.isnan(b)]
        varies = len(known) > 0 and np.ptp(known) > 0
        unit = known.std() if varies and not is_category else 1
        gaps = np.abs(a[:, None] - b) / unit
        total += np.nan_to_num(np.minimum(gaps, 1) if is_category else gaps**2)
        shared += ~np.isnan(gaps)
        scale = magnitude(scale, varies * known / unit)
    far = np.full_like(total, FAR)
    return np.divide(total, shared, out=far, where=shared > 0), scale
