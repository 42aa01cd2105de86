"""A tree of random cuts, and the lengths of the paths through many of them."""

from dataclasses import dataclass, field

import numpy as np

from playground.textbook.arrays import Array

MOST_REMEMBERED = 5_000_000  # path lengths


def usual_length(size: int) -> float:
    """c(n): the mean depth in a random binary search tree of n points. The paths in real data can be well off it."""
    return float(2 * (np.log(size - 1) + np.euler_gamma) - 2 * (size - 1) / size) if size > 2 else max(size - 1, 0)


@dataclass(eq=False, slots=True)
class Node:
    """The `rows` in the box from `low` to `high`. If it is cut, its halves are the nodes `left` and `left + 1`."""

    rows: Array
    depth: int
    low: Array
    high: Array
    feature: int = 0
    cut: float = np.inf
    left: int | None = None

    @property
    def length(self) -> float:
        """Of a path that ends here: the cuts made, and those that its points would still need."""
        return self.depth + usual_length(len(self.rows))


class Tree:
    """The nodes level by level, and the same as arrays, so that many points can descend at once."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self._features = np.array([node.feature for node in nodes])
        self._cuts = np.array([node.cut for node in nodes])
        self._lengths = np.array([node.length for node in nodes], float)
        # A leaf leads back to itself, since nothing is above its infinite cut.
        self._lefts = np.array([index if node.left is None else node.left for index, node in enumerate(nodes)])

    def lengths(self, X: Array) -> Array:
        cells, starts, at = X.ravel(), np.arange(len(X)) * X.shape[1], np.zeros(len(X), int)
        for _ in range(self.nodes[-1].depth):
            at = self._lefts[at] + (cells[starts + self._features[at]] > self._cuts[at])
        return self._lengths[at]

    def path(self, x: Array) -> list[Node]:
        """From the root to the leaf that holds x."""
        path = [self.nodes[0]]
        while (node := path[-1]).left is not None:
            path.append(self.nodes[node.left + int(x[node.feature] > node.cut)])
        return path


@dataclass(eq=False)
class Forest:
    """Trees that are only ever added to. It remembers its sums for the latest points that it was asked about,
    since the canvas asks about the same ones again after each new tree."""

    trees: list[Tree] = field(default_factory=list)
    _asked: Array = field(default_factory=lambda: np.empty(0))
    _sums: list[Array] = field(default_factory=list)

    def mean_lengths(self, X: Array, trees: int) -> Array:
        """Over the first so many trees."""
        X = np.array(X, order="C")
        if len(X) * trees > MOST_REMEMBERED or len(X) == 1:
            return sum((tree.lengths(X) for tree in self.trees[:trees]), np.zeros(len(X))) / trees
        if not np.array_equal(X, self._asked):
            self._asked, self._sums = X, [np.zeros(len(X))]
        for tree in self.trees[len(self._sums) - 1 : trees]:
            self._sums.append(self._sums[-1] + tree.lengths(X))
        return self._sums[trees] / trees
