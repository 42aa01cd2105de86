"""Apriori against brute force."""

import csv
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from playground.algorithms import find
from playground.algorithms.association.apriori import Line
from playground.bundled import DATASETS
from playground.data import catalogue
from playground.data.dataset import Column, Dataset
from playground.data.readers import interpret, read_text
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError

GROCERIES = [set(line.split(",")) for line in (DATASETS / "groceries.csv").read_text().splitlines()]


def mine(data, **parameters):
    return Run(Scene(data, "apriori", parameters)).advance()


def read(text):
    return interpret(read_text(text, "shop.csv")).data


def flags(held):
    columns = tuple(Column(f"i{index}", "numeric", values) for index, values in enumerate(held.T))
    return Dataset("Flags", columns, ("i0", "i1"))


def found(run):
    """The frequent sets with their counts, and the rules with their support, confidence and lift."""
    model = run[-1].model

    def named(itemset):
        return frozenset(model.baskets.items[item] for item in itemset)

    rules = {(named(rule.A), named(rule.B)): (rule.support, rule.confidence, rule.lift) for rule in model.rules}
    assert len(rules) == len(model.rules) == run.metrics["rules"]
    return {named(itemset): held for itemset, held in model.frequent.items()}, rules


def parts(items):
    return [frozenset(part) for size in range(1, len(items) + 1) for part in combinations(items, size)]


def check(run, baskets):
    """Brute force counts every subset of every basket, and compares in exact fractions."""
    settings, total = run.scene.settings(), len(baskets)
    support, confidence = (Fraction(str(least)) for least in (settings.min_support, settings.min_confidence))
    counts = Counter(part for basket in baskets for part in parts(basket) if len(part) <= (settings.max_len or 99))
    frequent = {itemset: held for itemset, held in counts.items() if held >= support * total}
    rules = {
        (given, then): pytest.approx(
            (held / total, held / counts[given], held / counts[given] / (counts[then] / total))
        )
        for itemset, held in frequent.items()
        for given in parts(itemset)
        if (then := itemset - given) and held >= confidence * counts[given]
    }
    assert frequent and found(run) == (frequent, rules)


def rule(run, given, then):
    return found(run)[1].get((frozenset(given.split()), frozenset(then.split())))


@pytest.mark.parametrize(
    "settings",
    [{}, {"min_support": 0.15, "min_confidence": 0.8}, {"min_support": 0.01, "min_confidence": 0}, {"prune": False}]
    + [{"max_len": size} for size in (1, 2)],
    ids=str,
)
def test_the_groceries_agree_with_brute_force(settings):
    check(mine(catalogue.load("groceries"), **settings), GROCERIES)


@pytest.mark.parametrize(("name", "support"), [("play-tennis", 0.14), ("titanic", 0.02)])
def test_a_nominal_table_agrees_with_brute_force(name, support):
    with (DATASETS / f"{name}.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    baskets = [{f"{key}={cell}" for key, cell in row.items() if cell and key not in ("name", "age")} for row in rows]
    run = mine(replace(catalogue.load(name), chosen_features=None), min_support=support)
    check(run, baskets)
    assert ("Left out, as numbers or text: name, age." in run[0].caption) == (name == "titanic")


@pytest.mark.parametrize("seed", range(4))
def test_columns_of_0_and_1_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    held = np.where(rng.random((40, 8)) < 0.05, np.nan, rng.random((40, 8)) < np.linspace(0.2, 0.9, 8))
    check(mine(flags(held), min_support=0.1), [{f"i{item}" for item in np.flatnonzero(row == 1)} for row in held])


@pytest.mark.parametrize("form", ["quoted", "a column of lists", "true and false"])
def test_other_ways_to_write_baskets_count_all_twenty(form):
    lines, items = (DATASETS / "groceries.csv").read_text().splitlines(), sorted(set().union(*GROCERIES))
    text = {
        "quoted": [f'"{line}"' for line in lines],
        "a column of lists": ["till,items", *(f'{row + 2},"{line}"' for row, line in enumerate(lines))],
        "true and false": [",".join(items), *(",".join(str(item in each) for item in items) for each in GROCERIES)],
    }[form]
    run = mine(read("\n".join(text)))
    check(run, GROCERIES)
    assert run[0].caption.startswith("20 baskets hold 8 items")


def test_only_the_chosen_columns_and_the_target_are_items():
    run = mine(catalogue.load("groceries").with_roles(["jam", "bread"]))
    check(run, [basket & {"jam", "bread", "butter"} for basket in GROCERIES])


def test_each_pruning_names_a_subset_that_is_rare():
    run = mine(catalogue.load("groceries"))
    pruned = [step.caption.replace("}", "{").split("{")[1:4:2] for step in run if step.line == Line.PRUNE]
    assert len(pruned) == 5
    for candidate, subset in ([set(names.split(", ")) for names in pair] for pair in pruned):
        assert subset < candidate and sum(subset <= basket for basket in GROCERIES) < 4


def take(run):
    return Run(replace(run.scene, **run[-1].story.offer[1].changes)).advance()


def test_a_support_too_low_stops_before_the_work_and_offers_a_remedy():
    run = mine(flags(np.random.default_rng(0).random((200, 300)) < 0.03), min_support=0.005)
    assert (run.outcome, run.metrics["counted"]) == ("support too low", 300)
    assert "over 20,000 candidates" in run[-1].caption and run[-1].story.offer[1].label == "Raise it to 1%"


def test_too_many_rules_stop_too_and_smaller_sets_are_offered():
    run = mine(flags(np.ones((3, 10))))
    assert run.outcome == "support too low" and f"{3**10 - 2**11 + 1:,} rules" in run[-1].caption
    assert take(run).outcome == "finished"


def test_a_support_too_high_offers_a_lower_one():
    run = mine(catalogue.load("groceries"), min_support=0.9)
    assert run.outcome == "no rules" and take(run).outcome == "finished"


def test_measurements_are_refused_with_an_offer_of_baskets():
    with pytest.raises(InputError, match="several items") as refusal:
        mine(catalogue.load("iris"))
    check(mine(refusal.value.offer.changes["data"]), GROCERIES)


@pytest.mark.parametrize(("items", "share", "support"), [(5, 0.5, 0.2), (12, 0.3, 0.12), (7, 0.9, 0.5)])
def test_the_lattice_is_true_to_the_baskets_however_many_items_there_are(items, share, support):
    held = np.random.default_rng(0).random((60, items)) < share
    run, statuses = mine(flags(held), min_support=support, min_confidence=1), set()
    for index in {*range(0, len(run), len(run) // 25), *run.stops[1]}:
        lattice = run[index].story.charts[0]
        assert len(lattice.nodes) == 32
        for subset, node in lattice.nodes.items():
            names = [*lattice.common, *(lattice.items[place] for place in subset)]
            holders = held[:, [int(name[1:]) for name in names]].all(axis=1)
            assert node.count in (None, holders.sum()) and (node.holders == holders).all()
            if node.status != "not counted":
                assert (node.status == "frequent") == (holders.sum() >= support * 60)
            statuses.add(node.status)
    assert len(statuses) == 4


def test_the_examples_show_what_they_say():
    works, fails = (
        Run(example_scene("apriori", each)).advance() for each in (find("apriori").works, find("apriori").fails)
    )
    statuses = Counter(node.status for subset, node in works[-1].story.charts[0].nodes.items() if subset)
    assert statuses == {"frequent": 9, "infrequent": 3, "pruned": 19} and works.metrics["counted"] == 12
    assert rule(fails, "pasta", "pesto") is None and rule(fails, "tea", "milk")[2] < 1
