"""The second run that the Code view watches."""

from dataclasses import replace

import numpy as np
import pytest

from playground.engine.code.replay import REACH, Replay
from playground.engine.code.syntax import coloured
from playground.engine.code.variables import described
from playground.engine.timeline import run as timeline
from playground.engine.timeline.run import Run
from tests.stock import stock_scene


def test_a_step_has_the_same_trace_however_it_is_reached():
    run = Run(stock_scene("perceptron")).advance()
    assert len(run) > 3 * REACH
    forwards, jumping = Replay(run), Replay(run)
    expected = [forwards.trace(index) for index in range(len(run))]
    for index in np.random.default_rng(0).permutation(len(run))[:40].tolist():
        assert jumping.trace(index) == expected[index]


def test_it_goes_on_from_where_its_time_ran_out():
    run = Run(stock_scene("perceptron")).advance()
    replay = Replay(run)
    assert replay.trace(len(run) - 1, seconds=-1) is None
    assert replay.trace(len(run) - 1) == Replay(run).trace(len(run) - 1)


def test_a_thinned_timeline_still_finds_its_own_steps(monkeypatch):
    whole = Run(stock_scene("perceptron")).advance()
    monkeypatch.setattr(timeline, "MAX_FINE_STEPS", 10)
    thinned = Run(whole.scene).advance()
    assert len(thinned) < len(whole)
    assert [whole[thinned.serial(index)].caption for index in range(len(thinned))] == [each.caption for each in thinned]
    assert Replay(thinned).trace(len(thinned) - 1) == Replay(whole).trace(len(whole) - 1)


def test_an_ensemble_does_not_light_its_members():
    replay = Replay(Run(replace(stock_scene("bagging"), parameters={"n_estimators": 3})).advance())
    assert {replay.trace(index).function.co_filename.rpartition("/")[2] for index in range(6)} == {"bagging.py"}


@pytest.mark.parametrize(
    ("value", "shape", "text"),
    [
        (np.array([[1.5, -2], [0.1 + 0.2 - 0.3, 4]]), "(2, 2)", "[[1.5, −2], [0, 4]]"),
        (list(range(1000)), "(1000,)", "[0, 1, 2, 3, 4, 5, …]"),
        ({"a": (True, None)}, "", "{'a': (True, None)}"),
        (np.array([np.nan, np.inf]), "(2,)", "[?, ∞]"),
    ],
)
def test_a_variable_takes_one_short_line(value, shape, text):
    (variable,) = described({"x": value, "rng": np.random.default_rng(0), "fit": print})
    assert (variable.name, variable.shape, variable.value) == ("x", shape, text)


def test_a_list_that_holds_itself_is_cut_short():
    endless = []
    endless.append(endless)
    assert described({"x": endless})[0].value == "[[[…]]]"


def test_colours_keep_every_letter():
    source = 'def f(x):\n    """Two\n    lines: μ."""\n    return len(x) + 1  # why\n'
    lines = coloured(source)
    assert ["".join(text for text, _ in line) for line in lines] == source.splitlines()
    assert {("def", "keyword"), ("f", "definition")} <= set(lines[0]) and lines[2] == (('    lines: μ."""', "string"),)
    assert {("len", "builtin"), ("1", "number"), ("# why", "comment")} <= set(lines[3])
