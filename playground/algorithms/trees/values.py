"""A tree that predicts a number: each node holds a mean or a line, and splits are judged by the spread left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from playground.algorithms.trees.nodes import Node, Path, Split
from playground.core.algorithm import Data
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Fit:
    """The mean, or with `slopes` the line through the mean at `centre`."""

    mean: float
    centre: Array
    slopes: Array | None = None

    def predict(self, X: Array) -> Array:
        return np.full(len(X), self.mean) if self.slopes is None else self.mean + (X - self.centre) @ self.slopes


@dataclass(frozen=True, eq=False)
class ValueNode(Node):
    """`counts` holds one number: how many rows reach it."""

    fit: Fit = field(kw_only=True)

    @property
    def size(self) -> int:
        return int(self.counts[0])

    def at(self, path: Path) -> ValueNode:
        return cast(ValueNode, super().at(path))

    def with_node(self, path: Path, new: Node) -> ValueNode:
        return cast(ValueNode, super().with_node(path, new))

    def walk(self) -> Iterator[tuple[Path, ValueNode]]:
        return cast(Iterator[tuple[Path, ValueNode]], super().walk())

    def predict(self, X: Array) -> Array:
        """A category that a node never saw gets that node's own fit."""
        values, waiting = np.empty(len(X)), [(self, np.arange(len(X)))]
        while waiting:
            node, rows = waiting.pop()
            if node.split is None or node.split.threshold is None:
                values[rows] = node.fit.mean if node.fit.slopes is None else node.fit.predict(X[rows])
            if node.split and len(rows):
                waiting += zip(cast(list[ValueNode], node.children), divided(rows, node.split, X), strict=True)
        return values


def divided(rows: Array, split: Split, X: Array) -> list[Array]:
    values = X[:, split.feature][rows]
    if split.threshold is None:
        return [rows[values == level] for level in split.levels]
    below = values <= split.threshold
    return [rows[below], rows[~below]]


def spread(sizes: Array, sums: Array, squares: Array, criterion: str) -> Array:
    """The variance or the standard deviation of groups, from each one's Σ 1, Σ y and Σ y²."""
    variance = np.maximum(squares / sizes - (sums / sizes) ** 2, 0)
    return np.sqrt(variance) if criterion == "deviation" else variance


@dataclass(frozen=True, eq=False)
class Scan:
    """Every split on one feature. `sizes` and `spreads` have a row for each branch and a column for each split."""

    feature: int
    thresholds: Array | None  # None for the one split into `levels`
    levels: tuple[int, ...]
    sizes: Array
    spreads: Array
    before: float
    reductions: Array

    @property
    def best(self) -> int:
        """The first of those that differ by rounding alone."""
        return int((self.reductions >= self.reductions.max() - 1e-12 * self.before).argmax())

    def split(self, index: int) -> Split:
        threshold = None if self.thresholds is None else float(self.thresholds[index])
        return Split(self.feature, threshold, self.levels, self.sizes[:, index] / self.sizes[:, index].sum())


def scans(data: Data, rows: Array, criterion: str, least_rows: int) -> list[Scan]:
    """One for each feature that can split these rows, the one with the best split first."""
    y = data.y[rows] - data.y[rows].mean()  # centred, or the squares would swamp their differences
    found = [_scan(data, feature, rows, y, criterion, least_rows) for feature in range(len(data.features))]
    return sorted(filter(None, found), key=lambda scan: -round(scan.reductions.max() / (scan.before or 1), 12))


def _scan(data: Data, feature: int, rows: Array, y: Array, criterion: str, least_rows: int) -> Scan | None:
    values, column = data.X[rows, feature], data.features[feature]
    order = np.argsort(values, kind="stable")
    values, moments = values[order], np.array([np.ones(len(y)), y[order], y[order] ** 2])
    starts = np.flatnonzero(values[1:] != values[:-1]) + 1  # where each new value begins
    thresholds, levels = None, ()
    if column.kind == "nominal":
        starts = np.append(0, starts)
        branches, levels = (
            np.add.reduceat(moments, starts, axis=1)[..., None],
            tuple(values[starts].astype(int).tolist()),
        )
        if len(starts) < 2 or branches[0].min() < least_rows:
            return None
    else:
        starts = starts[(starts >= least_rows) & (len(values) - starts >= least_rows)]
        if not len(starts):
            return None
        below, above = moments.cumsum(axis=1)[:, starts - 1], moments[:, ::-1].cumsum(axis=1)[:, len(y) - starts - 1]
        branches, middles = np.stack([below, above], axis=1), (values[starts - 1] + values[starts]) / 2
        # Neighbouring floats have no middle.
        thresholds = np.where(middles < values[starts], middles, values[starts - 1])
        thresholds = np.floor(middles) + 0.5 if column.categorical else thresholds
    size, total, squares = moments.sum(axis=1)
    before, spreads = (
        float(spread(size, total, squares, criterion)),
        spread(branches[0], branches[1], branches[2], criterion),
    )
    reductions = np.maximum(before - (branches[0] * spreads).sum(axis=0) / size, 0)
    return Scan(feature, thresholds, levels, branches[0], spreads, before, reductions)
