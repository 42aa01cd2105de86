"""Apriori (Agrawal and Srikant, 1994): find the sets of items that many baskets hold, then the rules among them.

A set can be no more frequent than any part of it. So sets are grown one item at a time, and a candidate with a rare
subset is dropped without a look at the baskets.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, groupby, islice

import numpy as np

from playground.algorithms.association import itemset_stories as sets
from playground.algorithms.association import rule_stories
from playground.algorithms.association.items import Baskets, Itemset, Rule, baskets_of
from playground.algorithms.association.levels import PRUNED, Level, subsets
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model
from playground.core.parameters import flag, integer, number
from playground.core.step import Step, Steps
from playground.errors import Offer
from playground.textbook import ties
from playground.wording import count, percent

PSEUDOCODE = (
    "join frequent sets into larger ones",
    "prune those with a rare subset",
    "count the rest; keep the frequent",
    "split each frequent set into A → B",
    "keep the rules that are confident",
)
STAGE = 1
# Both numbers can double with each item, so a run stops before it would pass one.
MOST_CANDIDATES = MOST_RULES = 20_000


@dataclass(frozen=True)
class Parameters:
    min_support: float = number(
        0.2,
        "Least support",
        0.01,
        1,
        limits=(0.00001, 1),
        percent=True,
        help="A set of items is frequent if at least this share of the baskets hold it.",
    )
    min_confidence: float = number(
        0.7,
        "Least confidence",
        0,
        1,
        percent=True,
        help="A → B is kept if at least this share of the baskets with A also hold B.",
    )
    max_len: int | None = integer(None, "Most items in a set", 2, 6, limits=(1, 100), off="any")
    prune: bool = flag(True, "Prune by subsets", help="Off: every candidate is counted. The result is the same.")


@dataclass(frozen=True, eq=False)
class Findings(Model):
    """The frequent sets, each with the number of baskets that hold it, and the rules that were kept."""

    baskets: Baskets
    frequent: Mapping[Itemset, int]
    rules: Sequence[Rule]


def apriori(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    baskets = baskets_of(data)
    needed = math.ceil(parameters.min_support * len(baskets) * (1 - ties.TOLERANCE))  # 0.07 × 100 is 7, not above
    frequent: dict[Itemset, int] = {}
    level = Level(baskets, needed, [(item,) for item in range(len(baskets.items))])
    tally, room = {"counted": 0, "rules": 0}, MOST_CANDIDATES
    while True:
        yield Step(sets.tell_candidates(level, parameters.min_support), 1, None, dict(tally), STAGE)
        yield from sift(level, frequent, parameters.prune, tally)
        room -= len(level.candidates)
        larger = [] if level.size == parameters.max_len else list(islice(joined(level.survivors()), room + 1))
        yield Step(sets.tell_level(level, bool(larger), parameters.max_len), 3, None, dict(tally), STAGE)
        if len(larger) > room:
            too_many = f"over {MOST_CANDIDATES:,} candidates"
            yield Step(sets.tell_stop(level, too_many, remedy(parameters, level)), 1, None, tally, STAGE)
            return "support too low"
        if not larger:
            break
        level = Level(baskets, needed, larger, level)

    possible = sum(2 ** len(itemset) - 2 for itemset in frequent)
    if possible > MOST_RULES:
        too_many = f"{possible:,} rules, and the limit is {MOST_RULES:,}"
        yield Step(sets.tell_stop(level, too_many, remedy(parameters, level)), 4, None, tally, STAGE)
        return "support too low"
    if not possible:
        yield Step(sets.tell_no_rules(level, lower(parameters)), 4, Findings(baskets, frequent, ()), tally, STAGE)
        return "no rules"

    rules = [rule for itemset in frequent for rule in splits(itemset, frequent, len(baskets))]
    confident = [ties.at_most(parameters.min_confidence, rule.confidence, 1) for rule in rules]
    board = rule_stories.Board(baskets, rules, confident, needed, parameters.min_confidence)
    yield Step(rule_stories.tell_splitting(board), 4, None, dict(tally), STAGE)
    for index in range(len(rules)):
        tally["rules"] += confident[index]
        yield Step(rule_stories.tell_rule(board, index), 5, None, dict(tally))
    kept = [rule for rule, keep in zip(rules, confident, strict=True) if keep]
    yield Step(rule_stories.tell_end(board), 5, Findings(baskets, frequent, kept), tally, STAGE)
    return "finished"


def joined(frequent: Sequence[Itemset]) -> Iterator[Itemset]:
    """Two sets that differ only in their last item make one larger. In this way none is made twice."""
    for _, alike in groupby(frequent, key=lambda itemset: itemset[:-1]):
        for first, second in combinations(alike, 2):
            yield (*first, second[-1])


def sift(level: Level, frequent: dict[Itemset, int], prune: bool, tally: dict[str, int]) -> Generator[Step, None, None]:
    """Prune the level's candidates, count the others on the baskets, and add those that pass to `frequent`."""
    for index, candidate in enumerate(level.candidates if prune else ()):
        if missing := next((subset for subset in subsets(candidate) if subset not in frequent), None):
            level.settle(index, PRUNED)
            yield Step(sets.tell_pruning(level, index, missing), 2, None, dict(tally))
    for index, candidate in enumerate(level.candidates):
        if level.counts[index] != PRUNED:
            holders = int(level.baskets.holding(candidate).sum())
            if holders >= level.needed:
                frequent[candidate] = holders
            level.settle(index, holders)
            tally["counted"] += 1
            yield Step(sets.tell_count(level, index), 3, None, dict(tally))


def splits(itemset: Itemset, frequent: Mapping[Itemset, int], baskets: int) -> Iterator[Rule]:
    """Each part of a frequent set is frequent too, so every count that a rule needs is already known."""
    for size in range(len(itemset) - 1, 0, -1):
        for given in combinations(itemset, size):
            then = tuple(item for item in itemset if item not in given)
            yield Rule(given, then, frequent[itemset], frequent[given], frequent[then], baskets)


def remedy(parameters: Parameters, level: Level) -> Offer:
    """For a run that would not finish: more support, or where that cannot help, smaller sets."""
    higher = math.ceil(200 * level.needed / len(level.baskets)) / 100
    if higher <= 0.5:
        return Offer(f"Raise it to {percent(higher)}", {"parameters": asdict(parameters) | {"min_support": higher}})
    size = max(level.size // 2, min(level.size, 2))
    return Offer(f"Stop at {count(size, 'item')}", {"parameters": asdict(parameters) | {"max_len": size}})


def lower(parameters: Parameters) -> Offer | None:
    """For a run in which no pair is frequent."""
    half = math.floor(50 * parameters.min_support) / 100
    if not half or parameters.max_len == 1:
        return None
    return Offer(f"Lower it to {percent(half)}", {"parameters": asdict(parameters) | {"min_support": half}})


APRIORI = Algorithm(
    id="apriori",
    title="Apriori",
    task=Task.PATTERNS,
    parameters=Parameters,
    steps=apriori,
    pseudocode=PSEUDOCODE,
    grains=("candidate", "stage"),
    metrics={"counted": "sets counted", "rules": "rules kept"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    reads_table=True,
    works=Example("groceries", "Baskets or categories in which few sets are common, so that most are never counted."),
    fails=Example(
        "groceries",
        "It misses rare patterns however strong, like pasta with pesto. Common items make confident, empty rules.",
        {"min_support": 0.3},
    ),
)
