"""The maths of preparing data. A stage is fitted on training rows, then applied to any rows.

Stages keep the columns and work on each separately (imputation apart), so that whatever an algorithm
draws in prepared units can be carried back to the canvas's own.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.data.dataset import Array, Column
from playground.wording import num

Features = tuple[Column, ...]

MISSING_LEVEL = "(missing)"
DONORS = 5
MAX_DONOR_POOL = 2_000


class Stage:
    """Does nothing; each stage overrides what it changes."""

    def apply(self, X: Array) -> Array:
        return X

    def restore(self, X: Array) -> Array:
        """Where prepared values lie in the original units."""
        return X

    def describe(self, features: Features) -> Features:
        """The columns as an algorithm sees them afterwards."""
        return features

    def edges(self, feature: int) -> Array:
        """Values at which the stage's output jumps."""
        return np.empty(0)


@dataclass(frozen=True, eq=False)
class Scaler(Stage):
    """x ↦ (x − origin) / unit. Categories and constant columns keep a unit of 1."""

    origin: Array
    unit: Array

    @staticmethod
    def fit(X: Array, features: Features, method: str) -> "Scaler":
        origin, unit = np.zeros(len(features)), np.ones(len(features))
        for index, feature in enumerate(features):
            values = known(X[:, index])
            if len(values) and not feature.categorical:
                origin[index] = values.mean() if method == "z-score" else values.min()
                if np.ptp(values) > 0:
                    unit[index] = values.std() if method == "z-score" else np.ptp(values)
        return Scaler(origin, unit)

    def apply(self, X: Array) -> Array:
        return (X - self.origin) / self.unit

    def restore(self, X: Array) -> Array:
        return X * self.unit + self.origin

    def describe(self, features: Features) -> Features:
        return tuple(
            feature if feature.categorical else replace(feature, name=f"scaled {feature.name}", kind="numeric")
            for feature in features
        )


def bin_edges(values: Array, method: str, bins: int) -> Iterator[Array]:
    """A column's edges, minimum and maximum included: once, or after each round of k-means."""
    if method == "quantile":
        yield np.unique(np.quantile(values, np.linspace(0, 1, bins + 1), method="averaged_inverted_cdf"))
        return
    edges = np.unique(np.linspace(values.min(), values.max(), bins + 1))
    yield edges
    while method == "kmeans" and len(edges) > 2:
        members = bin_of(values, edges)
        sizes = np.bincount(members)
        centres = np.bincount(members, values)[sizes > 0] / sizes[sizes > 0]
        moved = np.concatenate([edges[:1], (centres[:-1] + centres[1:]) / 2, edges[-1:]])
        if np.array_equal(moved, edges):
            return
        edges = moved
        yield edges


def bin_of(values: Array, edges: Array) -> Array:
    """A value on an edge belongs to the upper bin; the outer bins are open-ended."""
    return np.searchsorted(edges[1:-1], values, side="right")


def bin_names(edges: Array) -> tuple[str, ...]:
    inner = [num(edge) for edge in edges[1:-1]]
    if not inner:
        return ("all",)
    return (f"under {inner[0]}", *(f"{low} to {high}" for low, high in pairwise(inner)), f"{inner[-1]} up")


@dataclass(frozen=True, eq=False)
class Binner(Stage):
    """Turns each quantity into ordered bins."""

    edges_by_feature: dict[int, Array]

    @staticmethod
    def fit(X: Array, features: Features, method: str, bins: int) -> "Binner":
        return Binner(
            {
                index: list(bin_edges(known(X[:, index]), method, bins))[-1]
                for index, feature in enumerate(features)
                if not feature.categorical and len(known(X[:, index]))
            }
        )

    def apply(self, X: Array) -> Array:
        binned = X.copy()
        for index, edges in self.edges_by_feature.items():
            binned[:, index] = np.where(np.isnan(X[:, index]), np.nan, bin_of(X[:, index], edges))
        return binned

    def restore(self, X: Array) -> Array:
        restored = X.copy()
        for index, edges in self.edges_by_feature.items():
            codes, borders = X[:, index], np.arange(len(edges)) - 0.5
            restored[:, index] = np.where(np.isinf(codes), codes, np.interp(codes, borders, edges))
        return restored

    def describe(self, features: Features) -> Features:
        return tuple(
            replace(feature, kind="ordinal", levels=bin_names(self.edges_by_feature[index]))
            if index in self.edges_by_feature
            else feature
            for index, feature in enumerate(features)
        )

    def edges(self, feature: int) -> Array:
        return self.edges_by_feature.get(feature, np.empty(0))[1:-1]


@dataclass(frozen=True, eq=False)
class Imputer(Stage):
    """Fills missing cells from the training rows `X`."""

    X: Array
    features: Features
    method: str

    def rule(self, feature: int) -> str:
        """The method for one column: a category has no mean, and a quantity no category of its own."""
        if self.features[feature].categorical:
            return "mode" if self.method in ("mean", "median") else self.method
        return "median" if self.method == "category" else self.method

    def typical(self, feature: int) -> float:
        """The one value that fills this column; NaN if the training rows have none to learn from."""
        rule, values = self.rule(feature), known(self.X[:, feature])
        if rule == "category":
            return len(self.features[feature].levels)
        if not len(values):
            return np.nan
        if rule == "mode" or self.features[feature].categorical:
            return mode(values)
        return float(np.median(values) if rule == "median" else values.mean())

    def donors(self, rows: Array, feature: int) -> Array:
        """For each of `rows`, the nearest training rows that have this column, by the cells that both have.

        Quantities are compared in standard deviations, categories as equal or not. Shape (len(rows), ≤ DONORS).
        """
        pool = np.flatnonzero(~np.isnan(self.X[:, feature]))[:MAX_DONOR_POOL]
        unit = Scaler.fit(self.X[pool], self.features, "z-score").unit
        total, shared = np.zeros((2, len(rows), len(pool)))
        for index, other in enumerate(self.features):
            gap = np.abs(rows[:, index, None] - self.X[pool, index]) / unit[index]
            total += np.nan_to_num(np.minimum(gap, 1) if other.categorical else gap**2)
            shared += ~np.isnan(gap)
        distance = np.divide(total, shared, out=np.full_like(total, np.inf), where=shared > 0)
        return pool[np.argsort(distance, axis=1, kind="stable")[:, :DONORS]]

    def apply(self, X: Array) -> Array:
        filled = X.copy()
        absent = np.isnan(X)
        for feature in np.flatnonzero(absent.any(axis=0)).tolist():
            filled[absent[:, feature], feature] = typical = self.typical(feature)
            if self.method != "predicted" or np.isnan(typical):
                continue
            rows = np.flatnonzero(absent[:, feature] & ~absent.all(axis=1))
            for batch in np.array_split(rows, len(rows) // 1000 + 1):
                given = self.X[self.donors(X[batch], feature), feature]
                filled[batch, feature] = list(map(mode, given)) if self.features[feature].categorical else given.mean(1)
        return filled

    def describe(self, features: Features) -> Features:
        return tuple(
            replace(feature, levels=(*feature.levels, MISSING_LEVEL)) if self.rule(index) == "category" else feature
            for index, feature in enumerate(features)
        )


def augment(
    X: Array, features: Features, method: str, share: float, spread: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """A new training set, as the row that each point comes from and the points themselves."""
    size = len(X)
    if method == "bootstrap":
        source = rng.integers(size, size=size)
        return source, X[source]
    if method == "subsample":
        source = rng.permutation(size)[: max(1, round(share * size))]
        return source, X[source]
    deviation = [
        0.0 if feature.categorical or not len(values := known(X[:, index])) else values.std()
        for index, feature in enumerate(features)
    ]
    return np.tile(np.arange(size), 2), np.vstack([X, X + spread * np.array(deviation) * rng.normal(size=X.shape)])


def known(values: Array) -> Array:
    return values[~np.isnan(values)]


def mode(values: Array) -> float:
    """The most frequent value; the smallest of them in a tie."""
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])
