"""The stage that cuts each quantity into bins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from playground.data.stages import Features, Stage, bin_names, known
from playground.printing.rounding import threshold
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.binning import between_means, bin_of, equal_frequency, equal_width

STRATEGIES = {"uniform": equal_width, "quantile": equal_frequency, "kmeans": between_means}


def bin_edges(values: Array, method: str, bins: int) -> Iterator[Array]:
    """A column's edges, minimum and maximum included: once, or after each round of k-means."""
    return (cut.edges for cut in STRATEGIES[method](values, bins))


def printed_edges(edges: Array, values: Array) -> list[float]:
    """With the digits that keep each value, and each other edge, on its side. The outer two are never printed."""
    inner = edges[1:-1]
    return [edges[0], *(threshold(edge, np.append(values, inner[inner != edge])) for edge in inner), edges[-1]]


def names_of_bins(edges: Array, values: Array) -> tuple[str, ...]:
    return bin_names(printed_edges(edges, values))


@dataclass(frozen=True, eq=False)
class Binner(Stage):
    """Turns each quantity into ordered bins."""

    edges_by_feature: dict[int, Array]
    names_by_feature: dict[int, tuple[str, ...]]

    @staticmethod
    def fit(X: Array, features: Features, method: str, bins: int) -> "Binner":
        binner = Binner({}, {})
        for index, feature in enumerate(features):
            if not feature.categorical and len(values := known(X[:, index])):
                binner = binner.with_feature(index, list(bin_edges(values, method, bins))[-1], values)
        return binner

    def with_feature(self, index: int, edges: Array, values: Array) -> "Binner":
        names = names_of_bins(edges, values)
        return Binner(self.edges_by_feature | {index: edges}, self.names_by_feature | {index: names})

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
            replace(feature, kind="ordinal", levels=self.names_by_feature[index])
            if index in self.edges_by_feature
            else feature
            for index, feature in enumerate(features)
        )

    def edges(self, feature: int) -> Array:
        return self.edges_by_feature.get(feature, np.empty(0))[1:-1]
