"""An index that finds the textbook's neighbours for many spots at once. Of rows equally far, the earlier is taken."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from playground.algorithms.neighbours.distances import DistanceParameters, Metric
from playground.algorithms.neighbours.selection import settle, smallest, smallest_among_ties
from playground.core.algorithm import Data
from playground.textbook import ties
from playground.textbook.arrays import Array

MOST_TREE_DIMENSIONS = 16
MOST_PAIRS_AT_ONCE = 200_000
MANY_SPOTS = 32


class Finder:
    def __init__(self, data: Data, parameters: DistanceParameters) -> None:
        self.data, self.metric = data, Metric(data, parameters)
        self.stored = self.metric.stored
        self._index = Index(self.metric, self.stored)
        self._cache: SearchCache | None = None

    def nearest(self, X: Array, k: int) -> tuple[Array, Array]:
        """Distances and training rows, each of shape (len(X), k), or narrower if there are fewer rows."""
        k, cache = min(k, len(self.stored)), self._cache
        if cache is None or k > cache.rows.shape[1] or len(X) < MANY_SPOTS:
            return self._search(X, k)
        if np.array_equal(X, cache.X):
            return cache.distances[:, :k], cache.rows[:, :k]
        places, new = cache.look_up(X)
        if len(new) == len(X):
            return self._search(X, k)
        distances, rows = cache.distances[places, :k], cache.rows[places, :k]
        if len(new):
            distances[new], rows[new] = self._search(X[new], k)
        return distances, rows

    def remember(self, rows: Array, k: int) -> None:
        """Search for these training rows once, for a sweep that will ask about them at every k up to this."""
        X = self.data.X[rows]
        self._cache = SearchCache(X, *self._search(X, min(k, len(self.stored))))

    def others(self, rows: Array, k: int) -> tuple[Array, Array]:
        """`nearest` for these training rows, with each left out of its own neighbours."""
        distances, found = self.nearest(self.data.X[rows], k + 1)
        if (found[:, 0] == rows).all():  # as it is unless rows repeat
            return distances[:, 1:], found[:, 1:]
        past_itself = np.logical_or.accumulate(found[:, :-1] == rows[:, None], axis=1)
        distances = np.where(past_itself, distances[:, 1:], distances[:, :-1])
        return distances, np.where(past_itself, found[:, 1:], found[:, :-1])

    def edges(self, feature: int) -> Array | None:
        """Where the neighbours can change, if only at a few values. The engine knows where categories do."""
        if not self.metric.counts_matches and not all(each.categorical for each in self.data.features):
            return None
        return np.zeros(int(self.metric.name == "jaccard" and not self.data.features[feature].categorical))

    def _search(self, X: Array, k: int) -> tuple[Array, Array]:
        spots = self.metric.coordinates(X)
        if not self.metric.counts_matches and not self.metric.nominal.any():
            return self._index.search(spots, k)
        spots, inverse = np.unique(spots, axis=0, return_inverse=True)  # such rows repeat
        distances, rows = self._index.search(spots, k)
        return distances[inverse.ravel()], rows[inverse.ravel()]


class SearchCache:
    """Rows whose neighbours are already found. They are recognised by their values, wherever they turn up."""

    def __init__(self, X: Array, distances: Array, rows: Array) -> None:
        self.X, self.distances, self.rows = X, distances, rows
        distances.flags.writeable = rows.flags.writeable = False  # they are handed out without a copy
        self._mixer = np.sqrt(np.arange(X.shape[1]) + np.pi)
        self._order = np.argsort(self._fingerprints(X))
        self._sorted = self._fingerprints(X)[self._order]

    def look_up(self, X: Array) -> tuple[Array, Array]:
        """Each row's place here, and which rows have none."""
        places = self._order[np.searchsorted(self._sorted[:-1], self._fingerprints(X))]
        return places, np.flatnonzero(np.einsum("ij->i", self.X.take(places, axis=0) != X))

    def _fingerprints(self, X: Array) -> Array:
        return np.einsum("ij,j->i", np.ascontiguousarray(X), self._mixer)


@dataclass(frozen=True, eq=False)
class Index:
    """Searches among `stored`, which are a metric's coordinates."""

    metric: Metric
    stored: Array

    def search(self, spots: Array, k: int) -> tuple[Array, Array]:
        """Distances that are equal by hand come out exactly equal."""
        scales = self.metric.scales(spots)
        lengths, rows = self._lengths(spots, scales, k)
        on_a_row = np.flatnonzero(ties.at_most(lengths[:, :1], 0, scales))
        lengths[on_a_row] = ties.zeroed(lengths[on_a_row], scales[on_a_row])
        return self.metric.from_length(lengths), rows

    def _lengths(self, spots: Array, scales: Array, k: int) -> tuple[Array, Array]:
        if self.metric.counts_matches:
            return self._by_comparing_all(spots, scales, k)
        if len(spots) >= MANY_SPOTS and spots.shape[1] > 3 and self.metric.name != "cosine":
            still = (spots == spots[0]).all(axis=0)
            if (~still).sum() <= 2:
                return self._in_slice(spots, scales, k, still)
        if spots.shape[1] > MOST_TREE_DIMENSIONS:
            return self._by_comparing_all(spots, scales, k)
        return self._by_tree(spots, scales, k, k + 1)

    def _in_slice(self, spots: Array, scales: Array, k: int, still: Array) -> tuple[Array, Array]:
        """For spots in a plane, all the other columns amount to one: a row's height above that plane."""
        heights = np.linalg.norm(self.stored[:, still] - spots[0, still], self.metric.p, axis=1)
        flattened = Index(self.metric, np.column_stack([self.stored[:, ~still], heights]))
        return flattened._lengths(np.column_stack([spots[:, ~still], np.zeros(len(spots))]), scales, k)

    def _by_comparing_all(self, spots: Array, scales: Array, k: int) -> tuple[Array, Array]:
        pieces = len(spots) * len(self.stored) // MOST_PAIRS_AT_ONCE + 1
        parts = zip(np.array_split(spots, pieces), np.array_split(scales, pieces), strict=True)
        select = smallest_among_ties if self.metric.counts_matches or self.metric.nominal.any() else smallest
        found = [select(self.metric.lengths(part, self.stored), own, k) for part, own in parts]
        return np.vstack([lengths for lengths, _ in found]), np.vstack([rows for _, rows in found])

    def _by_tree(self, spots: Array, scales: Array, k: int, fetched: int) -> tuple[Array, Array]:
        """The tree settles ties as it likes, so where one reaches the last row fetched, more are fetched."""
        if fetched > max(len(self.stored) // 6, min(len(self.stored) // 2, 20), 1):  # then a tree is the slower
            return self._by_comparing_all(spots, scales, k)
        lengths, rows = self._tree.query(spots, fetched, p=self.metric.p)
        tied = settle(lengths, rows, scales)
        if tied.any() and len(open_ended := np.flatnonzero(tied[:, k - 1 :].all(axis=1))):
            more = self._by_tree(spots[open_ended], scales[open_ended], k, 3 * fetched)
            lengths[open_ended, :k], rows[open_ended, :k] = more
        return lengths[:, :k], rows[:, :k]

    @cached_property
    def _tree(self) -> Any:
        return scipy.spatial.KDTree(self.stored, balanced_tree=False)
