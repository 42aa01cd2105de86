"""What the lessons on selecting features claim, held to their computed runs."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.step import VALIDATED
from playground.engine.timeline.run import Run
from playground.experiments.feature_selection import leakage
from tests.experiments.test_selection import arrays_of, kept, metric
from tests.support import lesson_runs

XOR = "kept xor_a and xor_b"


def test_the_leak():
    (noise,), (cancer,) = lesson_runs("leak", 3), lesson_runs("leak", 4)
    found = noise.metrics
    assert (found["outside_accuracy"], found["inside_accuracy"], found["test_accuracy"]) == pytest.approx(
        (0.85, 0.5, 0.5)
    )
    assert "20 features of 500" in noise[1].caption and "80 new rows" in noise[-1].caption
    for outside in [index for index, step in enumerate(noise) if step.line is leakage.Line.OUTSIDE][:3]:
        leaky, honest = (
            np.mean((noise.results(step) == noise.training.truth)[step.parts == VALIDATED])
            for step in noise[outside : outside + 2]
        )
        assert leaky >= 0.75 and honest <= leaky - 0.15
    assert abs(cancer.metrics["outside_accuracy"] - cancer.metrics["inside_accuracy"]) <= 0.02
    assert all(
        "share 5 of 5" in step.caption or "share 4 of 5" in step.caption
        for step in cancer
        if step.line is leakage.Line.INSIDE
    )


def test_features_that_work_together():
    (filtered,), (seen,), (forward,), (backward,) = (lesson_runs("together", slide) for slide in (1, 2, 3, 4))
    assert kept(filtered) == {"useful_a", "copy_of_a"} and max(metric(filtered, "score")[3:]) < 0.05
    assert "missed xor_a and xor_b" in seen[10].caption
    X, y = arrays_of(seen)
    assert np.mean((X[:, 0] * X[:, 1] > 0) == y) == 1
    assert (
        not kept(forward) & {"xor_a", "xor_b"}
        and max(forward.metrics["cv_accuracy"], forward.metrics["test_accuracy"]) < 0.9
    )
    assert 0 < -np.diff(forward[-2].story.charts[1].values)[0] < 0.03
    assert Run(replace(forward.scene, seed=3)).advance().outcome != forward.outcome
    assert backward.outcome == XOR and backward.metrics["cv_accuracy"] == backward.metrics["test_accuracy"] == 1
    dropped_xor = [step.metrics["cv_accuracy"] for step in backward if step.caption.startswith("Try without xor")]
    assert max(dropped_xor) < 0.9
    assert [sum(step.caption.startswith("Try") for step in run) for run in (backward, forward)] == [34, 15]
    for search, finds in (("best-subset", True), ("l1-path", False)):
        assert (Run(replace(backward.scene, parameters={"search": search})).advance().outcome == XOR) is finds
