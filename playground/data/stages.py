"""The maths of preparing data. A stage is fitted on training rows, then applied to any rows.

Stages keep the columns and work on each separately (imputation apart), so that whatever an algorithm
draws in prepared units can be carried back to the canvas's own. Binning and imputation are in `core`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.data.dataset import Array, Column
from playground.wording import num

Features = tuple[Column, ...]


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


def bin_of(values: Array, edges: Array) -> Array:
    """A value on an edge belongs to the upper bin; the outer bins are open-ended."""
    return np.searchsorted(edges[1:-1], values, side="right")


def bin_names(edges: Array | Sequence[float]) -> tuple[str, ...]:
    inner = [num(edge) for edge in edges[1:-1]]
    if not inner:
        return ("all",)
    return (f"under {inner[0]}", *(f"{low} to {high}" for low, high in pairwise(inner)), f"{inner[-1]} up")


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
