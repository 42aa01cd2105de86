"""What the lessons on clusters claim, held to their computed runs."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from playground.core.algorithm import Task
from playground.scenes import library
from tests.support import all_lesson_runs, lesson_runs, run_on


def test_share_or_split():
    usual, _, fuzzier, blobs, long = all_lesson_runs("share-or-split")
    assert [(run[-1].story.memberships.max(axis=1) < 0.6).sum() for run in (usual, fuzzier)] == [7, 80]
    assert blobs.metrics["v_measure"] == pytest.approx(1) and long.metrics["v_measure"] < 0.05
    halves = run_on("stretched", "divisive", n_clusters=2)
    assert len(set(zip(halves.predictions, halves.training.data.y, strict=True))) == 6


def test_what_is_usual():
    linear, bent, single, polluted, clean = all_lesson_runs("what-is-usual")
    assert "keep 74%" in linear[-1].caption and "keep 98%" in bent[-1].caption and "keeps 74%" in bent[-1].caption
    assert "5 of 5 global anomalies, with 0 false" in single[-1].caption
    assert "0 of 7" in polluted[-1].caption and "7 of 7" in clean[-1].caption


def test_a_bad_start_traps_kmeans():
    (good,), (trapped,), (random, spread) = (lesson_runs("bad-start", slide) for slide in (1, 2, 3))
    assert good.metrics["v_measure"] == pytest.approx(1) and trapped.outcome == "converged"
    assert (trapped[-1].model.centroids[:, 0] < -1).sum() == 2 and trapped.metrics["wcss"] > 5 * good.metrics["wcss"]
    assert spread.metrics["wcss"] < random.metrics["wcss"] / 5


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
