"""Gradient boosting against scikit-learn."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.neighbors import KNeighborsRegressor

from playground.algorithms import registry
from playground.algorithms.ensembles.gradient_boosting import GRADIENT_BOOSTING
from playground.core.algorithm import Task
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.engine.timeline.scoring import scores
from tests.support import arrays, run_on

CAR = ["weight", "hp", "yr"]


def rounds(run):
    return [run[index] for index in run.stops[1][1:]]


@pytest.mark.parametrize("settings", [{}, {"learning_rate": 0.7, "max_depth": 1}])
def test_every_round_matches_scikit_learn_in_any_order(settings):
    X, y = arrays("auto-mpg", CAR, "mpg")
    steps = rounds(run_on("auto-mpg", "gradient-boosting", CAR, "mpg", **settings))
    stages = list(GradientBoostingRegressor(n_estimators=50, random_state=0, **settings).fit(X, y).staged_predict(X))
    assert len(steps) == len(stages)
    for index in np.random.default_rng(0).permutation(50):
        np.testing.assert_allclose(steps[index].model.predict(X), stages[index])


def test_another_member_is_fitted_to_the_residuals_with_its_own_parameters():
    X, y = arrays("surface")
    run = run_on("surface", "gradient-boosting", estimator="knn-regression n_neighbors=20", n_estimators=5)
    expected = np.full(len(y), y.mean())
    for _ in range(5):
        expected += 0.1 * KNeighborsRegressor(20).fit(X, y - expected).predict(X)
    np.testing.assert_allclose(run[-1].model.predict(X), expected)


@pytest.mark.parametrize("member", [name for name, each in registry().items() if each.task is Task.REGRESS])
def test_any_regressor_can_be_the_member(member):
    run = run_on("line", "gradient-boosting", estimator=member, n_estimators=2, learning_rate=0.8)
    assert run.metrics["train_r2"] > 0.7 and len({step.caption for step in run}) == 7


def test_a_members_own_depth_wins():
    run = run_on("sine", "gradient-boosting", estimator="regression-tree max_depth=1", max_depth=5, n_estimators=1)
    assert len(run[-1].model.edges(0)) == 1


def test_too_large_a_rate_is_explained():
    run = run_on("sine", "gradient-boosting", learning_rate=5)
    assert run.outcome == "diverged" and "smaller learning rate" in run[-1].caption
    assert np.isfinite(run.predictions).all()


def test_the_examples_show_what_they_say():
    works, fails = (
        Run(example_scene("gradient-boosting", example)).advance()
        for example in (GRADIENT_BOOSTING.works, GRADIENT_BOOSTING.fails)
    )
    assert scores(works, rounds(works)[0])["r2"]["train"] < 0.7 and works.metrics["train_r2"] > 0.9
    errors = [scores(fails, step)["rmse"] for step in rounds(fails)]
    assert errors[-1]["train"] < 0.1 * errors[-1]["test"]
    assert errors[-1]["test"] > 1.1 * min(error["test"] for error in errors)
