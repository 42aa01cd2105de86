"""Linear regression runs against scikit-learn, numpy's Chebyshev fit and a hand calculation."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures

from playground.algorithms import find
from playground.algorithms.linear.linear_regression.closed_form import TermLine
from playground.algorithms.linear.linear_regression.model import SquaredError
from playground.algorithms.linear.surface import losses_over
from playground.core.marks import Squares
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.dataset import Recipe, drawn
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.textbook.linear.penalties import Penalty
from tests.support import arrays, run_on, script_predictions

ID = "linear-regression"
PATIENT = {"tol": 1e-13, "max_iter": 1_000_000}
REFERENCES = {
    "ridge": lambda alpha: Ridge(alpha, solver="svd"),
    "lasso": lambda alpha: Lasso(alpha, **PATIENT),
    "elastic-net": lambda alpha: ElasticNet(alpha, l1_ratio=0.8, **PATIENT),
}


def others(name, target):
    return [each.name for each in catalogue.load(name).columns if each.kind == "numeric" and each.name != target]


TABLES = [
    ("line", ["x"], "y"),
    ("surface", ["x1", "x2"], "y"),
    ("auto-mpg", ["weight"], "mpg"),
    *(
        (name, others(name, target), target)
        for name, target in [
            ("auto-mpg", "mpg"),
            ("wine", "alcohol"),
            ("penguins", "body_mass_g"),
            ("diabetes", "progression"),
        ]
    ),
]


def weights(reference):
    return np.append(reference.intercept_, reference.coef_)


def on_points(points, **parameters):
    return Run(Scene(drawn("Points", np.array(points, float), np.zeros(len(points)), "AB"), ID, parameters)).advance()


@pytest.mark.parametrize("solver", ["closed-form", "descent"])
@pytest.mark.parametrize(("name", "features", "target"), TABLES)
def test_the_weights_in_canvas_units_are_scikit_learns(name, features, target, solver):
    run = run_on(name, ID, features, target, solver=solver)
    model, expected = run[-1].model, weights(LinearRegression().fit(*arrays(name, features, target)))
    assert run.outcome in ("solved", "converged") and len(run.stops[1]) < 400
    np.testing.assert_allclose(model.basis.in_canvas_units(model.theta), expected, rtol=1e-3)
    table = next(chart for chart in run[-1].story.charts if chart.title == "Weights")
    assert [row[0] for row in table.rows] == ["intercept", *features]
    np.testing.assert_allclose([float(row[1].replace("−", "-")) for row in table.rows], expected, rtol=6e-3)


@pytest.mark.parametrize("solver", ["closed-form", "descent"])
@pytest.mark.parametrize("penalty", REFERENCES)
@pytest.mark.parametrize(("name", "features", "target"), [TABLES[0], *TABLES[3:5]])
def test_each_penalty_means_what_scikit_learn_means(name, features, target, penalty, solver):
    run = run_on(name, ID, features, target, solver=solver, penalty=penalty, alpha=0.1, l1_ratio=0.8)
    reference = REFERENCES[penalty](0.1).fit(run.training.data.X, run.training.data.y)
    np.testing.assert_allclose(run[-1].model.theta, weights(reference), rtol=1e-3)


@pytest.mark.parametrize("penalty", REFERENCES)
def test_every_point_of_a_coefficient_path_is_a_solution(penalty):
    run = run_on("diabetes", ID, *TABLES[-1][1:], penalty=penalty, alpha=0.05, l1_ratio=0.8)
    chart, data = run[-1].story.charts[0], run.training.data
    assert (np.diff(chart.x) < 0).all() and chart.x[-1] == 0.05 and len(chart.x) == len(chart.values) > 10
    for alpha, values in zip(chart.x[1:], chart.values[1:], strict=True):
        np.testing.assert_allclose(values, REFERENCES[penalty](alpha).fit(data.X, data.y).coef_, rtol=1e-5)


@pytest.mark.parametrize(("size", "alpha"), [(8, 1e-3), (8, 1e-6), (60, 1e-4)])
def test_the_lasso_is_optimal_at_degree_15_even_with_fewer_points_than_terms(size, alpha):
    scene = Scene(generate(Recipe("sine", size)), ID, {"degree": 15, "penalty": "lasso", "alpha": alpha})
    run = Run(scene).advance()
    data, theta = run.training.data, run[-1].model.theta
    X = PolynomialFeatures(15).fit_transform(data.X)
    pulls = ((data.y - X @ theta) @ X / size / alpha)[1:]
    np.testing.assert_allclose(pulls[theta[1:] != 0], np.sign(theta[1:][theta[1:] != 0]), atol=1e-2)
    assert np.abs(pulls).max() < 1.01


@pytest.mark.parametrize("scaling", ["none", "z-score", "min-max"])
@pytest.mark.parametrize(
    ("name", "feature", "target"), [("sine", "x", "y"), ("auto-mpg", "weight", "mpg"), ("auto-mpg", "hp", "mpg")]
)
def test_every_degree_to_15_is_the_least_squares_curve(name, feature, target, scaling):
    table, (X, y) = catalogue.load(name).with_roles([feature], target), arrays(name, [feature], target)
    run = Run(Scene(table, ID, {"degree": 15}, Preparation(scaling=scaling))).advance()
    for degree, index in enumerate(run.stops[1][:16]):
        expected = np.polynomial.Chebyshev.fit(X[:, 0], y, degree)(X[:, 0])
        np.testing.assert_allclose(run[index].model.predict(run.training.data.X), expected, atol=1e-6 * y.std())


def test_polynomial_weights_on_two_inputs_are_in_the_canvas_units():
    model = run_on("auto-mpg", ID, ["accel", "yr"], "mpg", degree=2)[-1].model
    X, y = arrays("auto-mpg", ["accel", "yr"], "mpg")
    expected = np.linalg.lstsq(PolynomialFeatures(2).fit_transform(X), y)[0]
    np.testing.assert_allclose(model.basis.in_canvas_units(model.theta), expected, rtol=1e-6)
    np.testing.assert_allclose(model.predict(X), PolynomialFeatures(2).fit_transform(X) @ expected, rtol=1e-6)


def test_three_points_by_hand():
    run = on_points([[1, 1], [2, 2], [3, 6]])
    stories = {step.line: step.story for step in run}
    assert "its mean, 3." in stories[TermLine.MEAN].caption
    assert stories[TermLine.NEW_PART].formula[1:] == [r"\sum q\,r = 5", r"\sum q^2 = 2"]
    assert stories[TermLine.ADD].formula[0].endswith("5 / 2 = 2.5")
    assert "−2 + 2.5 × 4 = 8." in run[-1].model.explain(np.array([4.0])).caption


def test_the_probe_works_in_the_canvas_units_when_scaling_is_on():
    run = on_points([[1, 1], [2, 2], [3, 6]], solver="descent")
    assert "−2 + 2.5 × 4 = 8." in run[-1].model.explain(run.training.pipeline.apply(np.array([[4.0]]))[0]).caption


def test_more_terms_than_points_is_explained():
    run = on_points([[1, 1], [2, 2], [3, 6]], degree=5)
    assert run.outcome == "not unique" and run[-1].caption.startswith("3 terms brought nothing new")
    np.testing.assert_allclose(run.predictions, [1, 2, 6])


def test_the_map_matches_the_loss():
    objective = SquaredError(run_on("surface", ID, degree=2)[-1].model.basis, Penalty(0.1, 0.3))
    spot = objective.bottom.copy()
    spot[[1, 4]] = 0.7, -1.2
    assert losses_over(objective, [1, 4], spot[[1]], spot[[4]]).item() == pytest.approx(objective.loss(spot))


def test_the_surface_shows_the_path_so_far_and_contours_of_equal_loss():
    run = run_on("line", ID, solver="descent", eta0=0.1)
    chart, data = run[run.stops[1][4]].story.charts[0], run.training.data
    np.testing.assert_array_equal(chart.path, [run[index].model.theta for index in run.stops[1][:5]])
    (ring,) = chart.terrain.basins[-4]
    losses = ((ring[:, :1] + ring[:, 1:] * data.X.T - data.y) ** 2).mean(axis=1)
    assert np.ptp(losses) < 0.01 * losses.mean()


@pytest.mark.parametrize("rate", [1.1, 1e6])
def test_divergence_is_explained_and_the_rate_it_calls_safe_is_safe(rate):
    run = run_on("auto-mpg", ID, solver="descent", eta0=rate)
    assert run.outcome == "diverged" and np.isfinite(run.predictions).all()
    safe = run[-1].caption.split("learning rate: ")[1].split()[0]
    assert run_on("auto-mpg", ID, solver="descent", eta0=safe).outcome == "converged"


@pytest.mark.parametrize(
    "settings",
    [{"degree": 15}, {"solver": "descent", "degree": 3}, *({"penalty": each, "degree": 4} for each in REFERENCES)],
)
def test_variants_export(settings):
    run = run_on("auto-mpg", ID, **settings)
    np.testing.assert_allclose(script_predictions(run), run.predictions, rtol=1e-4)


def test_the_examples_show_what_they_say():
    algorithm = find(ID)
    works, fails = (Run(example_scene(ID, each)).advance() for each in (algorithm.works, algorithm.fails))
    data = works.training.data
    np.testing.assert_allclose(works[-1].model.theta, np.polyfit(data.X[:, 0], data.y, 1)[::-1], rtol=0.03)
    assert "within 1% of its minimum" in works[-1].caption
    assert fails[-1].model.theta[1] < 0.5  # it is generated with a slope of 0.6


def test_the_mean_area_of_the_squares_is_the_loss():
    run = Run(example_scene(ID, find(ID).works)).advance()
    for index in (0, len(run) - 1):
        frame = Framer(run).frame(index, Viewport().fitted(run.scene))
        [squares] = (mark for mark in frame.marks if isinstance(mark, Squares))
        assert np.mean((squares.start - squares.end)[:, 1] ** 2) == pytest.approx(run[index].metrics["loss"])
    assert run[-1].metrics["loss"] < run[0].metrics["loss"] / 5
