"""Finds the nearest training rows, and gives each its weight. Of rows equally far away, the earlier is taken."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from playground.algorithms.neighbours.distances import DistanceParameters, Ruler
from playground.algorithms.neighbours.selection import settle, smallest, smallest_among_ties
from playground.core.algorithm import Data, Twin
from playground.core.parameters import choice
from playground.textbook import ties
from playground.textbook.arrays import Array

ROW_LIMIT = 20_000  # the metrics that no tree can search compare every pair of rows
MOST_TREE_DIMENSIONS = 16
MOST_PAIRS_AT_ONCE = 200_000
MANY_SPOTS = 32
MOST_CANCELLED = 1e8  # beyond this a distance is too coarse for its error to be worth allowing for
WEIGHTINGS = {"uniform": "all the same", "distance": "1 / d", "linear": "1 − d / d max"}


def weighting(default: str) -> Any:
    return choice(
        default,
        "Neighbours count",
        WEIGHTINGS,
        help="d is a neighbour's distance, and d max that of the farthest neighbour, which then counts for nothing.",
    )


def weigh(distances: Array, weights: str) -> Array:
    """Each row of `distances` holds one spot's neighbours, nearest first."""
    if weights == "distance":  # 1 / 0 outweighs everything, so rows on the very spot decide alone
        return np.where(distances[:, :1] == 0, distances == 0, 1 / distances.clip(1e-150))
    if weights == "linear":  # neighbours that are all equally far would all get 0, so they count the same
        falling = (1 - distances / distances[:, -1:].clip(1e-150)).clip(0)
        return np.where(falling[:, :1] > 0, falling, 1)
    return np.ones_like(distances)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """One spot's neighbours, nearest first."""

    spot: Array
    rows: Array
    distances: Array
    weights: Array

    @property
    def radius(self) -> float:
        return float(self.distances[-1])


class Finder:
    def __init__(self, data: Data, parameters: DistanceParameters) -> None:
        self.data, self.ruler = data, Ruler(data, parameters)
        self.stored = self.ruler.stored
        self._index = Index(self.ruler, self.stored)
        self._known: Known | None = None

    def nearest(self, X: Array, k: int) -> tuple[Array, Array]:
        """Distances and training rows, each of shape (len(X), k), or narrower if there are fewer rows."""
        k, known = min(k, len(self.stored)), self._known
        if known is None or k > known.rows.shape[1] or len(X) < MANY_SPOTS:
            return self._search(X, k)
        if np.array_equal(X, known.X):
            return known.distances[:, :k], known.rows[:, :k]
        places, new = known.look_up(X)
        if len(new) == len(X):
            return self._search(X, k)
        distances, rows = known.distances[places, :k], known.rows[places, :k]
        if len(new):
            distances[new], rows[new] = self._search(X[new], k)
        return distances, rows

    def within(self, spot: Array, distance: float) -> int:
        """How many training rows are no farther away than this."""
        at, length = self.ruler.coordinates(spot[None]), self.ruler.to_length(np.array(distance))
        return int(ties.at_most(self.ruler.lengths(at, self.stored), length, self.ruler.scales(at) + length).sum())

    def votes(self, distances: Array, rows: Array, weights: str) -> Array:
        """Shape (spots, classes), from each spot's nearest rows. Those that tie by hand for the most are equal."""
        classes = len(self.data.classes)
        ballots = self.data.y.take(rows) + np.arange(0, len(rows) * classes, classes)[:, None]
        each = None if weights == "uniform" else weigh(distances, weights)
        votes = np.bincount(ballots.ravel(), None if each is None else each.ravel(), len(rows) * classes)
        if each is None:
            return votes.reshape(-1, classes)
        # A weight has the relative error of the distance that it is divided by.
        divisor = self.ruler.to_length(distances[:, :1] if weights == "distance" else distances[:, -1:])
        relative = 1 + self._usual_scale / np.where(divisor > 0, divisor, np.inf)
        largest = each[:, :1] if weights == "distance" else 1
        return ties.levelled(votes.reshape(-1, classes), rows.shape[1] * largest * relative.clip(max=MOST_CANCELLED))

    @cached_property
    def _usual_scale(self) -> float:
        return float(np.median(self.ruler.scales(self.stored)))

    def remember(self, rows: Array, k: int) -> None:
        """Search for these training rows once, for a sweep that will ask about them at every k up to this."""
        X = self.data.X[rows]
        self._known = Known(X, *self._search(X, min(k, len(self.stored))))

    def around(self, spot: Array, k: int, weights: str) -> Neighbourhood:
        distances, rows = self.nearest(spot[None], k)
        return Neighbourhood(spot, rows[0], distances[0], weigh(distances, weights)[0])

    def others(self, rows: Array, k: int) -> tuple[Array, Array]:
        """`nearest` for these training rows, with each left out of its own neighbours."""
        distances, found = self.nearest(self.data.X[rows], k + 1)
        if (found[:, 0] == rows).all():  # as it is unless rows repeat
            return distances[:, 1:], found[:, 1:]
        past_itself = np.logical_or.accumulate(found[:, :-1] == rows[:, None], axis=1)
        return np.where(past_itself, distances[:, 1:], distances[:, :-1]), np.where(
            past_itself, found[:, 1:], found[:, :-1]
        )

    def edges(self, feature: int) -> Array | None:
        """Where the neighbours can change, if only at a few values. The engine knows where categories do."""
        if not self.ruler.counts_matches and not all(each.categorical for each in self.data.features):
            return None
        return np.zeros(int(self.ruler.metric == "jaccard" and not self.data.features[feature].categorical))

    def _search(self, X: Array, k: int) -> tuple[Array, Array]:
        spots = self.ruler.coordinates(X)
        if not self.ruler.counts_matches and not self.ruler.nominal.any():
            return self._index.search(spots, k)
        spots, inverse = np.unique(spots, axis=0, return_inverse=True)  # such rows repeat
        distances, rows = self._index.search(spots, k)
        return distances[inverse.ravel()], rows[inverse.ravel()]


class Known:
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
    """Searches among `stored`, which are a ruler's coordinates."""

    ruler: Ruler
    stored: Array

    def search(self, spots: Array, k: int) -> tuple[Array, Array]:
        """Distances that are equal by hand come out exactly equal."""
        scales = self.ruler.scales(spots)
        lengths, rows = self._lengths(spots, scales, k)
        on_a_row = np.flatnonzero(ties.at_most(lengths[:, :1], 0, scales))
        lengths[on_a_row] = ties.zeroed(lengths[on_a_row], scales[on_a_row])
        return self.ruler.from_length(lengths), rows

    def _lengths(self, spots: Array, scales: Array, k: int) -> tuple[Array, Array]:
        if self.ruler.counts_matches:
            return self._by_comparing_all(spots, scales, k)
        if len(spots) >= MANY_SPOTS and spots.shape[1] > 3 and self.ruler.metric != "cosine":
            still = (spots == spots[0]).all(axis=0)
            if (~still).sum() <= 2:
                return self._in_slice(spots, scales, k, still)
        if spots.shape[1] > MOST_TREE_DIMENSIONS:
            return self._by_comparing_all(spots, scales, k)
        return self._by_tree(spots, scales, k, k + 1)

    def _in_slice(self, spots: Array, scales: Array, k: int, still: Array) -> tuple[Array, Array]:
        """For spots in a plane, all the other columns amount to one: a row's height above that plane."""
        heights = np.linalg.norm(self.stored[:, still] - spots[0, still], self.ruler.p, axis=1)
        flattened = Index(self.ruler, np.column_stack([self.stored[:, ~still], heights]))
        return flattened._lengths(np.column_stack([spots[:, ~still], np.zeros(len(spots))]), scales, k)

    def _by_comparing_all(self, spots: Array, scales: Array, k: int) -> tuple[Array, Array]:
        pieces = len(spots) * len(self.stored) // MOST_PAIRS_AT_ONCE + 1
        parts = zip(np.array_split(spots, pieces), np.array_split(scales, pieces), strict=True)
        select = smallest_among_ties if self.ruler.counts_matches or self.ruler.nominal.any() else smallest
        found = [select(self.ruler.lengths(part, self.stored), own, k) for part, own in parts]
        return np.vstack([lengths for lengths, _ in found]), np.vstack([rows for _, rows in found])

    def _by_tree(self, spots: Array, scales: Array, k: int, fetched: int) -> tuple[Array, Array]:
        """The tree settles ties as it likes, so where one reaches the last row fetched, more are fetched."""
        if fetched > max(len(self.stored) // 6, min(len(self.stored) // 2, 20), 1):  # then a tree is the slower
            return self._by_comparing_all(spots, scales, k)
        lengths, rows = self._tree.query(spots, fetched, p=self.ruler.p)
        tied = settle(lengths, rows, scales)
        if tied.any() and len(open_ended := np.flatnonzero(tied[:, k - 1 :].all(axis=1))):
            more = self._by_tree(spots[open_ended], scales[open_ended], k, 3 * fetched)
            lengths[open_ended, :k], rows[open_ended, :k] = more
        return lengths[:, :k], rows[:, :k]

    @cached_property
    def _tree(self) -> Any:
        return scipy.spatial.KDTree(self.stored, balanced_tree=False)


def neighbours_twin(estimator: str, data: Data, parameters: Any) -> Twin | None:
    metric, weights = parameters.metric, list(parameters.feature_weights)
    categories = any(feature.kind == "nominal" for feature in data.features)
    if parameters.weights == "linear" or metric in ("jaccard", "ranks") or (categories and metric != "hamming"):
        return None
    if weights and metric in ("cosine", "hamming"):
        return None
    settings = {"n_neighbors": min(parameters.n_neighbors, len(data.X)), "weights": parameters.weights}
    if weights or metric == "minkowski":
        settings |= {"p": Ruler(data, parameters).p} | ({"metric_params": {"w": weights}} if weights else {})
    else:
        settings["metric"] = metric
    return Twin(f"sklearn.neighbors.{estimator}", settings, exact=metric != "hamming")
