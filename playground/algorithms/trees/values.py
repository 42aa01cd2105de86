"""A tree that predicts a number: each node holds a mean or a line, and splits are judged by the spread left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np

from playground.algorithms.trees.midpoints import Midpoint
from playground.algorithms.trees.nodes import Node, Path, Split
from playground.core.algorithm import Data
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED


@dataclass(frozen=True, eq=False)
class Fit:
    """The mean, or with `slopes` the line through the mean at `centre`. `ends` are its lowest and highest rows."""

    mean: float
    centre: Array
    slopes: Array | None = None
    ends: Array | None = None

    @property
    def scale(self) -> float:
        """Of a prediction's rounding error."""
        return abs(self.mean) + (0 if self.slopes is None else float(np.abs(self.centre) @ np.abs(self.slopes)))

    def predict(self, X: Array) -> Array:
        if self.slopes is None:
            return np.full(len(X), self.mean)
        return ties.zeroed(self.mean + (X - self.centre) @ self.slopes, self.scale)


@dataclass(frozen=True, eq=False)
class ValueNode(Node):
    """`counts` holds one number: how many rows reach it."""

    fit: Fit = field(kw_only=True)

    @property
    def size(self) -> int:
        return int(self.counts[0])

    def at(self, path: Path) -> ValueNode:
        return cast(ValueNode, super().at(path))

    def with_children(self, children: tuple[Node, ...]) -> ValueNode:
        return ValueNode(self.counts, self.split, children, fit=self.fit)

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
    mean_square = squares / sizes
    variance = mean_square - (sums / sizes) ** 2
    variance = np.where(ties.below(0, variance, SUMMED * mean_square), variance, 0)
    return np.sqrt(variance) if criterion == "deviation" else variance


@dataclass(frozen=True, eq=False)
class Scan:
    """Every split on one feature. `sizes` and `spreads` have a row for each branch and a column for each split."""

    data: Data
    feature: int
    gaps: Array | None  # the values below and above each threshold; None for the one split into `levels`
    levels: tuple[int, ...]
    sizes: Array
    spreads: Array
    before: float
    reductions: Array
    scale: float  # of the reductions' rounding error

    @cached_property
    def best(self) -> int:
        return int(ties.argmax(self.reductions, self.scale))

    @cached_property
    def best_split(self) -> Split:
        return self.split(self.best)

    def after(self, index: int) -> float:
        """The spread that a split leaves."""
        sizes = self.sizes[:, index]
        return float(sizes @ self.spreads[:, index] / sizes.sum()) if self.reductions[index] else self.before

    def split(self, index: int) -> Split:
        midpoint = None if self.gaps is None else Midpoint(self.data, self.feature, *self.gaps[:, index].tolist())
        return Split(self.feature, midpoint, self.levels, self.sizes[:, index] / self.sizes[:, index].sum())


def scans(data: Data, rows: Array, criterion: str, least_rows: int) -> list[Scan]:
    """One for each feature that can split these rows."""
    mean = data.y[rows].mean()
    y = data.y[rows] - mean  # centred, or the squares would swamp their differences
    features = range(len(data.features))
    return [scan for j in features if (scan := _scan(data, j, rows, y, abs(mean), criterion, least_rows))]


def best_scan(found: list[Scan]) -> Scan:
    return found[ties.argmax(np.array([scan.reductions.max() for scan in found]), found[0].scale)]


def _scan(
    data: Data, feature: int, rows: Array, y: Array, offset: float, criterion: str, least_rows: int
) -> Scan | None:
    values, column = data.X[rows, feature], data.features[feature]
    order = np.argsort(values, kind="stable")
    values, moments = values[order], np.array([np.ones(len(y)), y[order], y[order] ** 2])
    starts = np.flatnonzero(values[1:] != values[:-1]) + 1  # where each new value begins
    gaps, levels = None, ()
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
        branches, gaps = np.stack([below, above], axis=1), values[[starts - 1, starts]]
    size, total, squares = moments.sum(axis=1)
    before, spreads = (
        float(spread(size, total, squares, criterion)),
        spread(branches[0], branches[1], branches[2], criterion),
    )
    # Centring keeps the error that each y had in its last digit.
    scale = SUMMED * before + offset / 10 * (1 if criterion == "deviation" else before**0.5)
    reductions = before - (branches[0] * spreads).sum(axis=0) / size
    reductions[ties.at_most(reductions, 0, scale)] = 0
    return Scan(data, feature, gaps, levels, branches[0], spreads, before, reductions, scale)
