"""The street, the perceptron's arrows and the order of ties, against geometry and scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from playground.algorithms import find
from playground.algorithms.linear.perceptron import Line
from playground.core.marks import Segments
from playground.data.dataset import drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from tests.support import run_on

SQUARE, XOR = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]) / 10, np.array([0, 1, 1, 0])
SHIFTS = [(0, 0), (0.3, 0.6), (0.2, 1.3), (0.8, 0.4), (2.9, 47.6)]


def example(name):
    return Run(example_scene(name, find(name).works)).advance()


def mark(story, label):
    return next(each for each in story.marks if each.label == label)


def arrows(story):
    return [each for each in story.marks if isinstance(each, Segments) and each.arrows]


def test_the_street_is_scikit_learns_margin_and_its_arrow_is_as_long_as_it_says():
    run = example("svm")
    data, story = run.training.data, run[-1].story
    theirs = SVC(kernel="linear", C=10, tol=1e-8).fit(data.X, data.y)
    (width,) = arrows(story)
    np.testing.assert_allclose(theirs.decision_function(width.end), [-1, 1], atol=0.01)
    assert np.linalg.norm(np.subtract(*width.end)) == pytest.approx(run.metrics["margin"])
    np.testing.assert_allclose(run[-1].model.scores(mark(story, "margin").at)[:, 1], [-1, 1, 1, -1])
    assert set(mark(story, "support vector").at) == set(theirs.support_)


def test_the_street_widens_and_always_just_touches_the_nearest_point():
    run = example("svm")
    X, widths = run.training.data.X, []
    for index in run.stops[1][1:]:
        story, machine = run[index].story, run[index].model.machines[1]
        width = 2 * np.abs(machine.scores(X)).min() / np.linalg.norm(machine.normal())
        assert np.linalg.norm(np.subtract(*arrows(story)[0].end)) == pytest.approx(width, rel=2e-3)
        assert story.charts[0].values[-1] == pytest.approx(width, rel=2e-3)
        widths.append(width)
    assert (np.diff(widths) > -1e-3).all() and widths[-1] > 2 * max(widths[0], *story.charts[0].values[:-1])


def test_a_margin_that_will_be_soft_is_not_compared_with_separating_lines():
    run = Run(replace(example("svm").scene, parameters={"kernel": "linear", "C": 0.05})).advance()
    assert {step.story.charts[0].title for step in run} == {"Margin"}
    assert len(mark(run[-1].story, "slack").end) == np.count_nonzero(run[-1].story.values["slack ξ"])


def test_each_opening_line_separates_the_classes_and_overlapping_classes_get_none():
    run = example("svm")
    data, lines = run.training.data, mark(run[0].story, "separating line")
    for start, end, width in zip(lines.start, lines.end, run[0].story.charts[0].values, strict=True):
        distances = (data.X - start) @ ((end - start)[::-1] * [1, -1]) / np.linalg.norm(end - start)
        assert ((distances > 0) == data.y).all()
        assert width == pytest.approx(2 * np.abs(distances).min())
    assert not run_on("moons", "svm", kernel="linear")[0].story.marks


@pytest.mark.parametrize("data", [None, "penguins"])
def test_an_update_is_drawn_tip_to_tail(data):
    run = run_on(data, "perceptron", max_iter=1) if data else example("perceptron")
    updates = [step for step in run if step.line == Line.UPDATE and len(arrows(step.story)) == 3][:5]
    assert len(updates) >= 3
    for step in updates:
        old, added, new = arrows(step.story)
        (i,) = mark(step.story, "was wrong").at
        x, change = run.training.data.X[i], added.end - added.start
        np.testing.assert_array_equal([old.start, old.end, added.end], [new.start, added.start, new.end])
        np.testing.assert_allclose(abs(change @ x), np.linalg.norm(change) * np.linalg.norm(x))
        if not data:  # true to length
            np.testing.assert_allclose(change, (2 * run.training.data.y[i] - 1) * x)
            np.testing.assert_allclose(new.end, step.model.theta[1, 1:])


@pytest.mark.parametrize(
    "X", [[[0, 0.4], [0.8, 0.7], [1.4, 0.1], [1, 0.3]], [[0.7, 0.5], [0.8, 0.4], [1.1, 0.7], [1, 0.5]]]
)
def test_support_vectors_that_tie_are_listed_in_the_tables_order(X):
    """With one in each class, their α are equal by hand, but here not as floats."""
    scene = Scene(drawn("Four", np.array(X), np.array([0, 0, 1, 1])), "svm", {"kernel": "linear", "margin": "hard"})
    table = next(chart for chart in Run(scene).advance()[-1].story.charts if chart.title == "Support")
    assert [name for name, *_ in table.rows] == ["point 2", "point 4"]


@pytest.mark.parametrize("shift", SHIFTS)
def test_votes_that_tie_go_to_the_first_points(shift):
    model = (
        Run(Scene(drawn("XOR", (SQUARE + shift).round(1), XOR), "kernel-perceptron", {"shuffle": False}))
        .advance()[-1]
        .model
    )
    assert model.machines[1].alpha.tolist() == [1, 1, 1, 1]
    assert mark(model.explain(np.array(shift, float)), "top votes").end.tolist() == [0, 1, 2]
