"""Apriori's narrator: the frequent sets a level at a time, and then the rules among them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress, islice

import numpy as np

from playground.algorithms.association.apriori import itemsets, lattice, rules
from playground.algorithms.association.apriori.baskets import Baskets, baskets_of
from playground.algorithms.association.apriori.levels import PRUNED, Level
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model
from playground.core.parameters import flag, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import MAX_ROWS, Column, Dataset
from playground.errors import InputError, Offer
from playground.textbook import ties
from playground.textbook.association import apriori as textbook
from playground.textbook.association.rules import Rule, judge, split
from playground.wording import count, percent

STAGE = 1
# Both numbers can double with each item, so a run stops before it would pass one.
MOST_CANDIDATES = MOST_RULES = 20_000


class Line(Pseudocode):
    JOIN = "join frequent itemsets: candidates"
    PRUNE = "prune if a subset is infrequent"
    COUNT = "count support; keep the frequent"
    SPLIT = "split each itemset into A → B"
    KEEP = "keep the rules that are confident"


@dataclass(frozen=True)
class Parameters:
    min_support: float = number(
        0.2,
        "Minimum support",
        0.01,
        1,
        limits=(0.00001, 1),
        percent=True,
        clears=("min_count",),
        overridden_by="min_count",
        help="An itemset is frequent if at least this share of the baskets hold it.",
    )
    min_count: int | None = integer(
        None,
        "Or as a count",
        2,
        10,
        limits=(1, MAX_ROWS),
        off="none",
        slider=False,
        help="The minimum support, given as a number of baskets.",
    )
    min_confidence: float = number(
        0.7,
        "Minimum confidence",
        0,
        1,
        percent=True,
        help="A → B is kept if at least this share of the baskets with A also hold B.",
    )
    max_len: int | None = integer(None, "Maximum itemset size", 2, 6, limits=(1, 100), off="any")
    prune: bool = flag(
        True,
        "Prune by subsets",
        help="Skip a candidate if one of its subsets is not frequent. The result is the same either way.",
    )


@dataclass(frozen=True, eq=False)
class Findings(Model):
    """The frequent sets, each with the number of baskets that hold it, and the rules that were kept."""

    baskets: Baskets
    frequent: Mapping[textbook.Itemset, int]
    rules: Sequence[Rule]


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    baskets = baskets_of(data)
    if parameters.min_count:
        if parameters.min_count > len(baskets):
            raise InputError(f"No itemset can be in {parameters.min_count:,} baskets: there are {len(baskets):,}.")
        parameters = replace(parameters, min_support=parameters.min_count / len(baskets), min_count=None)
    needed = math.ceil(parameters.min_support * len(baskets) * (1 - ties.TOLERANCE))  # 0.07 × 100 is 7, not above
    prune = textbook.rare_subset if parameters.prune else lambda candidate, frequent: ()
    metrics, room = {"counted": 0, "rules": 0}, MOST_CANDIDATES
    below = None
    for event in textbook.apriori(baskets.holds, needed, prune):
        match event:
            case textbook.Joined():
                below = level = Level(baskets, needed, event.candidates, below)
                room -= len(event.candidates)
                yield Step(itemsets.tell_candidates(level, parameters.min_support), Line.JOIN, None, metrics, STAGE)
            case textbook.Pruned():
                index = level.settle(event.candidate, PRUNED)
                yield Step(itemsets.tell_pruning(level, index, event.subset), Line.PRUNE, None, metrics)
            case textbook.Counted():
                metrics = {"counted": metrics["counted"] + 1, "rules": 0}
                yield Step(itemsets.tell_count(level, level.settle(*event)), Line.COUNT, None, metrics)
            case textbook.LevelEnded():
                frequent, survivors = event.frequent, level.survivors() if level.size != parameters.max_len else []
                larger = len(list(islice(textbook.join(survivors), room + 1)))
                yield Step(itemsets.tell_level(level, larger > 0, parameters.max_len), Line.COUNT, None, metrics, STAGE)
                if not 0 < larger <= room:
                    break

    possible = sum(2 ** len(itemset) - 2 for itemset in frequent)
    if larger or possible > MOST_RULES:
        too_many, line = f"{possible:,} rules, and the limit is {MOST_RULES:,}", Line.SPLIT
        if larger:
            too_many, line = f"over {MOST_CANDIDATES:,} candidates", Line.JOIN
        yield Step(itemsets.tell_stop(level, too_many, remedy(parameters, level)), line, None, metrics, STAGE)
        return "support too low"
    if not possible:
        told = itemsets.tell_no_rules(level, lower(parameters))
        yield Step(told, Line.SPLIT, Findings(baskets, frequent, ()), metrics, STAGE)
        return "no rules"

    confident: list[bool] = []
    plot = rules.RulePlot(level, split(frequent, len(baskets)), confident, parameters.min_confidence)
    yield Step(rules.tell_splitting(plot), Line.SPLIT, None, metrics, STAGE)
    for index, judged in enumerate(judge(plot.rules, parameters.min_confidence)):
        confident.append(judged.kept)
        metrics = metrics | {"rules": metrics["rules"] + judged.kept}
        yield Step(rules.tell_rule(plot, index), Line.KEEP, None, metrics)
    findings = Findings(baskets, frequent, list(compress(plot.rules, confident)))
    yield Step(rules.tell_end(plot), Line.KEEP, findings, metrics, STAGE)
    return "finished"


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


def five_items() -> Dataset:
    """Few enough for the whole lattice, with the initials A to E."""
    baskets = "ABC", "ABC", "AB", "BCE", "ABCD", "AD", "BC", "ACD", "ABE", "AD"
    names = "apples", "bread", "cheese", "dates", "eggs"
    held = {name: np.array([name[0].upper() in basket for basket in baskets], float) for name in names}
    return Dataset("Ten baskets", tuple(Column(name, "numeric", held[name]) for name in names), names[:2])


APRIORI = Algorithm(
    id="apriori",
    title="Apriori",
    task=Task.PATTERNS,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.apriori, split, judge),
    pseudocode=Line.texts(),
    grains=("candidate", "stage"),
    metrics={"counted": "itemsets counted", "rules": "rules kept"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    reads_table=True,
    grain_labels={"stage": "level"},
    opening_grain=STAGE,
    main_picture=lattice.TITLE,
    works=Example(
        five_items,
        "Only a few itemsets are frequent in these baskets, "
        "so Apriori can rule out most of the others without counting them.",
        {"min_support": 0.3},
    ),
    fails=Example(
        "groceries",
        "A high minimum support misses rare but strong rules, such as pasta with pesto. "
        "Common items give confident but useless rules.",
        {"min_support": 0.3},
    ),
)
