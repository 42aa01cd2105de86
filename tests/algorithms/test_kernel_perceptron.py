"""The kernel perceptron against a plain perceptron on features that are really lifted."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import Perceptron
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from playground.algorithms import find
from playground.algorithms.svm.kernel_perceptron import Line
from playground.core.charts.distributions import Strips
from playground.core.charts.surfaces import Landscape
from playground.core.models import Grid
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.stock import stock_scene
from tests.support import arrays, run_on

NAME = "kernel-perceptron"
IN_ORDER = {"shuffle": False, "pocket": False, "max_iter": 6}


def plain_perceptron(lifted, y):
    return Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=6).fit(lifted, y)


def own_scores(run, X):
    scores = run[-1].model.scores(X)
    return scores[:, 1] if scores.shape[1] == 2 else scores


@pytest.mark.parametrize("name", ["circles", "spirals", "blobs", "iris", "wine"])
def test_degree_two_is_a_perceptron_on_six_features(name):
    X, y = arrays(name)
    (a, b), root = X.T, np.sqrt(2)
    lifted = np.column_stack([np.ones(len(X)), root * a, root * b, a**2, root * a * b, b**2])
    run = run_on(name, NAME, kernel="poly", gamma=1, **IN_ORDER)
    np.testing.assert_allclose(own_scores(run, X), plain_perceptron(lifted, y).decision_function(lifted), atol=1e-5)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_the_weights_count_the_mistakes_and_give_the_scores(kernel):
    X, y = arrays("moons")
    run = run_on("moons", NAME, kernel=kernel, gamma=0.7, degree=3, coef0=2, pocket=False)
    alpha = run[-1].story.values["α"]
    K = polynomial_kernel(X, degree=3, gamma=0.7, coef0=2) if kernel == "poly" else rbf_kernel(X, gamma=0.7)
    assert alpha.sum() == sum(step.line == Line.UPDATE for step in run)
    np.testing.assert_allclose(own_scores(run, X), K @ (alpha * (2 * y - 1)), atol=1e-8)
    assert (np.sign(run[-1].story.sizes - 1) == np.sign(alpha)).all()


@pytest.mark.parametrize("name", ["circles", "blobs", "iris"])
def test_the_paraboloid_kernel_is_a_perceptron_with_one_more_feature(name):
    X, y = arrays(name)
    lifted = np.column_stack([np.ones(len(X)), X / 2, (X**2).sum(axis=1) / 4])
    run = run_on(name, NAME, kernel="paraboloid", gamma=0.25, **IN_ORDER)
    np.testing.assert_allclose(own_scores(run, X), plain_perceptron(lifted, y).decision_function(lifted), atol=1e-5)


@pytest.mark.parametrize("name", ["circles", "moons"])
def test_the_bowl_holds_still_and_its_plane_classifies_as_the_model_does(name):
    run = run_on(name, NAME, kernel="paraboloid", max_iter=1)
    X, first = run.training.data.X, run[0].story.charts[0]
    for step in [step for step in run if step.line == Line.UPDATE][:12]:
        chart = step.story.charts[0]
        np.testing.assert_array_equal(chart.surface, first.surface)
        above = (X**2).sum(axis=1) > chart.plane[0] + X @ chart.plane[1:]
        np.testing.assert_array_equal(np.take(chart.sides, above.astype(int)), step.model.predict(X))


def test_the_pocket_keeps_the_best_weights_met():
    X, y = arrays("spirals")
    run = run_on("spirals", NAME, kernel="poly", max_iter=3)
    errors = [(step.model.predict(X) != y).sum() for step in run if step.line == Line.UPDATE]
    assert run.outcome == "out of epochs"
    assert (run[-1].model.predict(X) != y).sum() == min(errors) < errors[-1]


@pytest.mark.parametrize(
    "settings",
    [{"kernel": "rbf"}, *({"kernel": "poly", "degree": d, "coef0": c} for d, c in ((1, 1), (2, 0), (2, 1), (4, 2)))],
)
def test_height_above_the_drawn_plane_is_the_score(settings):
    X, _ = arrays("moons")
    run = run_on("moons", NAME, max_iter=2, **settings)
    chart, model = run[-1].story.charts[0], run[-1].model
    assert isinstance(chart, Landscape)
    for places in (chart.points, chart.surface.reshape(-1, 3)):
        above = places[:, 2] - chart.plane[0] - places[:, :2] @ chart.plane[1:]
        np.testing.assert_allclose(above, model.scores(places[:, :2])[:, 1], atol=1e-8)
    np.testing.assert_array_equal(chart.points[:, :2], X)


def test_the_drawn_height_of_degree_two_is_the_stated_mix_of_products():
    chart = run_on("circles", NAME, kernel="poly", gamma=0.5, coef0=2)[-1].story.charts[0]
    a, b, height = chart.points.T
    stated = chart.notes[0].replace("− ", "-").replace("−", "-").replace("+ ", "").split()[2::2]
    np.testing.assert_allclose(height, np.array(stated, float) @ [a**2, a * b, b**2], atol=0.02)


def test_more_columns_show_the_score_alone():
    run = run_on("iris", NAME, ["sepal_length_cm", "petal_length_cm", "petal_width_cm"], max_iter=1)
    assert isinstance(run[-1].story.charts[0], Strips)


@pytest.mark.parametrize(("name", "least"), [("penguins", 0.95), ("wine", 0.93), ("auto-mpg", 0.65)])
def test_defaults_succeed_in_raw_units(name, least):
    assert run_on(name, NAME).metrics["train_accuracy"] > least


def test_the_examples_show_what_they_say():
    works, fails = (Run(example_scene(NAME, each)).advance() for each in (find(NAME).works, find(NAME).fails))
    assert works.outcome == "converged" and works.metrics["train_accuracy"] == 1
    assert Run(stock_scene(NAME)).advance().metrics["test_accuracy"] == 1
    assert fails.outcome == "out of epochs" and fails.metrics["train_accuracy"] < 0.8


@pytest.mark.parametrize("name", ["moons", "blobs"])
def test_votes_too_faint_for_a_float_still_decide(name):
    run = run_on(name, NAME, gamma=1e7)
    model, X, y = run[-1].model, run.training.data.X, run.training.data.y
    xs, ys = np.linspace(X.min(axis=0), X.max(axis=0), 90).T
    grid = Grid(np.column_stack([xs, 0 * xs]), np.column_stack([0 * ys, ys]), np.array([False, True]))
    nearest = y[cdist(grid.points(), X).argmin(axis=1)]  # every point is a voter, and the nearest drowns the rest
    assert (model.predict(grid.points()) == nearest).mean() > 0.999
    assert (model.grid_scores(grid).argmax(axis=2).ravel() == nearest).mean() > 0.99
    assert "faded" in model.explain(X.max(axis=0) + 1).caption
