"""What growing any tree best first needs: its leaves, and when to stop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED, argmax, at_most, below, zeroed
from playground.textbook.trees.tree import Node, Path, Sample, Split


class Candidate(NamedTuple):
    split: Split
    sums: Array  # (branches, k)
    before: float  # the leaf's impurity
    after: float  # its branches', weighted by their sizes
    gain: float
    missing: float = 0  # the weight of the rows that lack the feature
    scale: float = SUMMED  # of the gain's rounding error


@dataclass(eq=False)
class Leaf:
    """The one that gains most sorts first, and in a tie the leftmost."""

    path: Path
    sample: Sample
    best: Candidate | None
    fraction: float  # of all the rows

    def __post_init__(self) -> None:
        self.gain = self.fraction * (self.best.gain if self.best else 0)
        self.scale = self.fraction * (self.best.scale if self.best else SUMMED)

    def __lt__(self, other: "Leaf") -> bool:
        tied = at_most(abs(self.gain - other.gain), 0, max(self.scale, other.scale))
        return self.path < other.path if tied else self.gain > other.gain


class Limits(NamedTuple):
    depth: int | None = None
    leaves: int | None = None
    gain: float = 0  # the least, times the leaf's fraction of the rows
    p_value: float | None = None  # the most, in a χ² test


class Started(NamedTuple):
    tree: Node[Any]


class Chosen(NamedTuple):
    leaf: Leaf


class Stopped(NamedTuple):
    leaf: Leaf
    limit: str  # a field of `Limits`, or "rows" if they allow no split


class Divided(NamedTuple):
    leaf: Leaf
    tree: Node[Any]
    n_leaves: int


Growth = Started | Chosen | Stopped | Divided


@dataclass(eq=False)
class GrowingTree:
    X: Array
    make_leaf: Callable[[Sample], Node[Any]]
    n_leaves: int = 1

    def __post_init__(self) -> None:
        self.new: dict[Path, Sample] = {(): Sample.whole(np.arange(len(self.X)))}
        self.root = self.make_leaf(self.new[()])

    def new_leaves(self, depth: int | None) -> Iterator[tuple[Path, Sample, Any]]:
        """Each only once, with its value; none that is at the given depth."""
        new, self.new = self.new, {}
        for path, sample in new.items():
            if len(path) != depth:
                yield path, sample, self.root.at(path).value

    def divide(self, leaf: Leaf) -> None:
        """Gives each branch of its best split a new leaf."""
        assert leaf.best
        parts = leaf.sample.divided(leaf.best.split, self.X)
        children = tuple(map(self.make_leaf, parts))
        self.root = self.root.with_split(leaf.path, leaf.best.split, children)
        self.new = {(*leaf.path, branch): part for branch, part in enumerate(parts)}
        self.n_leaves += len(parts) - 1


def highest_gain(candidates: list[Candidate]) -> Candidate | None:
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    gains = np.array([candidate.gain for candidate in candidates])
    return candidates[argmax(gains, candidates[0].scale)]


def limit_reached(leaf: Leaf, n_leaves: int, limits: Limits) -> str | None:
    """Which limit, if any, forbids the leaf's best split."""
    if leaf.best is None:
        return "rows"
    sums = leaf.best.sums
    if below(leaf.gain, limits.gain, leaf.scale):
        return "gain"
    if limits.leaves and n_leaves + len(sums) - 1 > limits.leaves:
        return "leaves"
    if limits.p_value is not None and chi_squared(sums)[1] > limits.p_value:
        return "p_value"
    return None


def chi_squared(counts: Array) -> tuple[float, float]:
    """counts: (branches, k). χ², and its p-value if branch and class are unrelated."""
    observed = counts[:, counts.any(axis=0)]
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    differences = zeroed(observed - expected, SUMMED * expected)
    statistic = float((differences**2 / expected).sum())
    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    return statistic, float(scipy.special.chdtrc(freedom, statistic)) if freedom else 1
