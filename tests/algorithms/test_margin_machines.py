"""The three SVMs that are trained by cutting planes, against scikit-learn and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from playground.algorithms import find
from playground.algorithms.svm.rank_svm import some_pairs, worst_pair
from playground.core.models import Grid
from playground.data import catalogue
from playground.data.dataset import Recipe, drawn
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from tests.stock import stock_scene
from tests.support import arrays, run_on

NAMES = ["multiclass-svm", "ordinal-svm", "rank-svm"]


def assert_close(ours, theirs):
    assert np.linalg.norm(ours - theirs) <= 1e-3 * np.linalg.norm(theirs)


def differences(X, y):
    higher, lower = np.nonzero(y[:, None] > y)
    return X[higher] - X[lower]


def numeric_columns(name):
    data = catalogue.load(name)
    return [column.name for column in data.columns if column.kind == "numeric" and column.name != data.target]


@pytest.mark.parametrize("with_mean", [False, True])
def test_multiclass_predicts_as_liblinear_does_from_either_origin(with_mean):
    X, y = arrays("blobs")
    centred = X - X.mean(axis=0) * with_mean
    theirs = LinearSVC(multi_class="crammer_singer", tol=1e-8, max_iter=100_000, random_state=0).fit(centred, y)
    model = run_on("blobs", "multiclass-svm", with_mean=with_mean)[-1].model
    assert_close(model.weights, np.column_stack([theirs.intercept_, theirs.coef_]))
    assert (model.predict(X) == theirs.predict(centred)).mean() >= 0.99
    np.testing.assert_allclose(X @ model.weights[:, 1:].T + model.biases, model.scores(X), atol=1e-9)


def test_the_losses_are_the_mean_slacks():
    X, y = arrays("ordered")
    ranking, ordinal = run_on("ordered", "rank-svm")[-1].model, run_on("ordered", "ordinal-svm")[-1]
    assert ranking.loss(X, y) == pytest.approx(np.maximum(0, 1 - differences(X, y) @ ranking.w).mean())
    model = ordinal.model
    assert model.w @ model.w / 2 + len(y) * model.loss(X, y) == pytest.approx(ordinal.metrics["objective"], rel=1e-5)


def test_multiclass_margin_lines_are_where_a_class_leads_by_one():
    step = run_on("ordered", "multiclass-svm")[-1]
    leads = next(mark.model for mark in step.story.marks if mark.label == "margin")
    lines = np.random.default_rng(0).normal(size=(2, 9, 2))
    grid = Grid(*lines, np.array([False, True]))
    ranked = np.sort(step.model.scores(grid.points()), axis=1)
    np.testing.assert_allclose(leads.grid_scores(grid).max(axis=2).ravel(), ranked[:, -1] - ranked[:, -2])
    np.testing.assert_allclose(leads.grid_scores(grid).reshape(-1, 4), leads.scores(grid.points()))


@pytest.mark.parametrize("name", ["moons", "breast-cancer"])
def test_ordinal_with_two_classes_is_the_linear_svm(name):
    X, y = arrays(name)
    theirs, model = SVC(kernel="linear", tol=1e-7).fit(X, y), run_on(name, "ordinal-svm")[-1].model
    assert_close(model.w, theirs.coef_[0])
    assert (model.predict(X) == theirs.predict(X)).mean() >= 0.99


@pytest.mark.parametrize("name", ["ordinal-svm", "rank-svm"])
@pytest.mark.parametrize("data", ["ordered", "anscombe", "wine"])
def test_thresholds_rise_at_every_step_and_count_out_the_class(name, data):
    spots = arrays(data)[0] + np.random.default_rng(0).normal(0, 0.1, 2)
    for step in run_on(data, name)[2:]:
        model = step.model
        assert (np.diff(model.thresholds) >= 0).all()
        if np.linalg.norm(model.w) > 1e-9:
            passed = ((spots @ model.w)[:, None] > model.thresholds).sum(axis=1)
            np.testing.assert_array_equal(model.predict(spots), passed)


def test_a_ranking_becomes_classes_of_the_right_sizes():
    X, y = arrays("blobs")
    np.testing.assert_array_equal(np.bincount(run_on("blobs", "rank-svm")[-1].model.predict(X)), np.bincount(y))


def test_the_pairs_on_show_are_the_real_ones():
    X, y = arrays("ordered")
    assert sorted(zip(*some_pairs(y), strict=True)) == sorted(zip(*np.nonzero(y[:, None] > y), strict=True))
    i, j = worst_pair(X[:, 0], y)
    assert y[i] > y[j] and X[i, 0] - X[j, 0] == differences(X, y)[:, 0].min()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("data", ["penguins", "wine", "auto-mpg"])
@pytest.mark.parametrize("every_column", [False, True])
def test_defaults_reach_the_optimum_in_raw_units(name, data, every_column):
    features = numeric_columns(data) if every_column else None
    run = run_on(data, name, features)
    floors, objectives = (np.array([step.metrics[key] for step in run]) for key in ("floor", "objective"))
    assert run.outcome == "converged" and len(run.stops[1]) < (350 if every_column else 110)
    assert floors.max() <= objectives.min() * (1 + 1e-8) and floors[-1] == pytest.approx(objectives[-1], rel=1e-6)
    assert run.metrics["train_accuracy"] > (0.62 if data == "auto-mpg" else 0.8)


@pytest.mark.parametrize("name", NAMES)
def test_a_shift_of_the_points_changes_nothing(name):
    X, y = arrays("ordered")
    near, far = (Run(Scene(drawn("Points", X + shift, y, "ABCD"), name)).advance() for shift in (0, 1e6))
    assert far.predictions == near.predictions
    assert far.metrics["objective"] == pytest.approx(near.metrics["objective"], rel=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_out_of_rounds_it_keeps_the_best_and_says_so(name):
    run = run_on("ordered", name, max_iter=4)
    assert run.outcome == "out of rounds" and any("not proven" in step.caption for step in run[-2:])
    assert run.metrics["objective"] == min(step.metrics["objective"] for step in run)


@pytest.mark.parametrize("name", NAMES)
def test_the_examples_show_what_they_say(name):
    works, fails = (Run(example_scene(name, each)).advance() for each in (find(name).works, find(name).fails))
    assert works.metrics["train_accuracy"] == 1 and fails.metrics["test_accuracy"] < 0.85
    assert Run(stock_scene(name)).advance().metrics["test_accuracy"] >= 0.95
    assert fails.outcome == "converged"  # the fault is the model's


def test_sharing_one_direction_needs_fewer_points():
    def accuracy(name):
        scene = Scene(generate(Recipe("ordered", 200)), name, {"C": 10}, test_share=0.5, sample=12)
        return np.mean([Run(replace(scene, seed=seed)).advance().metrics["test_accuracy"] for seed in range(8)])

    assert accuracy("ordinal-svm") > accuracy("multiclass-svm") + 0.03


def test_when_no_direction_helps_w_is_exactly_zero():
    run = run_on("circles", "ordinal-svm")
    assert not run[-1].model.w.any() and "w = 0" in run[-1].caption


@pytest.mark.parametrize("data", ["circles", "ordered"])
def test_the_ranked_list_counts_its_inversions_as_one_would_by_hand(data):
    run = run_on(data, "rank-svm")
    for step in run[0], run[2], run[-1]:
        chart = step.story.charts[0]
        assert (np.diff(chart.scores) <= 1e-9).all() and (run.training.data.y[chart.data_rows] == chart.groups).all()
        if not chart.scores.any():  # there is no order yet
            assert chart.inversions is None and not len(chart.inverted)
            continue
        assert chart.inversions == np.triu(chart.groups[:, None] < chart.groups).sum()
        below, above = chart.inverted.T
        assert (below > above).all() and (chart.groups[below] > chart.groups[above]).all()
