"""The bias-variance decomposition against theory, hand calculations and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from playground.algorithms import registry
from playground.algorithms.members import can_be_member
from playground.core.algorithm import Task
from playground.core.preparation import Preparation
from playground.core.step import TESTED, TRAINED
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.data.synthetic.trends import TRUTHS
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.experiments.diagnostics.bias_variance import BIAS_VARIANCE, Line

LEARNERS = [name for name, algorithm in registry().items() if can_be_member(algorithm, Task.EVALUATE)]


def studied(data, scene=None, **parameters):
    return Run(Scene(data, "bias-variance", parameters, **scene or {})).advance()


def curves(run):
    return {curve.label: curve.y for curve in run[-1].story.charts[0].curves}


def with_values(data, name, values):
    columns = (replace(column, values=values) if column.name == name else column for column in data.columns)
    return replace(data, columns=tuple(columns))


@pytest.mark.parametrize("name", TRUTHS)
def test_a_truth_is_its_generator_without_noise(name):
    data = generate(Recipe(name, 50, 0))
    X = data.matrix([column for column in data.names if column.startswith("x")])
    np.testing.assert_allclose(TRUTHS[name](X), data.column("y").values, atol=3e-3)


def test_a_line_through_a_line_has_the_textbooks_terms():
    found = curves(studied(generate(Recipe("line", 30, 0.5)), n_values=1, n_resamples=150))
    noise = (1.2 * 0.5) ** 2
    assert found["noise"] == pytest.approx(noise, rel=0.15) and found["bias²"] < 0.002
    assert found["variance"] == pytest.approx(2 * noise / 30, rel=0.25)


@pytest.mark.parametrize(
    ("name", "learner"), [("sine", "regression-tree"), ("surface", "knn-regression"), ("blobs", "knn"), ("iris", "knn")]
)
def test_the_terms_add_up_to_the_measured_error(name, learner):
    run = studied(catalogue.load(name), learner=learner, n_values=3, n_resamples=4)
    found = curves(run)
    np.testing.assert_allclose(found.pop("total error"), sum(found.values()))
    assert [run[index].line for index in run[-1].story.charts[0].curves[0].steps] == [Line.VARIANCE] * 3


def test_a_classifiers_noise_is_the_chance_that_two_labels_at_one_spot_differ():
    recipe = Recipe("blobs", 60, 1)
    found = curves(studied(generate(recipe), learner="nearest-centroid", n_resamples=3))
    X = generate(replace(recipe, size=20_000)).matrix(["x1", "x2"])
    heights = np.exp(-((X[:, None] - [[-2, -1], [2, -1], [0, 1.6]]) ** 2).sum(axis=2) / (2 * 1.2**2))
    chances = heights / heights.sum(axis=1, keepdims=True)
    assert found["noise"] == pytest.approx((1 - (chances**2).sum(axis=1)).mean() / 2, rel=0.15)


def test_the_bootstrap_agrees_with_scikit_learn_on_the_same_samples():
    run = studied(catalogue.load("auto-mpg"), {"test_share": 0.2}, n_values=1, n_resamples=5)
    data, predictions = run.training.data, []
    for step in run[1:6]:
        trained, tested = step.parts == TRAINED, step.parts == TESTED
        theirs = LinearRegression().fit(data.X[trained], data.y[trained], step.story.sizes[trained])
        predictions.append(theirs.predict(data.X[tested]))
    assert (tested == data.held_out).all()
    assert run.metrics["variance"] == pytest.approx(np.var(predictions, axis=0).mean())
    assert curves(run)["total error"] == pytest.approx(np.mean((predictions - data.y[tested]) ** 2))


def test_one_moved_point_ends_the_claim_to_know_the_truth():
    data = catalogue.load("sine")
    moved = with_values(data, "y", data.column("y").values + (np.arange(len(data)) == 0))
    assert moved.recipe and "truth is known" in Run(Scene(data, "bias-variance"))[0].caption
    run = studied(moved, n_values=1, n_resamples=2)
    assert "cannot then be told apart" in run[0].caption and "noise" not in curves(run)


def test_the_test_rows_reach_no_model():
    data, scene = catalogue.load("auto-mpg"), {"test_share": 0.3, "preparation": Preparation(scaling="z-score")}
    settings = {"learner": "linear-regression penalty=ridge", "n_values": 2, "n_resamples": 2}
    run, changed = studied(data, scene, **settings), data
    for name in data.axes:
        changed = with_values(changed, name, data.column(name).values * np.where(run.training.test, 7, 1))
    other, X = studied(changed, scene, **settings), run.training.data.X
    for ours, theirs in zip(run[1:-1], other[1:-1], strict=True):
        np.testing.assert_array_equal(ours.model.predict(X), theirs.model.predict(X))


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_can_be_studied(learner):
    data = generate(Recipe("sine" if registry()[learner].task is Task.REGRESS else "moons", 14))
    run = studied(data, learner=learner, n_values=1, n_resamples=2)
    assert run.outcome == "finished" and Framer(run).frame(len(run) - 1, Viewport(width=160, height=120)).background


def test_a_choice_can_be_swept_and_an_unknown_setting_is_refused():
    run = studied(catalogue.load("moons"), learner="svm", param_name="kernel", n_resamples=2, train_size=30)
    assert len(curves(run)["total error"]) == 3
    with pytest.raises(InputError, match="no setting 'depth'") as refusal:
        studied(catalogue.load("sine"), param_name="depth")
    assert Run(Scene(catalogue.load("sine"), "bias-variance", **refusal.value.offer.changes))


def test_the_examples_show_what_they_say():
    examples = BIAS_VARIANCE.works, BIAS_VARIANCE.fails
    run, real = (Run(example_scene("bias-variance", example)).advance() for example in examples)
    works, fails = curves(run), curves(real)
    assert works["bias²"][0] > 10 * works["variance"][0] and works["variance"][-1] > 10 * works["bias²"][-1]
    assert 0 < works["total error"].argmin() < len(works["total error"]) - 1
    titles = [each.title for each in run[-1].story.charts[0].above]
    assert titles == ["underfit: high bias", "best trade-off", "overfit: high variance"]
    assert set(fails) == {"bias² + noise", "variance", "total error"}
