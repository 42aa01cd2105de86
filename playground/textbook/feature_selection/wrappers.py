"""Wrappers: judge a subset of the columns by cross-validating the learner on it.

X: (n, d). y: (n,). k: how many columns to end with. folds: the rows of each.
"""

from collections.abc import Callable, Generator, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.validation.cross_validation import cross_validate
from playground.textbook.validation.scoring import Fit, Score, first_best

Columns = tuple[int, ...]
Event = tuple[Any, ...]
BestOf = Callable[[list[Columns]], Generator[Event, None, Columns]]


class Tried(NamedTuple):
    columns: Columns
    score: float


class Selected(NamedTuple):
    columns: Columns


def forward_selection(d: int, k: int, best_of: BestOf) -> Iterator[Event]:
    """best_of: partial(best_subset, X, y, folds, fit, score)"""
    chosen: Columns = ()
    while len(chosen) < k:
        candidates = [(*chosen, added) for added in range(d) if added not in chosen]
        chosen = yield from best_of(candidates)
        yield Selected(chosen)


def backward_elimination(d: int, k: int, best_of: BestOf) -> Iterator[Event]:
    kept = yield from best_of([tuple(range(d))])
    yield Selected(kept)
    while len(kept) > k:
        candidates = [kept[:i] + kept[i + 1 :] for i in range(len(kept))]
        kept = yield from best_of(candidates)
        yield Selected(kept)


def exhaustive_search(d: int, k: int, best_of: BestOf) -> Iterator[Event]:
    for size in range(1, k + 1):
        candidates = list(combinations(range(d), size))
        best = yield from best_of(candidates)
        yield Selected(best)


def best_subset(
    X: Array,
    y: Array,
    folds: list[Array],
    fit: Fit,
    score: Score,
    candidates: list[Columns],
    scale: float = 1,
) -> Generator[Event, None, Columns]:
    """All use the same folds, so that their scores differ only by their columns."""
    means = np.full(len(candidates), np.nan)
    for index, columns in enumerate(candidates):
        means[index] = yield from cross_validate(X[:, columns], y, folds, fit, score)
        yield Tried(columns, means[index])
    return candidates[first_best(means, scale)]


def refit(X: Array, y: Array, columns: Columns, fit: Fit) -> Any:
    """The final model: the chosen columns, and all the training rows."""
    return fit(X[:, columns], y)
