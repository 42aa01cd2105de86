"""Logistic regression runs against scikit-learn, and the odds worked by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures

from playground.algorithms import find
from playground.algorithms.linear.logistic_regression.model import SCOUTING_EPOCHS, CrossEntropy, mean_softplus
from playground.algorithms.linear.polynomial import Basis
from playground.algorithms.linear.surface import losses_over
from playground.core.models import Grid
from playground.data import catalogue
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.linear.penalties import Penalty
from tests.algorithms.test_contract import check_frames
from tests.support import arrays, run_on, script_predictions

ID = "logistic-regression"
EXACT = {"solver": "newton-cg", "tol": 1e-11, "max_iter": 1000}


def every_column(name):
    data = catalogue.load(name)
    return [column.name for column in data.columns if column.kind == "numeric" and column.name != data.target]


def weights(reference):
    return np.column_stack([reference.intercept_, reference.coef_])


@pytest.mark.parametrize(
    ("name", "wide"),
    [("moons", False), ("blobs", False)]
    + [(name, wide) for name in ("penguins", "wine", "auto-mpg", "breast-cancer") for wide in (False, True)],
)
def test_the_defaults_end_at_scikit_learns_model(name, wide):
    run = run_on(name, ID, every_column(name) if wide else None)
    data, model = run.training.data, run[-1].model
    reference = LogisticRegression(**EXACT).fit(data.X, data.y)
    assert run.outcome == "converged" and len(run.stops[1]) < 300
    np.testing.assert_allclose(model.theta, weights(reference), rtol=1e-3)
    np.testing.assert_allclose(model.probabilities(data.X), reference.predict_proba(data.X), atol=1e-4)
    assert model.loss(data.X, data.y) == pytest.approx(log_loss(data.y, reference.predict_proba(data.X)), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("moons", {"penalty": "none"}, {"C": np.inf}),
        ("wine", {"penalty": "none"}, {"C": np.inf}),
        ("penguins", {"C": 0.02}, {"C": 0.02}),
        ("moons", {"degree": 3}, {}),
        ("wine", {"degree": 2}, {}),
        ("moons", {"eta0": 3}, {}),
    ],
)
def test_each_variant_ends_at_scikit_learns_weights(name, ours, theirs):
    run = run_on(name, ID, **ours)
    X = PolynomialFeatures(ours.get("degree", 1), include_bias=False).fit_transform(run.training.data.X)
    reference = LogisticRegression(**EXACT, **theirs).fit(X, run.training.data.y)
    np.testing.assert_allclose(run[-1].model.theta, weights(reference), rtol=1e-3)


@pytest.mark.parametrize(("name", "C"), [("wine", 0.1), ("breast-cancer", 0.02)])
def test_l1_zeroes_the_same_weights(name, C):
    run = run_on(name, ID, every_column(name), penalty="l1", C=C)
    data, theta = run.training.data, run[-1].model.theta
    reference = LogisticRegression(C=C, l1_ratio=1, solver="saga", tol=1e-9, max_iter=50_000, random_state=0)
    np.testing.assert_allclose(theta[:, 1:], reference.fit(data.X, data.y).coef_, rtol=1e-3)
    assert f"holds {(reference.coef_ == 0).sum()} of" in run[-1].caption


def test_sigmoids_on_three_classes_are_one_against_the_rest():
    run = run_on("penguins", ID, link="sigmoid")
    data, model = run.training.data, run[-1].model
    reference = OneVsRestClassifier(LogisticRegression(**EXACT)).fit(data.X, data.y)
    np.testing.assert_allclose(model.theta, np.vstack(list(map(weights, reference.estimators_))), rtol=1e-3)
    np.testing.assert_allclose(model.probabilities(data.X), reference.predict_proba(data.X), atol=1e-4)


def test_softmax_on_two_classes_is_the_sigmoid_with_half_the_penalty():
    run = run_on("moons", ID, link="softmax")
    reference = LogisticRegression(C=2, **EXACT).fit(run.training.data.X, run.training.data.y)
    np.testing.assert_allclose(np.diff(run[-1].model.theta, axis=0), weights(reference), rtol=1e-3)


@pytest.mark.parametrize("name", ["moons", "penguins", "wine"])
def test_mini_batches_end_near_the_bottom(name):
    noisy, whole = run_on(name, ID, mode="mini-batch"), run_on(name, ID)
    assert whole[-1].metrics["loss"] < noisy[-1].metrics["loss"] < 1.03 * whole[-1].metrics["loss"]
    assert len(noisy.stops[1]) - 2 == math.ceil(len(noisy.training.data.X) / 32) * (len(noisy.stops[2]) - 2)


@pytest.mark.parametrize(("name", "softmax"), [("moons", False), ("blobs", False), ("blobs", True)])
def test_the_map_matches_the_loss(name, softmax):
    objective = CrossEntropy(Basis.of(run_on(name, ID, max_iter=1).training.data, 2), Penalty(l2=0.05), softmax)
    spot = objective.bottom.copy()
    spot[0, [1, 4]] = 0.7, -1.2
    assert losses_over(objective, [1, 4], spot[0, [1]], spot[0, [4]]).item() == pytest.approx(
        objective.loss(spot), 1e-5
    )


def test_the_map_is_the_same_whether_it_is_drawn_before_or_after_the_run():
    finished = run_on("wine", ID, degree=3, C=1000)
    early, late = (run[0].story.charts[1].terrain for run in (Run(finished.scene), finished))
    assert len(finished.stops[2]) > SCOUTING_EPOCHS
    np.testing.assert_array_equal(early.lowest, late.lowest)


def test_the_automatic_rate_never_raises_the_loss():
    losses = [step.metrics["loss"] for step in run_on("wine", ID, every_column("wine"))]
    assert (np.diff(losses) <= 0).all()


def test_the_odds_example():
    step = run_on("moons", ID)[-1]
    table = next(chart for chart in step.story.charts if chart.title == "Odds")
    assert {("0.405", "1.5", "0.6"), ("1.386", "4", "0.8")} <= set(table.rows)
    model = replace(step.model, theta=np.array([[0, math.log(4), math.log(1.5)]]))
    assert "log-odds 1.3863 are odds of 4 to 1, so P(B) = 0.8." in model.explain(np.array([1.0, 0])).caption
    assert "odds of 1.5 to 1, so P(B) = 0.6." in model.explain(np.array([0, 1.0])).caption


def test_weights_in_canvas_units_give_the_same_log_odds():
    run = run_on("breast-cancer", ID, degree=3)
    model, raw = run[-1].model, PolynomialFeatures(3).fit_transform(arrays("breast-cancer")[0])
    expected = model.scores(run.training.data.X)[:, 1]
    np.testing.assert_allclose(raw @ model.basis.in_canvas_units(model.theta[0]), expected, atol=1e-9)


def test_the_grid_shortcut_gives_the_same_scores():
    model = run_on("iris", ID, every_column("iris"), degree=2, max_iter=5)[-1].model
    rng = np.random.default_rng(0)
    grid = Grid(rng.normal(size=(5, 4)), rng.normal(size=(7, 4)), np.arange(4) == 2)
    np.testing.assert_allclose(model.grid_scores(grid).reshape(35, 3), model.scores(grid.points()))


@pytest.mark.parametrize(
    ("name", "settings", "outcome", "words"),
    [
        ("moons", {"eta0": 1e6}, "diverged", "Lower the learning rate"),
        ("moons", {"eta0": 1e6, "mode": "mini-batch", "C": 1e-9}, "diverged", "Lower the learning rate"),
        ("moons", {"eta0": 22}, "bouncing", "is too large"),
        ("moons", {"eta0": 0.01, "max_iter": 5}, "out of epochs", "still falling"),
        ("separable", {"penalty": "none"}, "separable", "no minimum"),
    ],
)
def test_a_run_that_finds_no_bottom_says_why(name, settings, outcome, words):
    run = run_on(name, ID, **settings)
    assert run.outcome == outcome and words in run[-1].caption
    assert np.isfinite(run[-1].model.theta).all()


def test_a_surface_with_no_bottom_marks_none():
    free, penalised = (run_on("separable", ID, penalty=penalty)[-1].story.charts[1] for penalty in ("none", "l2"))
    assert free.terrain.lowest is None
    np.testing.assert_allclose(penalised.terrain.lowest, penalised.path[-1])


def test_too_many_terms_are_refused():
    with pytest.raises(InputError, match="560 terms"):
        run_on("wine", ID, every_column("wine"), degree=3)


@pytest.mark.parametrize("settings", [{"link": "sigmoid", "degree": 2}, {"penalty": "l1"}, {"penalty": "none"}])
def test_variants_export(settings):
    run = run_on("wine", ID, **settings)
    assert script_predictions(run) == run.predictions


def test_the_examples_show_what_they_say():
    algorithm = find(ID)
    works, fails = (example_scene(ID, example) for example in (algorithm.works, algorithm.fails))
    assert Run(works).advance().metrics["train_accuracy"] == 18 / 22
    assert Run(fails).advance().metrics["train_accuracy"] < 0.7
    assert Run(replace(fails, parameters={"degree": 2})).advance().metrics["train_accuracy"] > 0.98


@pytest.mark.parametrize("reach", [1, 39, 45, 5000])
def test_the_map_of_the_loss_holds_for_scores_of_any_size(reach):
    across, up = np.random.default_rng(0).uniform(-reach, reach, (2, 7, 50))
    wanted = np.logaddexp(0, up[:, None] + across).mean(axis=2)
    np.testing.assert_allclose(mean_softplus(across, up), wanted, rtol=1e-5)


def test_the_example_draws_scikit_learn_s_sigmoid_over_the_labels():
    run = Run(example_scene(ID, find(ID).works)).advance()
    first, last = ({mark.label: mark for mark in run[index].story.marks} for index in (0, -1))
    hours, passed = run[-1].story.plane.xy.T
    theirs = LogisticRegression(C=1e9).fit(hours[:, None], passed)
    x, height = last["sigmoid"].start.T
    np.testing.assert_allclose(height, theirs.predict_proba(x[:, None])[:, 1], atol=0.03)
    assert last["decision boundary"].values[0] == pytest.approx(-theirs.intercept_[0] / theirs.coef_[0, 0], abs=0.02)
    assert set(first["sigmoid"].start[:, 1]) == {0.5} and "decision boundary" not in first


@pytest.mark.parametrize(("name", "group"), [("moons", 1), ("blobs", 0)])
def test_the_sigmoid_chart_gives_each_point_its_probability(name, group):
    run = run_on(name, ID)
    chart, data = run[-1].story.charts[0], run.training.data
    z, label = chart.points.T
    np.testing.assert_allclose(1 / (1 + np.exp(-z)), run[-1].model.probabilities(data.X)[:, group], atol=1e-9)
    np.testing.assert_array_equal(label, data.y == group)


@pytest.mark.parametrize("settings", [{}, {"degree": 3}, {"eta0": 1e6}, {"mode": "mini-batch", "max_iter": 2}])
def test_one_feature_with_gaps_gets_the_sigmoid(qapp, settings):
    table = catalogue.load("titanic").with_roles(["age"])
    run = Run(Scene(table, ID, settings, test_share=0.2, hidden_share=0.3)).advance()
    assert np.isnan(run[-1].story.plane.xy[:, 0]).sum() == table.column("age").missing > 0
    check_frames(run, [0, 1, 2, len(run) - 1])
