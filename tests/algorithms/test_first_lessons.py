"""The claims that the lessons on the first six make."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from playground.core.algorithm import Task
from playground.engine.timeline.run import LAST, Run
from playground.scenes import files, library
from tests.support import lesson_runs


@pytest.mark.parametrize("name", library.outlines())
def test_every_lesson_runs_and_survives_a_file(name):
    lesson = library.lesson(name)
    assert files.encode(files.decode(files.encode(lesson), name)) == files.encode(lesson)
    for slide in lesson.slides:
        assert slide.title and 0 < len(slide.text) <= 200
        run = Run(slide.bookmark.scene)
        for stop in (slide.bookmark.position, *slide.stops):
            if stop.ordinal < LAST:
                run.advance(enough=lambda run=run, stop=stop: run.reached(stop))
                assert stop.ordinal < len(run.stops[stop.grain]), slide.title


def test_a_bad_start_traps_kmeans():
    (good,), (trapped,), (random, spread) = (lesson_runs("bad-start", slide) for slide in (1, 2, 3))
    assert good.metrics["v_measure"] == pytest.approx(1) and trapped.outcome == "converged"
    assert (trapped[-1].model.centroids[:, 0] < -1).sum() == 2 and trapped.metrics["wcss"] > 5 * good.metrics["wcss"]
    assert spread.metrics["wcss"] < random.metrics["wcss"] / 5


def test_xor_defeats_the_perceptron():
    (line,), (corners,), (clumps,) = (lesson_runs("xor", slide) for slide in (1, 2, 3))
    assert (line.outcome, corners.outcome, clumps.outcome) == ("converged", "not separable", "not separable")
    assert corners[0].model is None and not any(corners[index].model.theta.any() for index in corners.stops[2][1:])
    assert min(clumps[index].metrics["mistakes"] for index in clumps.stops[2][1:]) > 0


def test_gain_and_gain_ratio_disagree():
    gain, ratio = lesson_runs("gain-ratio", 3)
    assert [run.training.data.features[run[-1].model.root.split.feature].name for run in (gain, ratio)] == [
        "Outlook",
        "Wind",
    ]
    assert gain.predictions != ratio.predictions


def test_only_support_vectors_matter():
    (whole,), (three,), (intruded,) = (lesson_runs("support-vectors", slide) for slide in (1, 2, 3))
    X = whole.training.data.X
    assert (len(X), whole.metrics["support"], len(three.scene.data)) == (40, 3, 3)
    np.testing.assert_allclose(three[-1].model.scores(X), whole[-1].model.scores(X), atol=0.02)
    assert intruded.outcome == "converged" and intruded.metrics["margin"] < whole.metrics["margin"] / 2
    assert 40 in intruded[-1].model.machines[1].support


def test_single_linkage_chains():
    (rings,), (single, complete) = lesson_runs("chaining", 1), lesson_runs("chaining", 3)
    assert adjusted_rand_score(rings.scene.data.labels, rings.predictions) == 1
    assert np.bincount(single.predictions).min() == 1
    x = complete.training.data.X[:, 0]
    assert adjusted_rand_score(x[abs(x) > 1] > 0, np.array(complete.predictions)[abs(x) > 1]) == 1


def test_lof_finds_what_distance_misses():
    distance, factor = lesson_runs("local-outliers", 3)
    X = factor.training.data.X
    stray = np.flatnonzero(X[:, 0] < -2)[X[X[:, 0] < -2, 1].argmax()]
    assert factor.scene.task is Task.ANOMALY and np.argmax(factor.predictions) == stray
    assert (np.array(distance.predictions) > distance.predictions[stray]).sum() >= 20
    assert (X[distance[-1].story.marks[0].at, 0] > -1.5).all()
    assert f"point {stray + 1} " in factor[library.lesson("local-outliers").slides[1].start.ordinal].caption
