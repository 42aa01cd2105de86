"""Preparing data. A stage is fitted on training rows, then applied to any rows.

Stages keep the columns and work on each separately (imputation apart), so that whatever an algorithm
draws in prepared units can be carried back to the canvas's own. Binning and imputation are in `core`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.data.column import Column
from playground.data.dataset import Array
from playground.textbook.preprocessing.augmentation import bootstrap, jitter, subsample
from playground.textbook.preprocessing.scaling import min_max, scaled, z_score
from playground.wording import num

Features = tuple[Column, ...]
SCALING_METHODS = {"z-score": z_score, "min-max": min_max}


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
                (origin[index],), (unit[index],) = SCALING_METHODS[method](values)
        return Scaler(origin, unit)

    def apply(self, X: Array) -> Array:
        return scaled(X, self.origin, self.unit)

    def restore(self, X: Array) -> Array:
        return X * self.unit + self.origin

    def describe(self, features: Features) -> Features:
        return tuple(
            feature if feature.categorical else replace(feature, name=f"scaled {feature.name}", kind="numeric")
            for feature in features
        )


def bin_names(edges: Array | Sequence[float]) -> tuple[str, ...]:
    inner = [num(edge) for edge in edges[1:-1]]
    if not inner:
        return ("all",)
    return (f"under {inner[0]}", *(f"{low} to {high}" for low, high in pairwise(inner)), f"{inner[-1]} up")


def augment(
    X: Array, features: Features, method: str, share: float, spread: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """A new training set, as the row that each point comes from and the points themselves."""
    n = len(X)
    if not n:
        return np.arange(0), X
    if method == "jitter":
        copies, _ = next(jitter(X, spread * deviations(X, features), rng))
        return np.tile(np.arange(n), 2), np.vstack([X, copies])
    sample, _ = next(bootstrap(n, rng) if method == "bootstrap" else subsample(n, share, rng))
    return sample, X[sample]


def deviations(X: Array, features: Features) -> Array:
    """Each column's standard deviation. A category has none."""
    columns = zip(features, map(known, X.T), strict=True)
    return np.array([0.0 if feature.categorical or not len(values) else values.std() for feature, values in columns])


def known(values: Array) -> Array:
    return values[~np.isnan(values)]
