"""The isolation forest: a strange point is one that a few random cuts leave alone.

After Liu, Ting and Zhou (2008).
"""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.anomalies.isolation_trees import Node, Tree, usual_length
from playground.textbook.arrays import Array


class Cut(NamedTuple):
    nodes: list[Node]  # of the tree, which goes on growing
    place: int  # of the node among them


class Grown(NamedTuple):
    tree: Tree
    lengths: Array  # (n,) of the paths through it


class Averaged(NamedTuple):
    scores: Array  # (n,) over the trees so far


def isolation_forest(
    X: Array, n_trees: int, sample: int, rng: np.random.Generator
) -> Iterator[Cut | Grown | Averaged]:
    """X: (n, d). Each tree is grown on its own `sample` of the points."""
    total = np.zeros(len(X))
    for trees in range(1, n_trees + 1):
        rows = rng.choice(len(X), sample, replace=False)
        tree = yield from grow(X, rows, rng)
        lengths = tree.path_lengths(X)
        yield Grown(tree, lengths)
        total += lengths
        scores = isolation_score(total / trees, sample)
        yield Averaged(scores)


def grow(X: Array, rows: Array, rng: np.random.Generator) -> Generator[Cut, None, Tree]:
    deepest = math.ceil(math.log2(len(rows)))  # only short paths matter
    everywhere = np.full(X.shape[1], np.inf)
    nodes = [Node(rows, 0, -everywhere, everywhere)]
    for place, node in enumerate(nodes):  # which grows as it is walked
        if len(node.rows) == 1 or node.depth == deepest:
            continue
        points = X[node.rows]
        least, most = points.min(axis=0), points.max(axis=0)
        if len(varying := (least < most).nonzero()[0]):
            feature = int(varying[rng.integers(len(varying))])
            cut = rng.uniform(least[feature], most[feature])
            cut = min(cut, math.nextafter(most[feature], -math.inf))  # never on it
            node.feature, node.cut, node.left = feature, cut, len(nodes)
            nodes += node.halves(above=points[:, feature] > cut)
            yield Cut(nodes, place)
    return Tree(nodes)


def isolation_score(mean_length: Array, sample: int) -> Array:
    """Towards 1 for a very short path, and 0.5 for one of the usual length."""
    return 2 ** (-mean_length / usual_length(sample))


def mean_path_lengths(X: Array, trees: list[Tree]) -> Array:
    return sum((tree.path_lengths(X) for tree in trees), np.zeros(len(X))) / len(trees)
