"""What the lessons on margins claim, held to their computed runs."""

import numpy as np

from tests.support import accuracy, all_lesson_runs, lesson_runs


def test_many_margins():
    classes, grades, ranks, forced, free = all_lesson_runs("many-margins")
    assert accuracy(classes, grades, ranks, forced, free) == [100, 100, 100, 81, 100]
    assert classes.metrics["train_accuracy"] == ranks.metrics["train_accuracy"] == 1


def test_xor_defeats_the_perceptron():
    (line,), (corners,), (clumps,) = (lesson_runs("xor", slide) for slide in (1, 2, 3))
    assert (line.outcome, corners.outcome, clumps.outcome) == ("converged", "not separable", "not separable")
    assert corners[0].model is None and not any(corners[index].model.theta.any() for index in corners.stops[2][1:])
    assert min(clumps[index].metrics["mistakes"] for index in clumps.stops[2][1:]) > 0


def test_only_support_vectors_matter():
    (whole,), (three,), (intruded,) = (lesson_runs("support-vectors", slide) for slide in (1, 2, 3))
    X = whole.training.data.X
    assert (len(X), whole.metrics["support"], len(three.scene.data)) == (40, 3, 3)
    np.testing.assert_allclose(three[-1].model.scores(X), whole[-1].model.scores(X), atol=0.02)
    assert intruded.outcome == "converged" and intruded.metrics["margin"] < whole.metrics["margin"] / 2
    assert 40 in intruded[-1].model.machines[1].support
