"""What the lesson on baskets claims, held to its computed runs."""

from dataclasses import replace

import pytest

from playground.engine.timeline.run import Run
from playground.scenes import library
from tests.support import lesson_runs


def captions(slide):
    """Where it opens, and at its stops."""
    (run,), shown = lesson_runs("market-baskets", slide), library.lesson("market-baskets").slides[slide - 1]
    return [run[run.index_of(position)].caption for position in (shown.bookmark.position, *shown.stops)]


def rules(run):
    model = run[-1].model
    return {
        f"{model.baskets.name(rule.A)} → {model.baskets.name(rule.B)}": (rule.support, rule.confidence, rule.lift)
        for rule in model.rules
    }


def test_the_search():
    start, _, eggs, joined, pair, _ = captions(1)
    assert "at least 3" in start and eggs.startswith("{eggs} is in 2") and "6 pairs" in joined
    assert pair.startswith("{apples, bread} is in 5")
    triples, pruned, *_, end = captions(2)
    assert "3 triples" in triples and "{bread, dates} is in only 1" in pruned and "saved 2 passes" in end
    (run,) = lesson_runs("market-baskets", 2)
    unpruned = Run(replace(run.scene, parameters={**run.scene.parameters, "prune": False})).advance()
    assert (run.metrics["counted"], unpruned.metrics["counted"]) == (12, 14)
    assert run[-1].model.frequent == unpruned[-1].model.frequent


def test_the_rules():
    (run,), (lower,), (tennis,) = (lesson_runs("market-baskets", slide) for slide in (3, 4, 5))
    assert captions(3)[0].startswith("tea → milk") and rules(run)["tea → milk"] == (0.3, 0.75, 0.75 / 0.8)
    assert rules(run)["jam → bread, butter"] == pytest.approx((0.2, 0.8, 0.8 / 0.3))
    assert "pasta → pesto" not in rules(run) and rules(lower)["pasta → pesto"] == pytest.approx((0.15, 1, 20 / 3))
    assert "of 34 rules" in run[-1].caption and "of 64 rules" in lower[-1].caption
    assert rules(tennis)["Outlook=overcast → Play=yes"][1] == rules(tennis)["Temp=cool → Humidity=normal"][1] == 1
