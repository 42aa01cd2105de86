"""A random forest: bagged trees that draw a few features afresh at every split.

Holding features back makes the trees differ, and a vote gains most from that.
"""

from collections import deque
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.ensembles.bagging import Drawn, Trained, Voted, out_of_bag_vote
from playground.textbook.trees.decision_tree import (
    by_gain,
    class_leaf,
    class_probabilities,
    is_mixed,
)
from playground.textbook.trees.growth import Candidate
from playground.textbook.trees.splits import Rules
from playground.textbook.trees.tree import Node, Path, Sample


class Branched(NamedTuple):
    tree: Node[Array]
    path: Path
    features: list[int]  # those that were drawn
    best: Candidate


class Ranked(NamedTuple):
    importances: Array  # (d,) each tree adds 1, shared by the impurity removed


def random_forest(
    X: Array,
    Y: Array,
    n_trees: int,
    n_features: int,
    rules: Rules,
    rng: np.random.Generator,
    max_depth: int | None = None,
    replace: bool = True,
) -> Iterator[Drawn | Branched | Trained | Voted | Ranked]:
    """X: (n, d). Y: (n, k) one-hot. n_features: how many a split may choose from."""
    n, d = X.shape
    y = Y.argmax(axis=1)
    votes, importances = np.zeros(Y.shape), np.zeros(d)
    for _ in range(n_trees):
        rows = np.sort(rng.choice(n, n, replace))
        copies = np.bincount(rows, minlength=n)
        yield Drawn(copies, features=np.arange(d))

        tree, gains = yield from grow(X, Y, rows, n_features, max_depth, rules, rng)
        importances += gains / (gains.sum() or 1)
        out_of_bag = np.flatnonzero(copies == 0)
        predicted = class_probabilities(tree, X[out_of_bag]).argmax(axis=1)
        yield Trained(tree, mistakes=out_of_bag[predicted != y[out_of_bag]])

        votes[out_of_bag, predicted] += 1
        yield out_of_bag_vote(votes, y)
    yield Ranked(importances)


def grow(
    X: Array,
    Y: Array,
    rows: Array,
    n_features: int,
    max_depth: int | None,
    rules: Rules,
    rng: np.random.Generator,
) -> Generator[Branched, None, tuple[Node[Array], Array]]:
    """One tree, level by level, and (d,) the impurity that each feature removed."""
    tree, gains = class_leaf(Y, Sample.whole(rows)), np.zeros(X.shape[1])
    queue: deque[tuple[Path, Sample]] = deque([((), Sample.whole(rows))])
    while queue:
        path, sample = queue.popleft()
        counts = tree.at(path).value
        if len(path) == max_depth or not is_mixed(counts, sample):
            continue
        shuffled = rng.permutation(X.shape[1]).tolist()
        features, spare = shuffled[:n_features], shuffled[n_features:]
        best = by_gain(X, Y, sample, features, rules)
        while spare and not best:  # none of those can split these rows
            features.append(spare.pop(0))
            best = by_gain(X, Y, sample, features[-1:], rules)
        if best:
            parts = sample.divided(best.split, X)
            children = tuple(class_leaf(Y, part) for part in parts)
            tree = tree.with_split(path, best.split, children)
            queue += [((*path, branch), part) for branch, part in enumerate(parts)]
            gains[best.split.feature] += best.gain * counts.sum()
            yield Branched(tree, path, features, best)
    return tree, gains
