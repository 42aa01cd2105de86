"""A regression tree: ask the question that most reduces the spread of y, and repeat."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED, argmax, at_most, below
from playground.textbook.trees.growth import (
    Candidate,
    Chosen,
    Divided,
    GrowingTree,
    Growth,
    Leaf,
    Limits,
    Started,
    Stopped,
    highest_gain,
    limit_reached,
)
from playground.textbook.trees.leaf_fits import Fit, leaf_residuals
from playground.textbook.trees.splits import Rules, Splits, possible_splits
from playground.textbook.trees.tree import Node


def regression_tree(
    X: Array, y: Array, fit: Callable[[Array, Array], Fit], rules: Rules, limits: Limits
) -> Iterator[Growth]:
    """X: (n, d). y: (n,). fit: `fit_mean`, or `fit_line` for a model tree."""
    tree = GrowingTree(X, lambda sample: Node(fit(X[sample.rows], y[sample.rows])))
    yield Started(tree.root)

    queue: list[Leaf] = []  # the leaf that gains most comes out first
    while tree.n_leaves != limits.leaves:
        for path, sample, fitted in tree.new_leaves(limits.depth):
            rows = sample.rows
            errors = leaf_residuals(y[rows], fitted.predict(X[rows]), fitted.scale)
            if errors.any() and (best := by_reduction(X, y, rows, rules)):
                heappush(queue, Leaf(path, sample, best, len(rows) / len(X)))
        if not queue:
            return
        leaf = heappop(queue)
        yield Chosen(leaf)

        if limit := limit_reached(leaf, tree.n_leaves, limits):
            yield Stopped(leaf, limit)
        else:
            tree.divide(leaf)
            yield Divided(leaf, tree.root, tree.n_leaves)


def by_reduction(X: Array, y: Array, rows: Array, rules: Rules) -> Candidate | None:
    found = value_splits(X, y, rows, range(X.shape[1]), rules)
    return highest_gain([least_spread(splits, y[rows], rules) for splits in found])


def least_spread(splits: Splits, y: Array, rules: Rules) -> Candidate:
    """y: the values of the leaf's rows."""
    before, after, scale = spreads(splits, y, rules)
    best = argmax(before - after, scale)
    sums, least = splits.sums[best].copy(), float(after[best])
    split = splits.split(best, sums[:, 0], rules)
    return Candidate(split, sums, before, least, before - least, scale=scale)


def spreads(splits: Splits, y: Array, rules: Rules) -> tuple[float, Array, float]:
    """Before splitting, after each split, and the scale of their rounding errors."""
    sizes = splits.sums[..., 0]
    before = float(rules.impurity(splits.sums[0].sum(axis=0)))
    after = (sizes * rules.impurity(splits.sums)).sum(axis=1) / len(y)
    # Centring keeps the error that each y had in its last digit.
    slope = 1 if rules.impurity is deviation else before**0.5
    scale = SUMMED * before + abs(float(y.mean())) / 10 * slope
    return before, np.where(at_most(before, after, scale), before, after), scale


def variance(sums: Array) -> Array:
    """sums: (…, 3) a group's Σ 1, Σ y and Σ y²."""
    mean = sums[..., 1] / sums[..., 0]
    mean_square = sums[..., 2] / sums[..., 0]
    spread = mean_square - mean**2
    return np.where(below(0, spread, SUMMED * mean_square), spread, 0)


def deviation(sums: Array) -> Array:
    return np.sqrt(variance(sums))


def value_splits(
    X: Array, y: Array, rows: Array, features: Sequence[int], rules: Rules
) -> Iterator[Splits]:
    centred = y[rows] - y[rows].mean()  # or the squares would swamp their differences
    Y = np.array([np.ones(len(rows)), centred, centred**2]).T
    return possible_splits(X, rows, Y, features, rules)


def predict_values(tree: Node[Fit], X: Array) -> Array:
    """(n,) A category that a node never saw gets that node's own fit."""
    values = np.empty(len(X))
    stack = [(tree, np.arange(len(X)))]
    while stack:
        (fit, split, children), rows = stack.pop()
        if split is None or split.levels:
            values[rows] = fit.mean if fit.slopes is None else fit.predict(X[rows])
        if split and len(rows):
            parts = [rows[taken] for taken in split.branches(X[:, split.feature][rows])]
            stack += zip(children, parts, strict=True)
    return values
