from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from playground.textbook.association.apriori import Counted, Pruned, apriori
from playground.textbook.association.rules import judge, split

HOLDS = np.random.default_rng(0).random((7, 40)) < np.linspace(0.9, 0.2, 7)[:, None]
BASKETS = [set(np.flatnonzero(basket).tolist()) for basket in HOLDS.T]
COUNTS = {
    itemset: sum(basket.issuperset(itemset) for basket in BASKETS)
    for size in range(1, 8)
    for itemset in combinations(range(7), size)
}


@pytest.mark.parametrize("min_count", [1, 6, 20, 41])
def test_it_finds_what_brute_force_does_and_prunes_only_by_rare_subsets(min_count):
    events = list(apriori(HOLDS, min_count))
    assert events[-1].frequent == {itemset: count for itemset, count in COUNTS.items() if count >= min_count}
    settled = [event for event in events if isinstance(event, Counted | Pruned)]
    assert len({event.candidate for event in settled}) == len(settled)
    for event in settled:
        if isinstance(event, Pruned):
            assert set(event.subset) < set(event.candidate) and COUNTS[event.subset] < min_count
        else:
            assert event.baskets == COUNTS[event.candidate]


def test_pruning_saves_counting_and_changes_no_result():
    pruned, unpruned = list(apriori(HOLDS, 6)), list(apriori(HOLDS, 6, lambda candidate, frequent: ()))
    assert pruned[-1] == unpruned[-1]
    assert sum(isinstance(event, Counted) for event in pruned) < sum(isinstance(event, Counted) for event in unpruned)


def test_the_rules_kept_are_those_that_fractions_keep():
    frequent = {itemset: count for itemset, count in COUNTS.items() if count >= 6}
    both = {(A, B): COUNTS[tuple(sorted(A + B))] for A in frequent for B in frequent if set(A).isdisjoint(B)}
    expected = {
        (A, B): pytest.approx((count / 40, count / COUNTS[A], count / COUNTS[A] / (COUNTS[B] / 40)))
        for (A, B), count in both.items()
        if count >= 6 and count >= Fraction(7, 10) * COUNTS[A]
    }
    kept = [rule for rule, kept in judge(split(frequent, 40), 0.7) if kept]
    assert kept and {(rule.A, rule.B): (rule.support, rule.confidence, rule.lift) for rule in kept} == expected
