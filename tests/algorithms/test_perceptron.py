import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron

import playground
from playground.algorithms.linear.perceptron import Line
from playground.algorithms.linear.perceptron.separability import separable
from tests.support import arrays, run_on

X, Y = np.array([[2.0, 1], [-1, 1], [1, -2]]), [1, 0, 0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["xor", "blobs", "wine"])
def test_one_against_the_rest_gives_scikit_learns_weights(name):
    X, y = arrays(name)
    theta = playground.run("perceptron", X, y, eta0=0.5, max_iter=8)[-1].model.theta
    oracle = Perceptron(eta0=0.5, max_iter=8, tol=None, shuffle=False).fit(X, y)
    np.testing.assert_allclose(
        theta[-len(oracle.coef_) :], np.column_stack([oracle.intercept_, oracle.coef_]), atol=1e-9
    )


@pytest.mark.parametrize(
    ("settings", "theta"),
    [
        ({}, [-1, 2, 2]),
        ({"rule": "zero-one"}, [0, 1, 3]),
        ({"mode": "batch", "weights": [0, 0, 1], "eta0": 0.5}, [-0.5, 0.5, 0.5]),
    ],
)
def test_the_settings_choose_the_variant(settings, theta):
    assert playground.run("perceptron", X, Y, max_iter=1, **settings)[-1].model.theta[1].tolist() == theta


def test_it_tells_inseparable_data_from_too_few_epochs():
    assert run_on("xor", "perceptron").outcome == "not separable"
    assert playground.run("perceptron", X, Y, max_iter=1).outcome == "out of epochs"
    assert run_on("separable", "perceptron", shuffle=True).outcome == "converged"


def test_an_early_step_charts_only_the_epochs_so_far():
    steps = playground.run("perceptron", *arrays("xor"), mode="batch", max_iter=6)
    ends = [step for step in steps if step.line == Line.REPEAT]
    for epoch, step in enumerate(ends, 1):
        (curve,) = next(chart for chart in step.story.charts if chart.title == "Epochs").curves
        assert curve.y.tolist() == [each.metrics["mistakes"] for each in ends[:epoch]]
    assert len(ends) == 6


def test_separability_agrees_with_a_linear_program():
    rng, verdicts = np.random.default_rng(0), []
    for trial in range(150):
        width = int(rng.choice([1, 2, 5, 30]))
        points = rng.normal(size=(2 * width + 2, width)).round(trial % 3)  # rounded, some coincide or line up
        signs = np.resize([1.0, -1.0], len(points))
        constraints = -signs[:, None] * np.column_stack([np.ones(len(points)), points])
        verdicts.append(linprog(np.zeros(width + 1), constraints, -np.ones(len(points)), bounds=(None, None)).success)
        assert separable(points, signs) == verdicts[-1]
    assert 30 < sum(verdicts) < 120
    assert separable(np.array([[0.0], [1], [1 + 1e-6], [2]]), np.array([-1.0, -1, 1, 1]))
