"""Apriori on four items: the frequent itemsets, the pruning, and the most confident rule."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import named_table, unscaled_scene
from playground.textbook.association.apriori import Counted, Itemset, LevelEnded, Pruned, apriori
from playground.textbook.association.rules import split

BASKETS, MIN_COUNT = 8, 3
ITEMS = ("bread", "eggs", "milk", "tea")


def names(itemsets: Iterable[Itemset]) -> list[str]:
    return [f"{{{', '.join(ITEMS[item] for item in itemset)}}}" for itemset in itemsets]


def draw(rng: np.random.Generator) -> Exercise | None:
    holds = rng.random((len(ITEMS), BASKETS)) < 0.6
    if not holds.any(axis=0).all() or not holds.any(axis=1).all():
        return None
    events = list(apriori(holds, MIN_COUNT))  # the run has a step for each
    ends = [step for step, event in enumerate(events) if isinstance(event, LevelEnded)]
    pruned = [event.candidate for event in events if isinstance(event, Pruned)]
    counted = {event.candidate: event.baskets for event in events if isinstance(event, Counted)}
    triples = [each for each in counted if len(each) == 3]
    frequent = {each: held for each, held in counted.items() if held >= MIN_COUNT}
    rules = [rule for rule in split(frequent, BASKETS) if len(rule.A + rule.B) == 2]
    if not pruned or not triples or any(each in frequent for each in triples):
        return None
    *_, second, best = sorted(rules, key=lambda rule: rule.confidence)
    if second.confidence == best.confidence:
        return None

    supports, pairs = [counted[item,] for item in range(len(ITEMS))], [each for each in frequent if len(each) == 2]
    above_minimum = [each for each in pairs if frequent[each] > MIN_COUNT]
    joined = sorted(triples + pruned)
    by_support = [best.support, best.lift]
    over_left = [best.confidence, best.confidence * BASKETS / best.n_A]
    questions = [
        Numbers(
            name="counts",
            text="What is the support count of each item?",
            answer=supports,
            columns=ITEMS,
            hint="Count the baskets that hold the item.",
            slips={"Those are shares of the baskets. Give the counts.": [each / BASKETS for each in supports]},
            step=ends[0] - 1,
        ),
        Selection(
            name="pairs",
            text="Which pairs are frequent?",
            answer=names(pairs),
            options=names(combinations(range(len(ITEMS)), 2)),
            hint="Count the baskets that hold both items, and compare that with the minimum.",
            slips={"A count that equals the minimum is enough.": names(above_minimum)},
            step=ends[1] - 1,
        ),
        Selection(
            name="triples",
            text="Which triples are left to be counted after joining and pruning?",
            answer=names(triples),
            options=names(combinations(range(len(ITEMS)), 3)),
            hint="A triple is counted only if all three of its pairs are frequent.",
            slips={"That is the list before pruning. Drop a triple if it has an infrequent pair.": names(joined)},
            step=ends[1] + 1 + len(pruned),
        ),
        Numbers(
            name="rule",
            text="Each frequent pair gives two rules. "
            "What are the confidence and the lift of the most confident of them all? Give two decimals.",
            answer=[best.confidence, best.lift],
            columns=("confidence", "lift"),
            hint="For X → Y, divide the count of both by the count of X. The lift is that over Y's support.",
            slips={
                "That is the support. Confidence divides by the baskets that hold the left side.": by_support,
                "Lift divides the confidence by the support of the right side, not the left.": over_left,
            },
            tolerance=0.025,
            step=len(events) + 1 + rules.index(best),
        ),
    ]
    text = (
        f"Run Apriori on these {BASKETS} baskets, where 1 means that the basket holds the item. "
        f"An itemset is frequent if at least {MIN_COUNT} baskets hold it."
    )
    table = named_table(
        [Column(item, "numeric", held) for item, held in zip(ITEMS, holds, strict=True)], heading="basket"
    )
    return Exercise(
        text, unscaled_scene(table, "apriori", {"min_support": MIN_COUNT / BASKETS}), questions, key_steps=[0]
    )


APRIORI = Topic("apriori", "Apriori", draw, slips_must_show=True)
