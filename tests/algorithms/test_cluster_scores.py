"""The Scores tab."""

import numpy as np
import pytest
from sklearn.metrics import homogeneity_completeness_v_measure, rand_score, silhouette_score, v_measure_score

from playground.core.scorecard import scorecard
from playground.metrics.clustering import cluster_scores
from tests.support import arrays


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
