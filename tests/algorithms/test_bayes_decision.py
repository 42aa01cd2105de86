"""Bayes decisions against scipy's densities and scikit-learn's discriminants."""

import numpy as np
import pytest
import scipy
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from playground.algorithms.bayes.bayes_decision import Line
from playground.algorithms.bayes.gaussian_marks import ellipse
from playground.engine.fields.projection import Projection
from playground.errors import InputError
from tests.algorithms.test_baselines import example
from tests.algorithms.test_naive_bayes import measurements
from tests.support import run_on, script_predictions

LOSS = [[0, 2, 9], [1, 0, 1], [5, 3, 0.5]]


def last(run, line):
    return [step for step in run if step.line == line][-1]


def mistakes(run, line=None):
    """Missed rows of the second class, and false alarms."""
    data = run.training.data
    said = (last(run, line) if line else run[-1]).model.predict(data.X)
    return (said < data.y).sum(), (said > data.y).sum()


def accuracy(run):
    return run.metrics["train_accuracy"]


@pytest.mark.parametrize("rule", ["ml", "map", "loss"])
def test_each_rule_is_its_definition(rule):
    run = run_on("wine", "bayes-decision", rule=rule, priors=[1, 2, 7], loss=LOSS)
    X, y = run.training.data.X, run.training.data.y
    laws = [scipy.stats.multivariate_normal(X[y == c].mean(axis=0), np.cov(X[y == c].T, bias=True)) for c in range(3)]
    densities = np.column_stack([law.pdf(X) for law in laws])
    joint = densities * [0.1, 0.2, 0.7]
    expected = {"ml": densities.argmax(axis=1), "map": joint.argmax(axis=1), "loss": (joint @ LOSS).argmin(axis=1)}
    assert len({said.tobytes() for said in expected.values()}) == 3
    np.testing.assert_array_equal(run[-1].model.predict(X), expected[rule])
    np.testing.assert_allclose(np.exp(run[-1].model.normals.log(X)).T, densities, rtol=1e-5)
    costs = np.array(LOSS) if rule == "loss" else 1 - np.eye(3)
    assert run.metrics["cost"] == costs[y, expected[rule]].sum()


@pytest.mark.parametrize("name", ["wine", "penguins", "auto-mpg"])
@pytest.mark.parametrize(
    ("covariance", "theirs"), [("full", QuadraticDiscriminantAnalysis()), ("tied", LinearDiscriminantAnalysis("lsqr"))]
)
def test_the_posteriors_are_discriminant_analysis(name, covariance, theirs):
    run = run_on(name, "bayes-decision", measurements(name), covariance_type=covariance)
    data, model = run.training.data, run[-1].model
    np.testing.assert_allclose(model.probabilities(data.X), theirs.fit(data.X, data.y).predict_proba(data.X), atol=1e-4)
    grid = Projection(run).grid(np.linspace(10, 40, 7), np.linspace(1, 20, 5))
    np.testing.assert_allclose(model.grid_scores(grid).reshape(35, -1), model.scores(grid.points()), atol=1e-6)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_the_script_turns_two_losses_into_priors(covariance):
    run = run_on("breast-cancer", "bayes-decision", covariance_type=covariance, loss="1,3;12,0", priors="3,1")
    assert script_predictions(run) == run.predictions


def test_a_prior_of_0_rules_a_class_out():
    assert "setosa" not in run_on("iris", "bayes-decision", priors="0,1,1").predictions


@pytest.mark.parametrize("settings", [{"priors": "1,2"}, {"priors": "0,0,0"}, {"loss": "0,1;1,0"}])
def test_priors_and_losses_must_fit_the_classes(settings):
    with pytest.raises(InputError, match="setosa, versicolor, virginica"):
        run_on("iris", "bayes-decision", **settings)


def test_an_ellipse_is_two_deviations_out_on_any_two_axes():
    covariance = np.cov(np.random.default_rng(0).normal(size=(3, 5)))
    rim = ellipse(0, np.zeros(3), covariance)[0].at[:, [0, 2]]
    outline = rim[scipy.spatial.ConvexHull(rim).vertices]
    distances = np.sqrt((outline @ np.linalg.inv(covariance[np.ix_([0, 2], [0, 2])]) * outline).sum(axis=1))
    np.testing.assert_allclose(distances, 2, rtol=0.005)


@pytest.mark.parametrize(
    ("line", "weights"), [(Line.LIKELIHOOD, [1, 1]), (Line.MAP, [0.75, 0.25]), (Line.RISK, [0.75, 2])]
)
def test_the_picture_is_the_weighted_densities_and_the_threshold_is_where_they_cross(line, weights):
    run = example("bayes-decision", "works")
    chart, x, y = last(run, line).story.charts[0], run.training.data.X[:, 0], run.training.data.y

    def heights(at):
        return [
            weight * scipy.stats.norm.pdf(at, x[y == c].mean(), x[y == c].std()) for c, weight in enumerate(weights)
        ]

    np.testing.assert_allclose(chart.heights, heights(chart.x), rtol=1e-5)
    np.testing.assert_array_equal(chart.decided, chart.heights.argmax(axis=0))
    assert chart.thresholds == pytest.approx(
        [scipy.optimize.brentq(lambda at: np.subtract(*heights(at)), 4, 7)], abs=0.01
    )


def test_with_more_features_the_picture_is_a_section_through_two_means():
    run = run_on("breast-cancer", "bayes-decision", covariance_type="tied", rule="ml")
    chart = run[-1].story.charts[0]
    np.testing.assert_allclose(chart.x[chart.heights.argmax(axis=1)], [0, 1], atol=0.01)
    assert chart.thresholds == pytest.approx([0.5], abs=0.01)


def test_the_examples_show_what_they_say():
    works = example("bayes-decision", "works")
    assert (
        mistakes(works)[0] < mistakes(works, Line.MAP)[0]
        and works.metrics["cost"] < last(works, Line.MAP).metrics["cost"]
    )
    assert accuracy(example("bayes-decision", "fails")) < 0.7
