"""Apriori (Agrawal and Srikant, 1994): the sets of items that many baskets hold.

A set can be no more frequent than any part of it. So sets grow one item at a time,
and a candidate with a rare subset is dropped without a look at the baskets.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from playground.textbook.arrays import Array

Itemset = tuple[int, ...]  # items, in rising order


class Joined(NamedTuple):
    candidates: list[Itemset]


class Pruned(NamedTuple):
    candidate: Itemset
    subset: Itemset


class Counted(NamedTuple):
    candidate: Itemset
    baskets: int


class LevelEnded(NamedTuple):
    frequent: dict[Itemset, int]  # of every size so far, with their counts


def rare_subset(candidate: Itemset, frequent: Container[Itemset]) -> Itemset:
    """The first with one item less that is not frequent, or else ()."""
    subsets = combinations(candidate, len(candidate) - 1)
    return next((subset for subset in subsets if subset not in frequent), ())


def apriori(
    holds: Array,
    min_count: int,
    prune: Callable[[Itemset, Container[Itemset]], Itemset] = rare_subset,
) -> Iterator[Joined | Pruned | Counted | LevelEnded]:
    """holds: (items, baskets), whether the basket holds the item."""
    frequent: dict[Itemset, int] = {}
    candidates: list[Itemset] = [(item,) for item in range(len(holds))]
    while candidates:
        yield Joined(candidates)
        to_count = []
        for candidate in candidates:
            if subset := prune(candidate, frequent):
                yield Pruned(candidate, subset)
            else:
                to_count.append(candidate)
        for candidate in to_count:
            count = int(holds[list(candidate)].all(axis=0).sum())
            if count >= min_count:
                frequent[candidate] = count
            yield Counted(candidate, count)
        yield LevelEnded(frequent.copy())
        candidates = list(join(each for each in to_count if each in frequent))


def join(itemsets: Iterable[Itemset]) -> Iterator[Itemset]:
    """Two sets that differ only in their last item make one. None is made twice."""
    for _, alike in groupby(itemsets, key=lambda itemset: itemset[:-1]):
        for first, second in combinations(alike, 2):
            yield (*first, second[-1])
