"""Association rules: a basket that holds all of A also holds all of B."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from playground.textbook.association.apriori import Itemset
from playground.textbook.ties import at_most


class Rule(NamedTuple):
    A: Itemset
    B: Itemset
    n_both: int  # baskets
    n_A: int
    n_B: int
    n: int

    @property
    def support(self) -> float:
        return self.n_both / self.n

    @property
    def confidence(self) -> float:
        return self.n_both / self.n_A

    @property
    def lift(self) -> float:
        """The confidence, over the share of all baskets that hold B anyway."""
        return self.n_both * self.n / (self.n_A * self.n_B)


class Judged(NamedTuple):
    rule: Rule
    kept: bool


def split(frequent: dict[Itemset, int], n: int) -> list[Rule]:
    """Each part of a frequent set is frequent too, so every count is known already."""
    rules = []
    for itemset, count in frequent.items():
        for size in range(len(itemset) - 1, 0, -1):
            for A in combinations(itemset, size):
                B = tuple(item for item in itemset if item not in A)
                rules.append(Rule(A, B, count, frequent[A], frequent[B], n))
    return rules


def judge(rules: Iterable[Rule], min_confidence: float) -> Iterator[Judged]:
    for rule in rules:
        confidence = rule.confidence
        yield Judged(rule, kept=at_most(min_confidence, confidence, 1))
