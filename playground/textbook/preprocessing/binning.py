"""Binning: replace each number by the stretch of its column that it falls in."""

from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.preprocessing.decimals import as_by_hand


class Spanned(NamedTuple):
    low: float
    high: float


class Cut(NamedTuple):
    edges: Array  # (at most k + 1,) from the minimum to the maximum


class Binned(NamedTuple):
    bins: Array  # (n,)


Cutting = Generator[Cut, None, Array]  # returns its last edges


def binning(
    x: Array, k: int, strategy: Callable[[Array, int], Cutting]
) -> Iterator[Spanned | Cut | Binned]:
    """x: (n,) one column, to be cut into k bins."""
    yield Spanned(x.min(), x.max())
    edges = yield from strategy(x, k)
    bins = bin_of(x, edges)
    yield Binned(bins)


def equal_width(x: Array, k: int) -> Cutting:
    edges = np.linspace(x.min(), x.max(), k + 1)
    edges = np.unique(as_by_hand(edges, x))
    yield Cut(edges)
    return edges


def equal_frequency(x: Array, k: int) -> Cutting:
    ordered = np.sort(x)
    # In whole numbers, because n / k as a float may just miss a gap between rows.
    rows_before, remainder = np.divmod(np.arange(k + 1) * len(x), k)
    below = ordered.take(rows_before - (remainder == 0), mode="clip")
    above = ordered.take(rows_before, mode="clip")
    edges = np.unique(as_by_hand((below + above) / 2, x))
    yield Cut(edges)
    return edges


def between_means(x: Array, k: int) -> Cutting:
    """k-means on a line, except that a bin which falls empty is dropped."""
    edges = yield from equal_width(x, k)
    low, high, distinct = edges[0], edges[-1], np.unique(x)
    while len(edges) > 2:
        bins = bin_of(x, edges)
        sizes = np.bincount(bins)
        means = low + np.bincount(bins, x - low)[sizes > 0] / sizes[sizes > 0]
        halfway = as_by_hand((means[:-1] + means[1:]) / 2, distinct)
        if np.array_equal(halfway, edges[1:-1]):
            break
        edges = np.concatenate([[low], halfway, [high]])
        yield Cut(edges)
    return edges


def bin_of(x: Array, edges: Array) -> Array:
    """A value on an edge belongs to the upper bin. The outer bins are open-ended."""
    return np.searchsorted(edges[1:-1], x, side="right")
