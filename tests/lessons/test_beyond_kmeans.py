"""The claims of the lesson on where k-means fails."""

from dataclasses import replace

import numpy as np
import pytest

from playground.engine.timeline.run import Run
from playground.metrics.classification import confusion
from tests.support import lesson_runs

LESSON = "beyond-kmeans"


def varied(run, algorithm=None, **parameters):
    return Run(replace(run.scene, algorithm=algorithm or run.scene.algorithm, parameters=parameters)).advance()


def test_k_means_leaves_the_stripes_even_from_their_middles():
    (run,) = lesson_runs(LESSON, 1)
    X, y = run.training.data.X, run.training.data.y
    stripes = [X[y == stripe] for stripe in range(3)]
    placed = varied(run, init="manual", centroids=[stripe.mean(axis=0) for stripe in stripes])
    assert max(run.metrics["v_measure"], placed.metrics["v_measure"]) < 0.4
    assert run.metrics["wcss"] < sum(stripe.var(axis=0).sum() * len(stripe) for stripe in stripes)


def test_gaussians_find_the_stripes_unless_they_are_round():
    (run,) = lesson_runs(LESSON, 2)
    assert run.metrics["v_measure"] == pytest.approx(1)
    assert varied(run, covariance_type="spherical").metrics["v_measure"] < 0.5


def test_only_dbscan_finds_the_rings():
    gaussians, dbscan = lesson_runs(LESSON, 3)
    assert gaussians.metrics["v_measure"] < 0.2 and dbscan.metrics["v_measure"] == pytest.approx(1)


def test_dbscan_crosses_out_the_five_strays():
    kmeans, dbscan = lesson_runs(LESSON, 4)
    stray, theirs, ours = dbscan.training.data.y == 1, np.array(kmeans.predictions), np.array(dbscan.predictions)
    assert stray.sum() == 5 and ((ours == -1) == stray).all()
    assert len(set(zip(theirs[~stray], ours[~stray], strict=True))) == 2


def test_no_radius_parts_touching_clusters():
    kmeans, dbscan = lesson_runs(LESSON, 5)
    counts = confusion(kmeans.training.data.y, np.array(kmeans.predictions), 3)
    assert sorted(counts.argmax(axis=1)) == [0, 1, 2] and (counts.max(axis=1) > 0.85 * counts.sum(axis=1)).all()
    for run in (dbscan, *(varied(dbscan, eps=eps) for eps in np.geomspace(0.1, 2, 20))):
        assert run.metrics["v_measure"] < 0.6
