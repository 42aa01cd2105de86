"""Regression trees and model trees against scikit-learn and brute force."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from playground.algorithms import find
from playground.algorithms.trees.regression_tree import Line
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.arrays import from_arrays
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from tests.algorithms.test_decision_tree import first
from tests.support import arrays, run_on

CAR = ["weight", "hp", "accel", "yr"]


def example(name, case):
    return Run(example_scene(name, getattr(find(name), case))).advance()


@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 3},
        {"max_depth": None, "min_samples_leaf": 10},
        {"max_depth": None, "max_leaf_nodes": 11},
        {"max_depth": None, "min_impurity_decrease": 0.3},
        {"max_depth": None},
    ],
)
def test_the_tree_matches_scikit_learn(settings):
    X, y = arrays("auto-mpg", CAR, "mpg")
    model = run_on("auto-mpg", "regression-tree", CAR, "mpg", **settings)[-1].model
    np.testing.assert_allclose(model.predict(X), DecisionTreeRegressor(random_state=0, **settings).fit(X, y).predict(X))


@pytest.mark.parametrize(("criterion", "spread"), [("squared_error", np.var), ("deviation", np.std)])
def test_the_caption_tells_the_spread_before_and_after(criterion, spread):
    X, y = arrays("auto-mpg", CAR, "mpg")
    run = run_on("auto-mpg", "regression-tree", CAR, "mpg", criterion=criterion)
    split = run[-1].model.root.split
    below = X[:, split.feature] <= split.threshold
    after = below.mean() * spread(y[below]) + (~below).mean() * spread(y[~below])
    assert f"from {spread(y):.4g} to {after:.4g}" in first(run, Line.SCORE).caption


def test_categories_get_a_branch_each_and_an_unseen_one_gets_the_mean():
    table = pd.DataFrame({"sky": list("aabbcc"), "hours": [1.0, 3, 10, 12, 20, 26]})
    run = Run(Scene(from_arrays(table, "hours"), "regression-tree", {"criterion": "deviation"})).advance()
    np.testing.assert_allclose(run[-1].model.predict(np.arange(4.0)[:, None]), [2, 11, 23, 12])
    assert "to 1.667" in first(run, Line.SCORE).caption  # (1 + 1 + 3) / 3


@pytest.mark.parametrize("scaling", ["none", "z-score"])
def test_each_leaf_of_a_model_tree_holds_its_rows_least_squares_line(scaling):
    X, y = arrays("auto-mpg", CAR, "mpg")
    data = catalogue.load("auto-mpg").with_roles(CAR, "mpg")
    run = Run(Scene(data, "model-tree", {"criterion": "squared_error"}, Preparation(scaling=scaling))).advance()
    model, leaf_of = run[-1].model, DecisionTreeRegressor(max_depth=3, min_samples_leaf=20).fit(X, y).apply(X)
    for (_, fit), leaf in zip(model.leaves, np.unique(leaf_of), strict=True):
        rows = leaf_of == leaf
        oracle = LinearRegression().fit(X[rows], y[rows])
        np.testing.assert_allclose(np.hstack(model.coefficients(fit)), [oracle.intercept_, *oracle.coef_], 1e-6)
        np.testing.assert_allclose(model.predict(run.training.data.X[rows]), oracle.predict(X[rows]))


@pytest.mark.parametrize("name", ["regression-tree", "model-tree", "gradient-boosting"])
@pytest.mark.parametrize(("data", "target"), [("penguins", "body_mass_g"), ("auto-mpg", "mpg"), ("wine", "proline")])
def test_defaults_succeed_on_all_columns_in_raw_units(name, data, target):
    table = catalogue.load(data)
    features = [each for each in table.trainable if each != target]
    run = Run(Scene(table.with_roles(features, target), name, test_share=0.2)).advance()
    assert run.metrics["test_r2"] > 0.4 and max(len(step.caption) for step in run[:20]) <= 200


def test_the_examples_show_what_they_say():
    np.testing.assert_allclose(np.sort(example("regression-tree", "works")[-1].model.edges(0)), [2, 4, 6])
    near, far = example("regression-tree", "fails")[-1].model.predict(np.array([[3.0], [30]]))
    assert near == far
    lines = example("model-tree", "works")
    means = Run(replace(lines.scene, algorithm="regression-tree", parameters={"max_leaf_nodes": 8})).advance()
    assert lines.metrics["leaves"] == 3 and lines.metrics["train_rmse"] < means.metrics["train_rmse"]
    wild = example("model-tree", "fails")
    assert wild.metrics["test_rmse"] > 1.3 * wild.metrics["train_rmse"]
