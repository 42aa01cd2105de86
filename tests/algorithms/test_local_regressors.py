"""The sliding mean and the sliding line, as entries."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsRegressor

from playground.algorithms import find
from playground.algorithms.neighbours.windows import Line
from playground.data import catalogue
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.wording import num
from tests.support import run_on
from tests.textbook.test_neighbours import CAR, WEIGHTS, cars


def example(name, case):
    return Run(example_scene(name, getattr(find(name), case))).advance()


@pytest.mark.parametrize("name", ["knn-regression", "local-regression"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_index_gives_the_textbooks_predictions(name, weights):
    model = run_on("auto-mpg", name, CAR, "mpg", weights=weights)[-1].model
    spots = cars()[2]
    one_by_one = [list(model.regress(spot))[-1].prediction for spot in spots]
    np.testing.assert_allclose(model.predict(spots), one_by_one, rtol=1e-6)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_entry_passes_on_its_settings(weights, metric):
    X, y, spots = cars()
    model = run_on("auto-mpg", "knn-regression", CAR, "mpg", weights=weights, metric=metric)[-1].model
    oracle = KNeighborsRegressor(weights=WEIGHTS[weights], metric=metric).fit(X, y)
    np.testing.assert_allclose(model.predict(spots), oracle.predict(spots), rtol=1e-6)


def test_a_window_of_everything_is_linear_regression():
    X, y, spots = cars()
    model = run_on("auto-mpg", "local-regression", CAR, "mpg", weights="uniform", n_neighbors=1000)[-1].model
    np.testing.assert_allclose(model.predict(spots), LinearRegression().fit(X, y).predict(spots), rtol=1e-6)


@pytest.mark.parametrize("name", ["knn-regression", "local-regression"])
def test_each_stop_says_what_the_final_model_predicts(name):
    run = run_on("sine", name, weights="linear")
    answers = [step.story for step in run if step.line == Line.PREDICT]
    assert len(answers) == 15
    for story in answers:
        assert story.caption.endswith(f"{num(run[-1].model.predict(story.question.at[None, :1])[0])}.")


def test_the_weights_chart_gives_the_prediction():
    run = run_on("sine", "knn-regression", weights="linear")
    data, story = run.training.data, [step.story for step in run if step.line == Line.PREDICT][7]
    curve = story.charts[0].curves[0]
    assert curve.y @ data.y[[data.X[:, 0].tolist().index(x) for x in curve.x]] == pytest.approx(story.question.at[1])


def test_the_mean_is_flat_between_its_edges():
    model = run_on("sine", "knn-regression")[-1].model
    edges = np.unique(model.edges(0))[:, None]
    np.testing.assert_allclose(model.predict(edges[:-1] + 1e-6), model.predict(edges[1:] - 1e-6))


@pytest.mark.parametrize("name", ["knn-regression", "local-regression"])
@pytest.mark.parametrize(("data", "target"), [("penguins", "body_mass_g"), ("auto-mpg", "mpg"), ("wine", "proline")])
def test_defaults_succeed_on_all_columns_in_raw_units(name, data, target):
    table = catalogue.load(data)
    features = [each for each in table.trainable if table.column(each).kind == "numeric" and each != target]
    run = Run(Scene(table.with_roles(features, target), name, test_share=0.2)).advance()
    assert run.metrics["test_r2"] > 0.2


def test_the_examples_show_what_they_say():
    mean, line = example("knn-regression", "works"), example("local-regression", "works")
    xs = np.linspace(-2.8, 2.8, 50)
    for run in (mean, line):
        assert r2_score(1.5 * np.sin(1.3 * xs), run[-1].model.predict(xs[:, None])) > 0.85
    end = np.array([[3.0]])
    assert abs(line[-1].model.predict(end) - 1.5 * np.sin(3.9)) < abs(mean[-1].model.predict(end) - 1.5 * np.sin(3.9))
    flat = example("knn-regression", "fails")[-1].model.predict(np.array([[-3], [-2], [2], [3.0]]))
    assert flat[0] == pytest.approx(flat[1]) and flat[2] == pytest.approx(flat[3])
    left, right = example("local-regression", "fails")[-1].model.predict(np.array([[-1.6], [-1.4]]))
    assert right - left < 0.6  # of a jump of 2
