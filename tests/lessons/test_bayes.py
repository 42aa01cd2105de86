"""What the lessons on costs, generative models and spam claim, held to their computed runs."""

from dataclasses import replace

import numpy as np
import pytest

from playground.algorithms.bayes.bayes_decision import Line
from playground.core.marks import Dots
from playground.engine.timeline.run import Run
from playground.scenes import library
from tests.algorithms.test_bayes_decision import accuracy, last, mistakes
from tests.algorithms.test_spam import verdict
from tests.support import lesson_runs, run_on


def test_the_prior_moves_the_threshold_towards_the_rare_class_and_the_loss_further_back():
    (run,) = lesson_runs("costs", 1)
    (likelihood,), (posterior,), (risk,) = (run[index].story.charts[0].thresholds for index in (3, 5, 7))
    assert risk < likelihood < posterior and run[-1].model.losses[1, 0] == 8


def test_the_slides_on_tumours_keep_the_canvas_large():
    assert [slide.bookmark.layout.swapped for slide in library.lesson("costs").slides] == [None, *[False] * 4]


def test_the_lesson_on_costs():
    (likelier,), (priced,), (probed,), (rare, cancelled) = (lesson_runs("costs", slide) for slide in (2, 3, 4, 5))
    assert mistakes(likelier) == mistakes(priced, Line.MAP) == (53, 12) and round(accuracy(likelier), 2) == 0.89
    assert mistakes(priced)[0] == 9 and round(accuracy(priced), 2) == 0.81
    assert (last(priced, Line.MAP).metrics["cost"], priced.metrics["cost"]) == (542, 190)

    model, probe = probed[-1].model, np.array([library.lesson("costs").slides[3].bookmark.probe])
    assert round(model.probabilities(probe)[0, 0], 2) == 0.85 and model.predict(probe) == 1
    X = probed.training.data.X
    np.testing.assert_array_equal(model.predict(X), model.probabilities(X)[:, 1] > 1 / 11)

    assert mistakes(rare)[0] == 149 and rare.training.data.y.sum() == 212
    assert (
        cancelled.predictions
        == run_on("breast-cancer", "bayes-decision", rule="ml", covariance_type="tied").predictions
    )


def test_the_lesson_on_generative_models():
    (penguins,), gaussians, slanted, rings = (lesson_runs("generative", slide) for slide in range(1, 5))
    data, made = penguins.training.data, next(mark for mark in penguins[9].story.marks if isinstance(mark, Dots))
    assert np.corrcoef(data.X[data.y == 2].T)[0, 1] > 0.6 and abs(np.corrcoef(made.at[made.groups == 2].T)[0, 1]) < 0.3

    assert accuracy(gaussians[0]) == pytest.approx(accuracy(gaussians[1]), abs=0.015) and accuracy(gaussians[0]) > 0.9
    assert accuracy(slanted[0]) < 0.9 and accuracy(slanted[1]) == 1
    assert accuracy(Run(replace(slanted[0].scene, algorithm="bayes-decision")).advance()) == 1

    assert accuracy(rings[0]) > 0.97 and accuracy(rings[1]) <= np.bincount(rings[1].training.data.y).max() / 200
    assert accuracy(Run(replace(rings[1].scene, parameters={"degree": 2})).advance()) > 0.97


def test_the_lesson_on_spam():
    (bayes,), (unsmoothed,), (logistic,), (cosine, euclidean) = (lesson_runs("spam", slide) for slide in (2, 3, 4, 5))
    assert len(bayes.training.data.features) == 193 and "193 of 193" in bayes[17].caption
    prize, lunch = verdict(bayes, "claim your free prize"), verdict(bayes, "are you free for lunch")
    assert (prize.group, lunch.group) == (1, 0) and prize.parts.values[3] == lunch.parts.values[3] > 0
    assert verdict(bayes, "claim your free prize I will see you at home later").group == 0
    assert verdict(bayes, "prize free your claim").text == prize.text
    ruled_out = verdict(unsmoothed, "free cash now tomorrow")
    assert ruled_out.group == 0 and ruled_out.parts.values[-1] == -np.inf and (ruled_out.parts.values[1:-1] > 0).all()
    assert verdict(bayes, "free cash now tomorrow").group == 1
    assert (verdict(logistic, "claim your free prize").parts.values[1:] < prize.parts.values[1:]).all()
    assert cosine.metrics["test_accuracy"] > euclidean.metrics["test_accuracy"] + 0.1
