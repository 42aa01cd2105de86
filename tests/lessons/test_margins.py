"""What the lessons on margins claim, held to their computed runs."""

from dataclasses import replace

import numpy as np
from sklearn.metrics.pairwise import polynomial_kernel

from playground.algorithms.linear import perceptron
from playground.algorithms.svm import kernel_perceptron
from playground.engine.timeline.run import Run
from tests.support import accuracy, all_lesson_runs, arrays, lesson_runs


def test_many_margins():
    classes, grades, ranks, forced, free = all_lesson_runs("many-margins")
    assert accuracy(forced, free) == [81, 100]
    assert [run.metrics["train_accuracy"] for run in (classes, grades, ranks)] == [1, 1, 1]
    assert [ranks[index].story.charts[0].inversions for index in (0, 2, -1)] == [None, 11, 0]


def test_xor_defeats_the_perceptron():
    (line,), (corners,), (clumps,) = (lesson_runs("xor", slide) for slide in (1, 2, 3))
    assert (line.outcome, corners.outcome, clumps.outcome) == ("converged", "not separable", "not separable")
    assert corners[0].model is None and not any(corners[index].model.theta.any() for index in corners.stops[2][1:])
    assert min(clumps[index].metrics["mistakes"] for index in clumps.stops[2][1:]) > 0


def test_only_support_vectors_matter():
    (whole,), (three,), (intruded,) = (lesson_runs("support-vectors", slide) for slide in (1, 2, 3))
    X = whole.training.data.X
    assert (len(X), whole.metrics["support"], len(three.scene.data)) == (24, 3, 3)
    np.testing.assert_allclose(three[-1].model.scores(X), whole[-1].model.scores(X), atol=0.02)
    assert intruded.outcome == "converged" and intruded.metrics["margin"] < whole.metrics["margin"] / 2
    np.testing.assert_array_equal(intruded.training.data.X[:-1], X)
    assert 24 in intruded[-1].model.machines[1].support


def test_a_line_fails_on_circles_and_the_lift_gives_a_circle():
    (line,), (lifted,) = lesson_runs("kernel-trick", 1), lesson_runs("kernel-trick", 2)
    assert all(step.metrics["mistakes"] for step in line if step.line == perceptron.Line.REPEAT)
    a, b, height = lifted[-1].story.charts[0].points.T
    np.testing.assert_allclose(height, a**2 + b**2)
    assert lifted.outcome == "converged"


def test_four_mistakes_solve_xor():
    (run,) = lesson_runs("kernel-trick", 3)
    spots = np.random.default_rng(0).normal(size=(20, 2))
    assert run.outcome == "converged" and sum(step.line == kernel_perceptron.Line.UPDATE for step in run) == 4
    np.testing.assert_allclose(run[-1].model.scores(spots)[:, 1], -8 * spots.prod(axis=1), atol=1e-9)


def test_only_the_rbf_learns_the_spirals():
    conic, rbf = lesson_runs("kernel-trick", 4)
    assert conic.metrics["train_accuracy"] < 0.75 and rbf.outcome == "converged"


def test_the_svm_has_the_wider_margin():
    X, y = arrays("circles")

    def margin(run):
        machine = run[-1].model.machines[1]
        K = polynomial_kernel(X[machine.support], degree=2, gamma=1)
        return (run[-1].model.scores(X)[:, 1] * (2 * y - 1)).min() / np.sqrt(
            machine.coefficients @ K @ machine.coefficients
        )

    first_found, svm = map(margin, lesson_runs("kernel-trick", 5))
    assert 0 < first_found < svm / 2


def test_labelling_a_sequence():
    (alone,), (trained,), (decoded,), (together, _), (sorted_table,) = (
        lesson_runs("sequences", n) for n in range(1, 6)
    )
    assert alone.metrics["test_accuracy"] < 0.9 < together.metrics["test_accuracy"]
    assert together[-1].model.switches.sum() < 0
    assert len(trained.training.data.y) == 11 and "11 mistakes" in trained[1].caption
    assert sum(step.line == 2 for step in trained) < 10
    assert decoded[16].caption.startswith("Viterbi") and "relabels 2 points" in decoded[-1].caption
    assert decoded.metrics["train_accuracy"] == 1
    honest = Run(replace(sorted_table.scene, parameters={"transitions": False})).advance()
    assert sorted_table.metrics["test_accuracy"] > 0.95 and honest.metrics["test_accuracy"] < 0.9
