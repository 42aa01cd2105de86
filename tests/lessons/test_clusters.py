"""What the lessons on clusters claim, held to their computed runs."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support import all_lesson_runs, lesson_runs, run_on


def test_share_or_split():
    usual, _, fuzzier, groups, long = all_lesson_runs("share-or-split")
    assert [(run[-1].story.memberships.max(axis=1) < 0.6).sum() for run in (usual, fuzzier)] == [3, 40]
    assert adjusted_rand_score(groups.predictions, [0] * 4 + [1] * 3 + [2] * 5) == 1
    assert long.metrics["v_measure"] < 0.05
    halves = run_on("stretched", "divisive", n_clusters=2)
    assert len(set(zip(halves.predictions, halves.training.data.y, strict=True))) == 6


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


def curve(run):
    return run[-1].story.charts[0].curves[0]


def test_how_many_clusters():
    (elbow,), (silhouette,), (gap, rival), (iris,) = (lesson_runs("how-many", slide) for slide in (1, 2, 3, 4))
    savings = -np.diff(curve(elbow).y)
    assert elbow.metrics["k"] == 3 and (savings > 0).all() and savings[2:].max() < 0.1 * savings[1]
    three, four = (silhouette[step].story.charts[1] for step in curve(silhouette).steps[1:3])
    halved = three.groups == three.groups[four.groups == 3][0]
    assert np.quantile(three.values, 0.05) > 0.5 and four.values[halved].mean() < 0.7 * three.values[halved].mean()
    assert gap.metrics["k"] == 1 and "no clusters" in gap[-1].caption and rival.metrics["k"] > 1
    assert iris.metrics["k"] == 2
