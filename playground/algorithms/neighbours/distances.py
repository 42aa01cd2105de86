"""How far apart two rows are. Each feature's term is multiplied by that feature's weight.

Most metrics become a Minkowski distance once the rows are given new coordinates, and a k-d tree can then search them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.shared.scales import equalised, scaling_offset
from playground.core.algorithm import Data
from playground.core.parameters import choice, number, numbers
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neighbours.distances import cosine, hamming, jaccard, minkowski, normalised_ranks, unit_vectors
from playground.wording import count

METRICS = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "minkowski": "Minkowski",
    "cosine": "cosine",
    "hamming": "Hamming",
    "jaccard": "Jaccard",
    "ranks": "normalised rank",
}
MINKOWSKI = ("euclidean", "manhattan", "minkowski")
WIDE = 16  # columns
ABSENT = ("no", "false", "0")  # the categories that Jaccard's sets leave out


@dataclass(frozen=True)
class DistanceParameters:
    metric: str = choice(
        "euclidean",
        "Distance",
        METRICS,
        help="The distance between unordered categories is 0 if they match and 1 if not. "
        "Hamming counts the columns that differ. Jaccard treats a row as the set of its "
        "categories and its columns above 0. Normalised ranks run from 0 to 1 in each column.",
    )
    p: float = number(3, "p · power", 1, 10, log=True, when={"metric": ("minkowski",)})
    feature_weights: tuple[float, ...] = numbers(
        "Feature weights",
        headings=lambda parameters, features, classes: ([""], features),
        limits=(0, 1e6),
        help="One weight for each column, which multiplies that column's term in the distance. If empty, all are 1.",
    )


class Metric:
    def __init__(self, data: Data, parameters: DistanceParameters) -> None:
        self.data, self.name = data, parameters.metric
        self.p = {"euclidean": 2, "cosine": 2, "minkowski": parameters.p}.get(self.name, 1)
        self.weights = np.array(parameters.feature_weights or np.ones(len(data.features)))
        if len(self.weights) != len(data.features) or not self.weights.any():
            raise InputError(f"Give {count(len(data.features), 'feature weight')}, one for each column, and not all 0.")
        self.nominal = np.array([feature.kind == "nominal" for feature in data.features])

    @property
    def counts_matches(self) -> bool:
        return self.name in ("hamming", "jaccard")

    def distances(self, X: Array, x: Array, k: int) -> Array:
        """From each row of X to x, for the textbook. Among the k least, those that tie by hand are equal."""
        A = self.stored if X is self.data.X else self.coordinates(X)
        [b] = self.coordinates(x[None])
        if self.name == "hamming":
            distances = hamming(A, b, self.weights).round(9)
        elif self.name == "jaccard":
            distances = jaccard(A, b, self.column_weights)
        else:
            distances = cosine(A, b) if self.name == "cosine" else minkowski(A, b, self.p)
        lengths, scale = self.to_length(distances), self.scales(b[None]).item()
        last = min(k, len(lengths)) - 1
        radius = np.partition(lengths, last)[last]
        close = np.flatnonzero(ties.at_most(lengths, radius, 2 * (scale + radius)))
        lengths[close] = equalised(ties.zeroed(lengths[close], scale), scale + lengths[close])
        return self.from_length(lengths)

    def lengths(self, A: Array, B: Array) -> Array:
        """For the index: from each row of A to each row of B, both given as `coordinates`, before `from_length`."""
        if self.name == "hamming":
            return (scipy.spatial.distance.cdist(A, B, "hamming", w=self.weights) * self.weights.sum()).round(9)
        if self.name == "jaccard":
            shared, either = self.overlap(A, B)
            return np.divide(either - shared, either, out=np.zeros_like(either), where=either > 0)
        if self.p == 2 and min(*A.shape, len(B)) > WIDE:
            return _wide_lengths(A, B)
        if self.p in (1, 2):
            return scipy.spatial.distance.cdist(A, B, "cityblock" if self.p == 1 else "euclidean")
        return scipy.spatial.distance.cdist(A, B, "minkowski", p=self.p)

    def scales(self, spots: Array) -> Array:
        """Of the rounding error that lengths from each spot inherit from its `coordinates`. Shape (len(spots), 1).

        Whole numbers have none, so that a column of timestamps does not drown the differences in another.
        """
        if self.counts_matches:
            return np.ones((len(spots), 1))
        inexact = self._inexact_columns | (spots != np.rint(spots))
        return (np.einsum("ij,ij->i", np.abs(spots), inexact) + self._offset)[:, None]

    @cached_property
    def stored(self) -> Array:
        """The training rows' `coordinates`."""
        return self.coordinates(self.data.X)

    @cached_property
    def usual_scale(self) -> float:
        return float(np.median(self.scales(self.stored)))

    @cached_property
    def _inexact_columns(self) -> Array:
        return (self.stored != np.rint(self.stored)).any(axis=0)

    @cached_property
    def _offset(self) -> float:
        """The size of what scaling or ranking took off the columns, whose rounding error is still in them."""
        X = self.data.X
        offsets, spans = np.array([scaling_offset(self.data, j) for j in range(X.shape[1])]), np.ptp(X, axis=0)
        if self.name == "ranks":
            offsets = (offsets + np.abs(X).max(axis=0)) / np.where(spans > 0, spans, 1)
        return float(offsets * (spans > 0) @ self.weights ** (1 / self.p))

    def coordinates(self, X: Array) -> Array:
        if self.name == "hamming":
            return X
        if self.name == "jaccard":
            return self.expanded(X) > 0
        weights = self.column_weights
        if self.name == "cosine":
            return unit_vectors(self.expanded(X) * np.sqrt(weights))
        # Two different categories differ in two columns, which share the one term.
        halves = np.where(self.nominal[self._sources[0]], 0.5, 1)
        return self.expanded(self.ranked(X)) * (weights * halves) ** (1 / self.p)

    def from_length(self, length: Array) -> Array:
        """The distance, given the length between coordinates. For unit vectors, 1 − cos θ = chord² / 2."""
        return length**2 / 2 if self.name == "cosine" else length

    def to_length(self, distance: Array) -> Array:
        return np.sqrt(2 * distance) if self.name == "cosine" else distance

    def gaps(self, a: Array, b: Array) -> Array:
        """How much two rows differ in each feature."""
        first, second = self.ranked(np.array([a, b]))
        gaps = ties.zeroed(np.abs(first - second), np.abs(first) * (first != np.rint(first)))
        return np.where(self.nominal | (self.name == "hamming"), a != b, gaps)

    def overlap(self, A: Array, B: Array) -> tuple[Array, Array]:
        """The sizes of the intersections and of the unions."""
        shared = (A * self.column_weights) @ B.T
        return shared, (A @ self.column_weights)[:, None] + B @ self.column_weights - shared

    def ranked(self, X: Array) -> Array:
        """As normalised ranks, if that is the metric."""
        if self.name != "ranks":
            return X
        ranks = X.copy()
        for index, known in self._ordered_values.items():
            ranks[:, index] = normalised_ranks(X[:, index], known)
        return ranks

    def expanded(self, X: Array) -> Array:
        """With a column of 0 and 1 for each category."""
        features, levels = self._sources
        return X if (levels < 0).all() else np.where(levels < 0, X[:, features], X[:, features] == levels)

    @property
    def column_weights(self) -> Array:
        return self.weights[self._sources[0]]

    @cached_property
    def _sources(self) -> Array:
        """For each column of `expanded`, its feature and its category, which is −1 for a number."""
        as_set, sources = self.name == "jaccard", []
        for index, feature in enumerate(self.data.features):
            levels = [code for code, name in enumerate(feature.levels) if not (as_set and name.lower() in ABSENT)]
            spread_out = levels and (self.nominal[index] or (as_set and feature.categorical))
            sources += [(index, level) for level in (levels if spread_out else [-1])]
        return np.array(sources).T

    @cached_property
    def _ordered_values(self) -> dict[int, Array]:
        return {
            index: np.arange(len(feature.levels)) if feature.categorical else np.unique(self.data.X[:, index])
            for index, feature in enumerate(self.data.features)
            if not self.nominal[index]
        }


def _wide_lengths(A: Array, B: Array) -> Array:
    """‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b, which over many columns is far quicker than a difference for each pair."""
    a, b = A - B[0], B - B[0]
    sizes = np.einsum("ij,ij->i", a, a)
    squares = -2 * a @ b.T
    squares += sizes[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    rows, others = np.divmod(np.flatnonzero(squares < 1e-4 * sizes[:, None]), len(B))  # too close to be precise
    if len(rows) > WIDE * len(A):
        return scipy.spatial.distance.cdist(A, B)
    squares[rows, others] = ((A[rows] - B[others]) ** 2).sum(axis=1)
    return np.sqrt(squares, out=squares)
