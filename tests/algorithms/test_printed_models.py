"""A model's printed equation, read back and worked out on the training rows, gives what the model does."""

import re

import numpy as np
import pytest

import playground
from playground.core.charts import Table
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from tests.algorithms.test_statements import UNITS, in_units
from tests.calculator import Expression, false_in_sentence, plain

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def finished(name, data, units, **parameters):
    return Run(in_units(Scene(generate(Recipe(data, 30, 0.7)), name, parameters, test_share=0), units)).advance()


def raw_rows(run):
    return run.scene.data.matrix(run.scene.table.features)


def worked_out(lines, x):
    """The right side of the equation in these lines, at x."""
    text = plain(" ".join(lines)).rpartition("=")[2]
    text = re.sub(r"x(?:_\{(\d)\})?", lambda found: f"({x[int(found[1] or 1) - 1]:.17g})", text)
    return Expression(text).value()


def numbers(text):
    return [float(each) for each in re.findall(r"-?[\d.]+(?:e-?\d+)?", plain(text))]


def table_of(step, title):
    return next(chart for chart in step.story.charts if isinstance(chart, Table) and chart.title == title)


def from_table(run, column, x):
    """The sum of a column of weights times the terms that their rows name."""
    total = 0
    for row in table_of(run[-1], "Weights").rows:
        term = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"^{{{found[0].translate(RAISED)}}}", row[0])
        for name, value in zip(run.scene.table.features, x, strict=True):
            term = re.sub(rf"\b{name}\b", f"({value:.17g})", term)
        total += numbers(row[column])[0] * (1 if term == "intercept" else Expression(plain(term)).value())
    return total


def assert_as_shown(printed, actual):
    np.testing.assert_allclose(printed, actual, rtol=0, atol=3e-4 * max(np.ptp(actual), 1))


def test_a_parabola_over_years_is_written_about_its_middle():
    years = np.arange(1990.0, 2021)
    run = playground.run("linear-regression", years[:, None], (0.5 + 0.00452 * (years - 2005) ** 2).round(4), degree=2)
    assert run[-1].story.formula == [r"\hat y = 0.5 + 0.00452\,(x - 2005)^{2}"]
    assert not false_in_sentence(run[-1].model.explain(np.array([2005.0])).caption)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("degree", [1, 3, 9])
@pytest.mark.parametrize(
    "settings",
    [{}, {"penalty": "ridge"}, {"penalty": "lasso", "alpha": 1e-3}, {"solver": "descent", "max_iter": 20}],
    ids=str,
)
def test_a_regression_equation_gives_the_fit(units, degree, settings):
    run = finished("linear-regression", "sine", units, degree=degree, **settings)
    X, formula = raw_rows(run), run[-1].story.formula
    assert_as_shown([from_table(run, 1, x) for x in X], run.predictions)
    if degree <= 3:
        assert_as_shown([worked_out(formula, x) for x in X], run.predictions)
    if len((table := table_of(run[-1], "Weights")).rows[0]) > 2:
        theta = [numbers(row[2])[0] for row in table.rows]
        assert_as_shown(run[-1].model.basis.expand(run.training.prepared) @ theta, run.predictions)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize(("data", "degree"), [("moons", 1), ("moons", 3), ("blobs", 1), ("blobs", 2)])
def test_logistic_weights_give_the_log_odds(units, data, degree):
    run = finished("logistic-regression", data, units, degree=degree, max_iter=20)
    X, scores = raw_rows(run), run[-1].model.scores(run.training.prepared)[:, int(data == "moons")]
    if degree == 1:
        assert_as_shown([worked_out(run[-1].story.formula, x) for x in X], scores)
        assert_as_shown(np.c_[np.ones(len(X)), run.training.prepared] @ numbers(run[-1].story.formula[0]), scores)
    if (data, degree) != ("moons", 1):
        assert_as_shown([from_table(run, 1, x) for x in X], scores)


@pytest.mark.parametrize("units", UNITS)
def test_printed_hyperplanes_give_the_predictions(units):
    run = finished("perceptron", "separable", units, eta0=1 / 3, max_iter=5)
    X = np.c_[np.ones(30), raw_rows(run)]
    assert ((X @ numbers(run[-1].story.formula[0]) > 1e-12) == run[-1].model.predict(X[:, 1:])).all()

    run = finished("multiclass-svm", "blobs", units)
    X, weights = raw_rows(run), np.array([numbers(f"{b} {w}") for _, w, b in table_of(run[-1], "Weights").rows])
    assert_as_shown(weights[:, 0] + X @ weights[:, 1:].T, run[-1].model.scores(X))

    run = finished("ordinal-svm", "ordered", units)
    X, (w, thresholds) = raw_rows(run), map(numbers, run[-1].story.formula[:2])
    assert_as_shown((X @ w)[:, None] - thresholds, (X @ run[-1].model.w)[:, None] - run[-1].model.thresholds)


def test_a_loss_that_never_falls_is_not_said_to_be_falling():
    run = finished("linear-regression", "line", "as drawn", solver="descent", eta0=1, max_iter=7)
    assert run.outcome == "bouncing"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"hidden_layer_sizes": (), "dropout": 0.2}, "no hidden layer"),
        ({"products": True}, "no products"),
        ({"weight_edits": [(0, 5, 0, 0, 1)]}, "1 edit names no weight"),
    ],
)
def test_a_network_says_which_settings_do_nothing(settings, words):
    run = finished("mlp-regression", "sine", "as drawn", max_iter=1, **settings)
    assert words in run[1].caption
