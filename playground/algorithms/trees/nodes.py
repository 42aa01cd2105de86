"""An immutable tree. Changing a node copies only the path to it, so the steps of a run share the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.trees.midpoints import Midpoint
from playground.data.dataset import Array, Column
from playground.textbook import ties
from playground.textbook.ties import SUMMED

Path = tuple[int, ...]  # the branch taken at each level


@dataclass(frozen=True, eq=False)
class Split:
    """`feature ≤ threshold`, or without a threshold one branch for each of `levels`.

    `shares` is how much of a row goes down each branch when its value is missing.
    """

    feature: int
    midpoint: Midpoint | None
    levels: tuple[int, ...]
    shares: Array

    @cached_property
    def threshold(self) -> float | None:
        return self.midpoint.limit if self.midpoint else None

    def portions(self, values: Array) -> Array:
        """How much of each row takes each branch, shape (branches, rows). An unseen category takes none."""
        if self.threshold is None:
            taken = np.array(self.levels)[:, None] == values
        else:
            taken = np.array([values <= self.threshold, values > self.threshold])
        return np.where(np.isnan(values), self.shares[:, None], taken)

    @property
    def borders(self) -> list[float]:
        """The values of the feature at which the branches meet."""
        return [level + 0.5 for level in self.levels[:-1]] if self.threshold is None else [self.threshold]

    def question(self, features: tuple[Column, ...]) -> str:
        return self.condition(0, features) if self.midpoint else features[self.feature].name

    def answer(self, branch: int, features: tuple[Column, ...]) -> str:
        return features[self.feature].levels[self.levels[branch]] if self.threshold is None else ("yes", "no")[branch]

    def condition(self, branch: int, features: tuple[Column, ...], x: Array | None = None) -> str:
        """With `x`, a threshold has the digits to be true of that spot too."""
        if self.midpoint is None:
            return f"{self.question(features)} = {self.answer(branch, features)}"
        value = self.midpoint.text if x is None else self.midpoint.text_beside(x[self.feature])
        return f"{self.midpoint.column.name} {'≤>'[branch]} {value}"


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that reach a node. A row with a missing value reaches several, each with part of its weight."""

    rows: Array
    weights: Array

    @staticmethod
    def whole(rows: Array) -> Sample:
        return Sample(rows, np.ones(len(rows)))

    def divided(self, split: Split, X: Array) -> list[Sample]:
        values = X[self.rows, split.feature]
        if split.threshold is not None and not np.isnan(values).any():
            sides = values <= split.threshold, values > split.threshold
            return [Sample(self.rows[side], self.weights[side]) for side in sides]
        portions = split.portions(values) * self.weights
        return [Sample(self.rows[weights > 0], weights[weights > 0]) for weights in portions]


@dataclass(frozen=True, eq=False)
class Waiting:
    """A leaf that waits its turn. The one whose best split gains most sorts first, and in a tie the leftmost."""

    gain: float  # times the leaf's share of all rows
    scale: float  # of the gain's rounding error
    path: Path

    def __lt__(self, other: Waiting) -> bool:
        tied = ties.at_most(abs(self.gain - other.gain), 0, max(self.scale, other.scale))
        return self.path < other.path if tied else self.gain > other.gain


@dataclass(frozen=True, eq=False)
class Node:
    counts: Array  # the weight of each class
    split: Split | None = None
    children: tuple[Node, ...] = ()

    @staticmethod
    def of(y: Array, weights: Array, classes: int) -> Node:
        """A leaf. Fractional weights that tie by hand tie here too."""
        counts = np.bincount(y, weights, classes)
        return Node(counts if all(map(float.is_integer, counts)) else ties.levelled(counts, SUMMED * counts.sum()))

    def at(self, path: Path) -> Node:
        node = self
        for branch in path:
            node = node.children[branch]
        return node

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return Node(self.counts, self.split, children)  # several times as fast as `replace`

    def with_node(self, path: Path, new: Node) -> Node:
        ancestors = [self]
        for branch in path:
            ancestors.append(ancestors[-1].children[branch])
        for parent, branch in zip(ancestors[-2::-1], reversed(path), strict=True):
            new = parent.with_children((*parent.children[:branch], new, *parent.children[branch + 1 :]))
        return new

    def walk(self) -> Iterator[tuple[Path, Node]]:
        """Every node, each before its children. A loop, because a tree can be deeper than Python's stack."""
        waiting: list[tuple[Path, Node]] = [((), self)]
        while waiting:
            path, node = waiting.pop()
            yield path, node
            if node.children:
                waiting += reversed([((*path, branch), child) for branch, child in enumerate(node.children)])

    def route(self, X: Array, sample: Sample) -> Iterator[tuple[Path, Node, Sample]]:
        """Every node that the sample reaches, each before its children, with the part that gets there."""
        waiting: list[tuple[Path, Node, Sample]] = [((), self, sample)]
        while waiting:
            path, node, sample = waiting.pop()
            yield path, node, sample
            parts = enumerate(sample.divided(node.split, X) if node.split else ())
            waiting += [((*path, branch), node.children[branch], part) for branch, part in parts if len(part.rows)]

    def proportions(self, X: Array) -> Array:
        """The class proportions for each row of X. A category that a node never saw gets that node's own."""
        result = np.zeros((len(X), len(self.counts)))
        for _, node, sample in self.route(X, Sample.whole(np.arange(len(X)))):
            if node.split and node.split.threshold is None:
                stays = ~node.split.portions(X[sample.rows, node.split.feature]).any(axis=0)
                sample = Sample(sample.rows[stays], sample.weights[stays])
            elif node.split:
                continue
            result[sample.rows] += np.outer(sample.weights, node.counts / node.counts.sum())
        shared = np.isnan(X).any(axis=1)
        result[shared] = ties.levelled(result[shared], SUMMED)
        return result
