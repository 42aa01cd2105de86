"""The record of one level of the search, from which any of its steps can be drawn afterwards."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.association.apriori.baskets import Baskets
from playground.textbook.arrays import Array
from playground.textbook.association.apriori import Itemset

PRUNED, WAITING = -1, -2  # in place of a count


class Level:
    """The candidates of one size, in order. Each is settled once: pruned, or counted on the baskets."""

    def __init__(self, baskets: Baskets, needed: int, candidates: Sequence[Itemset], below: "Level | None") -> None:
        self.baskets, self.needed, self.candidates, self.below = baskets, needed, candidates, below
        self.size = len(candidates[0])
        self.lower: list[Level] = [*below.lower, below] if below else []  # from the single items up
        self.indices = {candidate: index for index, candidate in enumerate(candidates)}
        self.counts = np.full(len(candidates), WAITING)
        self.turns = np.full(len(candidates), len(candidates))  # the order in which they were settled
        self._settled = 0

    def settle(self, candidate: Itemset, count: int) -> int:
        index = self.indices[candidate]
        self.counts[index], self.turns[index] = count, self._settled
        self._settled += 1
        return index

    def counts_after(self, index: int) -> Array:
        """As they stood when this candidate had just been settled."""
        return np.where(self.turns <= self.turns[index], self.counts, WAITING)

    def count_of(self, itemset: Itemset) -> int | None:
        """None for a set that was never a candidate."""
        return int(self.counts[self.indices[itemset]]) if itemset in self.indices else None

    def survivors(self) -> list[Itemset]:
        return [self.candidates[index] for index in np.flatnonzero(self.counts >= self.needed).tolist()]
