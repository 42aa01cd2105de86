"""The race of optimisers: gradients against finite differences, and trails against scikit-learn's optimisers."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from playground.algorithms import find
from playground.algorithms.foundations.optimisers.surfaces import BUILT_IN
from playground.data import catalogue
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.neural.losses import LineFit, mini_batch_gradient

SCENE = example_scene("optimisers", find("optimisers").works)
FIT = LineFit(*catalogue.load("iris").matrix(("petal_length_cm", "petal_width_cm")).T)


def raced(seed=0, data=SCENE.data, **parameters):
    return Run(replace(SCENE, data=data, parameters=parameters, seed=seed)).advance()


def trails(run):
    return {trail.name: trail.path for trail in run[-1].story.charts[0].trails}


@pytest.mark.parametrize("function", [*(surface.function for surface in BUILT_IN.values()), FIT])
def test_gradients_match_finite_differences(function):
    for theta in np.random.default_rng(0).normal(0, 2, (5, 2)):
        slopes = [(function.loss(theta + nudge) - function.loss(theta - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(2)]
        np.testing.assert_allclose(function.gradient(theta), slopes, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("name", BUILT_IN)
def test_landmarks_are_flat_and_the_minima_lowest(name):
    surface = BUILT_IN[name]
    for mark, place in surface.landmarks:
        assert not surface.function.gradient(place).any()
        assert (surface.loss(place) <= surface.terrain.losses.min()) == (mark == "minimum")


def test_the_trails_are_those_of_scikit_learns_optimisers():
    ours = trails(raced(momentum=0.6, beta_1=0.8, beta_2=0.95))
    for name, make in {
        "gradient descent": lambda theta: SGDOptimizer(theta, 0.1, momentum=0, nesterov=False),
        "momentum": lambda theta: SGDOptimizer(theta, 0.1, momentum=0.6, nesterov=False),
        "Adam": lambda theta: AdamOptimizer(theta, 0.3, 0.8, 0.95),
    }.items():
        theta = ours[name][0].copy()
        oracle = make([theta])
        for place in ours[name][1:]:
            oracle.update_params([theta], [BUILT_IN["ravine"].function.gradient(theta)])
            np.testing.assert_allclose(place, theta, atol=1e-5)  # its Adam adds ε before the bias correction


def test_a_mini_batch_gradient_is_unbiased():
    estimate, theta = mini_batch_gradient(FIT, 10, np.random.default_rng(0)), np.array([1.0, 1])
    np.testing.assert_allclose(np.mean([estimate(theta) for _ in range(500)], axis=0), FIT.gradient(theta), rtol=0.03)


def test_on_real_points_the_lines_end_on_the_least_squares_line():
    cars = replace(catalogue.load("auto-mpg"), axes=("weight", "mpg"))
    line = np.polyfit(*cars.matrix(cars.axes).T, 1)
    for mark in raced(data=cars, surface="points", batch_size=1000, max_iter=300)[-1].story.marks:
        np.testing.assert_allclose(mark.start[:, 1], np.polyval(line, mark.start[:, 0]), rtol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_in_the_ravine_momentum_arrives_and_adam_follows_while_the_others_are_half_way(seed):
    left = {name: np.linalg.norm(path[-1]) for name, path in trails(raced(seed)).items()}
    assert left["momentum"] < 0.2 < left["Adam"] < 1 < min(left["gradient descent"], left["SGD"])


def test_the_metrics_are_the_losses_of_those_that_race():
    run = raced(optimisers="adam")
    ends = [BUILT_IN["ravine"].loss(path[-1]) for path in trails(run).values()]
    assert run.metrics == dict(zip(("gd_loss", "adam_loss"), ends, strict=True))


def test_one_that_diverges_stops_and_the_others_go_on():
    run = raced(learning_rate=1)
    assert len(trails(run)["gradient descent"]) < 10 and len(trails(run)["Adam"]) == 31
    assert "Gradient descent, SGD and momentum diverged" in run[-1].caption
    assert raced(learning_rate=1, optimisers="momentum").outcome == "diverged"


def test_bad_input_is_named():
    with pytest.raises(InputError, match="needs 2 numbers"):
        raced(start=(1,))
    with pytest.raises(InputError, match="numeric column on each axis") as refusal:
        raced(data=catalogue.load("play-tennis"), surface="points")
    assert raced(**refusal.value.offer.changes, surface="points").outcome == "finished"


def test_no_line_of_a_formula_is_long_enough_to_shrink_it():
    for step in raced(max_iter=3)[1:]:
        assert all(line.count(r",\ ") <= 2 for line in step.story.formula)  # one in each vector
        if step.line.name == "COMPARE":
            assert step.story.formula[0].count(r",\ ") == 1  # it shares the line with the optimiser's name
