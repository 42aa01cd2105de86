"""A tree of random cuts, and the lengths of the paths through it."""

import math
from dataclasses import dataclass

import numpy as np

from playground.textbook.arrays import Array


def usual_length(n: int) -> float:
    """c(n): the mean depth in a random binary search tree of n points."""
    if n <= 2:
        return max(n - 1, 0)
    return 2 * (math.log(n - 1) + np.euler_gamma) - 2 * (n - 1) / n


@dataclass(eq=False, slots=True)
class Node:
    """The `rows` in the box from `low` to `high`."""

    rows: Array
    depth: int
    low: Array
    high: Array
    feature: int = 0
    cut: float = np.inf
    left: int | None = None  # if it is cut, its halves are nodes left and left + 1

    def halves(self, above: Array) -> list["Node"]:
        low, high = self.low.copy(), self.high.copy()
        low[self.feature] = high[self.feature] = self.cut
        return [
            Node(self.rows[~above], self.depth + 1, self.low, high),
            Node(self.rows[above], self.depth + 1, low, self.high),
        ]


class Tree:
    """The nodes level by level, and as arrays, so that many points descend at once."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.features = np.array([node.feature for node in nodes])
        self.cuts = np.array([node.cut for node in nodes])
        # A leaf leads back to itself, since nothing is above its infinite cut.
        self.lefts = np.array([node.left or i for i, node in enumerate(nodes)])
        # The cuts made, and those that the points in a leaf would still need.
        lengths = [node.depth + usual_length(len(node.rows)) for node in nodes]
        self.lengths = np.array(lengths, float)

    def path_lengths(self, X: Array) -> Array:
        cells = X.ravel()
        row_starts = np.arange(len(X)) * X.shape[1]
        at = np.zeros(len(X), int)
        for _ in range(self.nodes[-1].depth):
            above = cells[row_starts + self.features[at]] > self.cuts[at]
            at = self.lefts[at] + above
        return self.lengths[at]

    def path(self, x: Array) -> list[Node]:
        """From the root to the leaf that holds x."""
        path = [self.nodes[0]]
        while (node := path[-1]).left is not None:
            above = x[node.feature] > node.cut
            path.append(self.nodes[node.left + int(above)])
        return path
