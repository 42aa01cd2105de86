"""Reduced-error pruning: a subtree becomes a leaf unless that costs held-out errors."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED, zeroed
from playground.textbook.trees.decision_tree import class_probabilities, weighted
from playground.textbook.trees.tree import Node, Path, Sample, route


class Compared(NamedTuple):
    path: Path
    rows: Array  # those held out that get there
    subtree_errors: float
    leaf_errors: float


class Pruned(NamedTuple):
    path: Path
    tree: Node[Array]


def reduced_error_pruning(
    tree: Node[Array], X: Array, Y: Array, held_out: Array
) -> Iterator[Compared | Pruned]:
    """X: (n, d). Y: (n, k) one-hot. held_out: the rows that the tree has not seen."""
    reaching = {path: sample for path, _, sample in route(tree, X, held_out)}
    top_down = [path for path, node in tree.walk() if node.split]
    for path in reversed(top_down):
        sample = reaching.get(path, Sample.whole(held_out[:0]))
        X_here, Y_here = X[sample.rows], weighted(Y, sample)
        subtree = tree.at(path)
        leaf = Node(subtree.value)
        subtree_errors = count_errors(subtree, X_here, Y_here)
        leaf_errors = count_errors(leaf, X_here, Y_here)
        if not zeroed(leaf_errors - subtree_errors, SUMMED * Y_here.sum()):
            leaf_errors = subtree_errors  # they tie by hand
        yield Compared(path, sample.rows, subtree_errors, leaf_errors)

        if leaf_errors <= subtree_errors:
            tree = tree.with_split(path, None)
            yield Pruned(path, tree)


def count_errors(tree: Node[Array], X: Array, Y: Array) -> float:
    predicted = class_probabilities(tree, X).argmax(axis=1)
    return float(Y[predicted != Y.argmax(axis=1)].sum())
