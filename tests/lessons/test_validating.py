"""What the lessons on validation claim, held to their computed runs."""

from dataclasses import replace

import numpy as np

from playground.engine.timeline.run import Run
from tests.experiments.test_validation import arrays, curves, splits
from tests.support import lesson_runs


def test_one_split():
    tree, neighbours = lesson_runs("one-split", 2)
    scores, rival = curves(tree)[0], curves(neighbours)[0]
    np.testing.assert_array_equal(scores, curves(lesson_runs("one-split", 1)[0])[0])
    assert np.round([scores.min(), scores.max(), scores[2], scores[5]], 2).tolist() == [0.58, 0.92, 0.58, 0.92]
    assert [each.tolist() for _, each in splits(tree)] == [each.tolist() for _, each in splits(neighbours)]
    assert len(splits(tree)[0][1]) == 12 and np.flatnonzero(scores > rival).tolist() == [8]
    assert np.round([scores.mean(), rival.mean()], 2).tolist() == [0.83, 0.88]

    (run,) = lesson_runs("one-split", 3)
    y = arrays(run)[1]
    lacking = np.array([not y[tested].any() for _, tested in splits(run)])
    assert y.sum() == 6 and lacking.sum() == 3 and (curves(run)[0][lacking] == 1).sum() == 1
    assert all(y[tested].any() for _, tested in splits(Run(replace(run.scene, parameters={})).advance()))

    (run,) = lesson_runs("one-split", 4)
    means = [Run(replace(run.scene, seed=seed)).advance().metrics["mean_accuracy"] for seed in range(10)]
    assert round(means[0], 2) == 0.87 and np.std(means) < scores.std() / 2

    (run,) = lesson_runs("one-split", 5)
    assert run.metrics["mean_accuracy"] == 0
    for cure in ({"shuffle": True}, {"method": "stratified"}):
        assert Run(replace(run.scene, parameters=run.scene.parameters | cure)).advance().metrics["mean_accuracy"] > 0.9


def test_under_and_overfitting():
    polynomial, neighbours, grid, line, wiggly = (lesson_runs("under-overfitting", slide)[0] for slide in range(1, 6))
    training, validation = curves(polynomial)
    assert (np.diff(training) < 0).all() and (validation.argmin(), validation.argmax()) == (4, 11)
    assert min(training[0], validation[0]) > 2 * validation[4] and polynomial.metrics["test_rmse"] > validation[4]

    training, validation = curves(neighbours)
    assert neighbours[0].story.charts[0].ticks[-1] == "100" and training[0] == 1
    assert validation.max() > max(validation[0], validation[-1]) + 0.03

    validation, training = (chart.values.reshape(5, 5) for chart in grid[-1].story.charts)
    assert validation[0].max() < 0.6 and training[-1, -1] == 1 and validation[-1, -1] < validation.max() - 0.08
    assert training.flat[validation.argmax()] < 1

    np.testing.assert_allclose(curves(line), 1, atol=0.12)
    training, validation = curves(wiggly)
    assert validation[0] > curves(line)[1][0]
    np.testing.assert_allclose([training[-1], validation[-1]], 0.4, atol=0.03)
