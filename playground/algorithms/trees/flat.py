"""A tree of thresholds as arrays, which answers for many rows, or a whole grid, far faster than its nodes can."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from playground.core.models import Grid
from playground.textbook.arrays import Array
from playground.textbook.trees.tree import Node


@dataclass(frozen=True, eq=False)
class FlatTree:
    """One entry for each node. A node holds the x with low < x ≤ high, and a leaf is both of its own children."""

    feature: Array
    threshold: Array
    children: Array
    low: Array
    high: Array
    proportions: Array
    depth: int

    @staticmethod
    def of(root: Node[Array], features: int) -> FlatTree | None:
        """None if a node splits by category."""
        nodes, depths, links = [root], [0], []
        low, high = [[-np.inf] * features], [[np.inf] * features]
        for index, node in enumerate(nodes):  # grows as it goes
            if not (split := node.split):
                links.append((0, np.inf, index, index))
                continue
            if split.threshold is None:
                return None
            links.append((split.feature, split.threshold, len(nodes), len(nodes) + 1))
            nodes += node.children
            depths += [depths[index] + 1] * 2
            low += [low[index], low[index].copy()]
            high += [high[index].copy(), high[index]]
            high[-2][split.feature] = low[-1][split.feature] = split.threshold
        table, counts = np.array(links), np.array([node.value for node in nodes])
        feature, threshold, children = table[:, 0].astype(int), table[:, 1], table[:, 2:].astype(int)
        proportions = counts / counts.sum(axis=1, keepdims=True)
        return FlatTree(feature, threshold, children, np.array(low), np.array(high), proportions, depths[-1])

    @property
    def leaves(self) -> Array:
        return np.flatnonzero(self.children[:, 0] == self.children[:, 1])

    def reached(self, X: Array) -> Array:
        """The leaf of each row. No value may be missing."""
        at, rows = np.zeros(len(X), int), np.arange(len(X))
        for _ in range(self.depth):
            at = self.children[at, (X[rows, self.feature[at]] > self.threshold[at]).astype(int)]
        return at


def box_sums(grid: Grid, low: Array, high: Array, layers: Array, amounts: Array, depth: int) -> Array | None:
    """At each point of the grid, the total amount of the boxes that hold it, by layer: shape (rows, columns, depth).

    A box touches only its four corners, and running sums fill it in. None if the grid's lines are not in order.
    """
    reaches = [
        _reach(lines[:, features], low[:, features], high[:, features])
        for lines, features in ((grid.up, grid.vertical), (grid.across, ~grid.vertical))
    ]
    if reaches[0] is None or reaches[1] is None:
        return None
    (bottom, top), (left, right), (rows, columns) = reaches[0], reaches[1], grid.shape
    corners = [
        (layers * (rows + 1) + row) * (columns + 1) + column for row in (bottom, top) for column in (left, right)
    ]
    signed = np.concatenate([amounts, -amounts, -amounts, amounts])
    sums = np.bincount(np.concatenate(corners), signed, depth * (rows + 1) * (columns + 1)).reshape(depth, rows + 1, -1)
    return np.moveaxis(sums.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1], 0, 2)


def _reach(lines: Array, low: Array, high: Array) -> tuple[Array, Array] | None:
    """For each box, the first line inside it and the first beyond."""
    if np.isnan(lines).any() or (np.diff(lines, axis=0) < 0).any():
        return None
    still = lines[0] == lines[-1]
    inside = ((low[:, still] < lines[0, still]) & (lines[0, still] <= high[:, still])).all(axis=1)
    start, stop = np.zeros(len(low), int), inside * len(lines)
    for feature in np.flatnonzero(~still):
        start = np.maximum(start, np.searchsorted(lines[:, feature], low[:, feature], "right"))
        stop = np.minimum(stop, np.searchsorted(lines[:, feature], high[:, feature], "right"))
    return start, np.maximum(start, stop)
