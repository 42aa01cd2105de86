"""The Scores tab, and the lesson on homogeneity."""

import numpy as np
import pytest
from sklearn.metrics import homogeneity_completeness_v_measure, rand_score, silhouette_score, v_measure_score

from playground.core.scorecard import ALL_ALONE, ONE_CLUSTER, scorecard
from playground.engine.worker.service import Service
from playground.metrics.clustering import cluster_scores
from playground.scenes import library
from tests.support import arrays, lesson_runs, run_on


def shown(slide, step=-1):
    service = Service()
    service.complete(library.lesson("homogeneity").slides[slide - 1].bookmark.scene)
    return service.scores(step)


def agreement(card):
    return [dict(card.rows)[name] for name in ("homogeneity", "completeness", "V-measure")]


def test_the_worked_example_is_on_screen():
    (run,) = lesson_runs("homogeneity", 1)
    assert [run.scene.data.classes[label] for label in run.scene.data.labels] == ["cat", "cat", "dog", "dog", "bird"]
    assert run.predictions == [0, 0, 0, 1, 1]
    assert agreement(shown(1)) == ["0.375", "0.588", "0.458"] and not shown(1).remark
    assert run.metrics["homogeneity"] == pytest.approx(1 - 0.951 / 1.522, abs=1e-3)
    assert run.metrics["completeness"] == pytest.approx(1 - 0.4 / 0.971, abs=1e-3)


def test_both_extremes_are_perfect_in_one_score_and_have_no_silhouette():
    alone, together = shown(2), shown(3)
    assert agreement(alone)[:2] == ["1", "0.655"] and alone.remark == ALL_ALONE
    assert agreement(together) == ["0", "1", "0"] and together.remark == ONE_CLUSTER
    assert dict(alone.rows)["silhouette"] == dict(together.rows)["silhouette"] == "–"


def test_the_trade_on_iris():
    found = [run_on("iris", "agglomerative", n_clusters=k).metrics for k in range(1, 9)]
    assert np.argmax([each["v_measure"] for each in found]) + 1 == 3
    assert (np.diff([each["homogeneity"] for each in found]) >= 0).all()
    assert found[7]["completeness"] < found[3]["completeness"] < found[2]["completeness"]


def test_noise_is_left_out_of_distances_but_earns_no_agreement():
    X, y = arrays("iris")
    kept = np.arange(len(y)) % 10 > 0
    clusters = np.where(kept, y, -1)
    scores = cluster_scores(X, clusters, y)
    assert scores["silhouette"] == pytest.approx(silhouette_score(X[kept], y[kept]))
    assert scores["v_measure"] == pytest.approx(v_measure_score(y, clusters)) and scores["v_measure"] < 0.9
    assert "15 noise points (10% of all)" in scorecard(scores, clusters).remark


def test_nothing_to_score_is_explained():
    X, y = arrays("iris")
    card = scorecard(cluster_scores(X, y * 0 - 1, y), y * 0 - 1)
    assert "WCSS" not in dict(card.rows) and "Every point is noise" in card.remark
    assert not shown(1, step=0).rows and "no finished clustering" in shown(1, step=0).remark
    piles = np.repeat([[0.1, 0.3], [0.7, 0.9], [0.2, 5.3]], 50, axis=0)
    assert "divides by the WCSS" in scorecard(cluster_scores(piles, y, y), y).remark


@pytest.mark.parametrize("seed", range(12))
def test_the_scores_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    X, clusters, labels = rng.integers(3, size=(40, 2)) / 2, rng.integers(2 + seed, size=40), rng.integers(3, size=40)
    scores = cluster_scores(X, clusters, labels)
    ours = [scores[name] for name in ("homogeneity", "completeness", "v_measure", "rand_index", "silhouette")]
    theirs = homogeneity_completeness_v_measure(labels, clusters)
    assert ours == pytest.approx([*theirs, rand_score(labels, clusters), silhouette_score(X, clusters)])
