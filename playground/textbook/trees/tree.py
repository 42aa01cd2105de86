"""A tree, and how rows go down it."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from playground.textbook.arrays import Array

Path = tuple[int, ...]  # the branch taken at each level
Value = TypeVar("Value")


class Split(NamedTuple):
    """feature ≤ threshold, or with no threshold a branch for each of `levels`."""

    feature: int
    if_missing: Array  # (branches,) how much of a row with no value goes down each
    threshold: float | None = None
    gap: tuple[float, ...] = ()  # the values on either side of the threshold
    levels: tuple[int, ...] = ()

    def branches(self, x: Array) -> list[Array]:
        """For each branch, which of these values take it. A new category takes none."""
        if self.threshold is None:
            return [x == level for level in self.levels]
        below = x <= self.threshold
        return [below, ~below]


class Sample(NamedTuple):
    """The rows that reach a node. One with a missing value may reach it in part."""

    rows: Array
    fractions: Array

    @staticmethod
    def whole(rows: Array) -> "Sample":
        return Sample(rows, np.ones(len(rows)))

    def where(self, kept: Array) -> "Sample":
        return Sample(self.rows[kept], self.fractions[kept])

    def divided(self, split: Split, X: Array) -> list["Sample"]:
        x = X[:, split.feature][self.rows]
        branches, missing = split.branches(x), np.isnan(x)
        if not np.count_nonzero(missing):
            return [self.where(branch) for branch in branches]
        parts = np.where(missing, split.if_missing[:, None], branches) * self.fractions
        return [Sample(self.rows, part).where(part > 0) for part in parts]


class Node(NamedTuple, Generic[Value]):
    """Never changed: a new tree shares all but one path with the old one."""

    value: Value  # what it predicts from: class counts, a mean or a line
    split: Split | None = None
    children: tuple["Node[Value]", ...] = ()

    def at(self, path: Path) -> "Node[Value]":
        node = self
        for branch in path:
            node = node.children[branch]
        return node

    def with_split(
        self, path: Path, split: Split | None, children: tuple["Node[Value]", ...] = ()
    ) -> "Node[Value]":
        """Splits the node at the end of the path, or with None makes it a leaf."""
        ancestors = [self]
        for branch in path:
            ancestors.append(ancestors[-1].children[branch])
        new = Node(ancestors.pop().value, split, children)
        for parent, branch in zip(reversed(ancestors), reversed(path), strict=True):
            children = (*parent.children[:branch], new, *parent.children[branch + 1 :])
            new = Node(parent.value, parent.split, children)
        return new

    def walk(self) -> Iterator[tuple[Path, "Node[Value]"]]:
        """Depth first. A loop, because a tree can be deeper than Python's stack."""
        stack: list[tuple[Path, Node[Value]]] = [((), self)]
        while stack:
            path, node = stack.pop()
            yield path, node
            for branch in reversed(range(len(node.children))):
                stack.append(((*path, branch), node.children[branch]))


def route(
    tree: Node[Value], X: Array, rows: Array, depth: int | None = None
) -> Iterator[tuple[Path, Node[Value], Sample]]:
    """Each node that these rows reach, before its children, and what gets there."""
    stack: list[tuple[Path, Node[Value], Sample]] = [((), tree, Sample.whole(rows))]
    while stack:
        path, node, sample = stack.pop()
        yield path, node, sample
        if node.split and len(path) != depth:
            for branch, part in enumerate(sample.divided(node.split, X)):
                if len(part.rows):
                    stack.append(((*path, branch), node.children[branch], part))


def destinations(
    tree: Node[Value], X: Array, depth: int | None = None
) -> Iterator[tuple[Path, Node[Value], Sample]]:
    """Where the rows of X end: in leaves, or at a node that has no branch for them."""
    for path, node, sample in route(tree, X, np.arange(len(X)), depth):
        if node.split is None or len(path) == depth:
            yield path, node, sample
        elif node.split.levels:
            x = X[sample.rows, node.split.feature]
            goes_on = np.isin(x, node.split.levels) | np.isnan(x)
            yield path, node, sample.where(~goes_on)
