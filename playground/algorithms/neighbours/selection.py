"""Picks the k least of each spot's lengths. Of those that tie by hand, the earlier training row comes first.

`scales` has each spot's `Metric.scales`.
"""

import numpy as np

from playground.textbook import ties
from playground.textbook.arrays import Array


def settle(lengths: Array, rows: Array, scales: Array) -> Array:
    """In place, makes ascending lengths that tie equal and puts their rows in order. Says which tie with the next."""
    tied = ties.at_most(lengths[:, 1:], lengths[:, :-1], scales + lengths[:, :-1])
    if tied.any():
        spots = np.flatnonzero(tied.any(axis=1))
        starts = np.ones((len(spots), lengths.shape[1]), bool)
        starts[:, 1:] = ~tied[spots]
        lengths[spots] = np.maximum.accumulate(np.where(starts, lengths[spots], 0), axis=1)
        rows[spots] = np.sort(starts.cumsum(axis=1, dtype=np.int64) << 32 | rows[spots], axis=1) & 0xFFFFFFFF
    return tied


def smallest(lengths: Array, scales: Array, k: int) -> tuple[Array, Array]:
    """The k first in each row of a table of all lengths, and their columns.

    Sorting is several times as fast as arg sorting, so each length's last bits are swapped for its column.
    The spots where those bits or a tie might matter are done again with care.
    """
    width, mask = lengths.shape[1], 2 ** lengths.shape[1].bit_length() - 1
    keys = lengths.view(np.int64) & ~mask
    keys |= np.arange(width)
    keys.partition(min(k, width - 1), axis=1)
    rows = np.sort(keys[:, : k + 1], axis=1) & mask
    nearest = lengths.take(rows + np.arange(0, lengths.size, width)[:, None])
    close = ties.at_most(np.diff(nearest), 0, scales + mask * nearest[:, -1:])
    if close.any():
        spots = np.flatnonzero(close.any(axis=1))
        nearest[spots, :k], rows[spots, :k] = smallest_among_ties(lengths[spots], scales[spots], k)
    return nearest[:, :k], rows[:, :k]


def smallest_among_ties(lengths: Array, scales: Array, k: int) -> tuple[Array, Array]:
    """The same, and the quicker where ties are common."""
    last = np.partition(lengths, k - 1, axis=1)[:, k - 1 : k]
    places = np.flatnonzero(ties.at_most(lengths, last, scales + last))
    if len(places) > k * len(lengths):  # of those that tie with the k-th, the latest rows are dropped
        spots = places // lengths.shape[1]
        tied = ties.at_most(last.take(spots), lengths.take(places), (scales + last).take(spots))
        sizes, so_far = np.bincount(spots), tied.cumsum()
        allowed = so_far[sizes.cumsum() - 1] - (sizes - k)
        places = places[~tied | (so_far <= allowed.take(spots))]
    kept = places.reshape(-1, k)
    starts = np.arange(len(kept))[:, None]
    kept = kept.take(lengths.take(kept).argsort(axis=1) + starts * k)
    nearest, rows = lengths.take(kept), kept - starts * lengths.shape[1]
    settle(nearest, rows, scales)
    return nearest, rows
