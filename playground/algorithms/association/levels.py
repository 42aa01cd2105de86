"""The record of one level of the search, from which any of its steps can be drawn afterwards."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from playground.algorithms.association.items import Baskets, Itemset
from playground.textbook.arrays import Array

PRUNED, WAITING = -1, -2  # in place of a count


def subsets(itemset: Itemset) -> list[Itemset]:
    """Those with one item less."""
    return list(combinations(itemset, len(itemset) - 1)) if len(itemset) > 1 else []


class Level:
    """The candidates of one size, in order. Each is settled once: pruned, or counted on the baskets."""

    def __init__(
        self, baskets: Baskets, needed: int, candidates: Sequence[Itemset], below: Level | None = None
    ) -> None:
        self.baskets, self.needed, self.candidates, self.below = baskets, needed, candidates, below
        self.size = len(candidates[0])
        self.counts = np.full(len(candidates), WAITING)
        self.turns = np.full(len(candidates), len(candidates))  # the order in which they were settled
        self._settled = 0

    def settle(self, index: int, count: int) -> None:
        self.counts[index], self.turns[index] = count, self._settled
        self._settled += 1

    def counts_after(self, index: int) -> Array:
        """As they stood when this candidate had just been settled."""
        return np.where(self.turns <= self.turns[index], self.counts, WAITING)

    def count_of(self, itemset: Itemset) -> int | None:
        """None for a set that was never a candidate."""
        index = bisect_left(self.candidates, itemset)
        return int(self.counts[index]) if itemset in self.candidates[index : index + 1] else None

    def survivors(self) -> list[Itemset]:
        return [self.candidates[index] for index in np.flatnonzero(self.counts >= self.needed).tolist()]
