"""What the lessons on gradient descent and overfitting claim, against the runs that they show."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.preparation import Preparation
from playground.engine.timeline.run import Run
from playground.engine.timeline.scoring import scores
from tests.support import lesson_runs


def changed(run, **parameters):
    return Run(replace(run.scene, parameters={**run.scene.parameters, **parameters})).advance()


def path(run):
    """θ at the start and after each update."""
    return np.array([run[index].model.theta.ravel() for index in run.stops[1][:-1]])


def way_left(run):
    """For a line: the step from each θ to the least-squares solution, as a share of the first."""
    data = run.training.data
    left = np.polyfit(data.X[:, 0], data.y, 1)[::-1] - path(run)
    return left / np.linalg.norm(left[0])


def distance_left(run):
    return np.linalg.norm(way_left(run)[-1])


def errors(run):
    return run.metrics["train_rmse"], run.metrics["test_rmse"]


def test_steps_go_straight_downhill_and_shrink():
    (run,) = lesson_runs("gradient-descent", 1)
    steps = np.diff(path(run), axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    assert (np.diff(lengths) < 0).all() and run.outcome == "converged"
    np.testing.assert_allclose(steps @ way_left(run)[0], lengths, rtol=1e-6)


def test_three_learning_rates():
    timid, bold = lesson_runs("gradient-descent", 2)
    right = changed(timid, eta0=0.3)
    assert all(len(path(run)) == 11 for run in (timid, right, bold))
    assert distance_left(timid) > 0.8 and distance_left(right) < 0.001
    assert (way_left(bold)[1:] * way_left(bold)[:-1] < 0).all() and distance_left(bold) > 0.3
    assert all(changed(run, max_iter=2000).outcome == "converged" for run in (timid, right, bold))
    assert len(path(changed(right, eta0=0.5))) == 2


def test_above_1_it_diverges():
    (run,) = lesson_runs("gradient-descent", 3)
    assert run.outcome == changed(run, eta0=1.01).outcome == "diverged"
    assert (np.diff([run[index].metrics["loss"] for index in run.stops[1][:-1]]) > 0).all()
    assert (np.diff(np.linalg.norm(np.diff(path(run), axis=0), axis=1)) > 0).all()


def test_an_unscaled_valley_is_slow():
    (run,) = lesson_runs("gradient-descent", 4)
    turns = np.diff(path(run)[:12, 1])
    assert (turns[1:] * turns[:-1] < 0).all() and len(path(run)) == 41 and distance_left(run) > 0.3
    assert changed(run, eta0=0.06).outcome == "diverged"
    assert distance_left(Run(replace(run.scene, preparation=Preparation())).advance()) < 0.05


def test_mini_batches_jitter_around_the_bottom():
    (run,) = lesson_runs("gradient-descent", 5)
    lowest = changed(run, mode="batch", eta0=None, max_iter=None)[-1].metrics["loss"]
    assert run[-1].metrics["loss"] - lowest < 0.1 * (run[0].metrics["loss"] - lowest)
    jitter, faded = (
        np.linalg.norm(np.diff(path(each)[-20:], axis=0), axis=1).mean()
        for each in (changed(run, max_iter=40), changed(run, max_iter=40, eta0=None))
    )
    assert jitter > 0.1 and faded < jitter / 3


def test_training_error_falls_while_test_error_turns():
    (run,) = lesson_runs("overfitting", 1)
    by_degree = [scores(run, run[index])["rmse"] for index in run.stops[1][:13]]
    train, test = (np.array([each[part] for each in by_degree]) for part in ("train", "test"))
    assert len(run.training.data.X) == 18 and (np.diff(train) < 0).all()
    assert test.argmin() == 3 and test.argmax() == 12


def test_underfitting_and_overfitting():
    line, cubic, curve = lesson_runs("overfitting", 2)
    stiff, right, loose = map(errors, (line, cubic, curve))
    assert stiff[0] > 2 * right[0] and stiff[1] > 2 * right[1]
    assert loose[0] < min(stiff[0] / 3, right[0]) and loose[1] > stiff[1]

    def sway(run):
        """The most that the curve moves, among the points, for a unit drag of one training point."""
        basis = run[-1].model.basis
        return np.abs(basis.expand(run.training.prepared) @ np.linalg.pinv(basis.expand(basis.data.X))).max()

    assert sway(line) < 0.3 and sway(curve) > 5


def test_more_data_closes_the_gap():
    (few,), (many,) = lesson_runs("overfitting", 1), lesson_runs("overfitting", 3)
    assert many.scene.data.recipe == replace(few.scene.data.recipe, size=360)
    assert errors(many)[1] == pytest.approx(errors(many)[0], rel=0.2)


def test_ridge_trades_training_error_for_test_error():
    ridge, free = lesson_runs("overfitting", 4)
    assert errors(free)[0] < errors(ridge)[0] and errors(ridge)[1] < errors(free)[1] / 2
    stiff, loose = (errors(changed(ridge, alpha=alpha)) for alpha in (1000, 1e-12))
    assert stiff[0] > 2 * errors(ridge)[0] and loose[0] < errors(ridge)[0] and loose[1] > 1.5 * errors(ridge)[1]


def test_the_lasso_switches_terms_off():
    (run,), (ridge, _) = lesson_runs("overfitting", 5), lesson_runs("overfitting", 4)
    on = path(run)[:, 1:] != 0
    assert (~on[-1]).sum() == 8 and not on[0].any() and (on[:-1] & ~on[1:]).any()
    assert errors(run)[1] < errors(ridge)[1] and changed(run, penalty="ridge")[-1].model.theta.all()
