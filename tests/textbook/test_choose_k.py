from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans

from playground.textbook.clustering.choose_k import Chosen, elbow, highest_score, mean_silhouette, variance_ratio
from playground.textbook.clustering.gap_statistic import first_near_the_next, first_near_the_peak
from playground.textbook.clustering.restarts import Clustering, best_kmeans, plus_plus_starts
from tests.support import arrays


def test_runs_side_by_side_end_where_scikit_learns_best_does():
    X, _ = arrays("moons")
    starts = plus_plus_starts(X, 5, 6, np.random.default_rng(0))
    oracles = [KMeans(5, init=start, n_init=1, tol=0).fit(X) for start in starts]
    best, clustering = best_kmeans(X, starts)
    assert len({round(oracle.inertia_, 6) for oracle in oracles}) > 1
    assert clustering.wcss == pytest.approx(min(oracle.inertia_ for oracle in oracles))
    assert clustering.clusters.tolist() == oracles[best].labels_.tolist()


@pytest.mark.parametrize("name", ["wine", "auto-mpg"])
@pytest.mark.parametrize(
    ("score", "oracle"),
    [(mean_silhouette, metrics.silhouette_score), (variance_ratio, metrics.calinski_harabasz_score)],
)
def test_the_k_with_scikit_learns_highest_score_is_chosen(name, score, oracle):
    X, rng = arrays(name)[0], np.random.default_rng(0)
    _, first, *events, chosen = highest_score(
        lambda k: best_kmeans(X, plus_plus_starts(X, k, 3, rng))[1], range(1, 6), partial(score, X)
    )
    theirs = [oracle(X, event.clustering.clusters) for event in events[::2]]
    np.testing.assert_allclose([event.score for event in events[1::2]], theirs, rtol=1e-6)
    assert first.score is None and chosen.k == 2 + np.argmax(theirs)


def test_the_elbow_sags_furthest_below_the_chord():
    curve = {1: 100, 2: 55, 3: 24, 4: 21, 5: 20}  # sags of 25, 36 and 19 between the ends
    assert list(elbow(lambda k: Clustering(None, None, curve[k]), range(1, 6)))[-1] == Chosen(3)


def test_the_gap_rules_take_the_first_k_that_is_good_enough():
    assert first_near_the_next(np.array([0, 1, 1.05, 3]), np.full(4, 0.1)) == 1
    assert first_near_the_next(np.array([0, 1, 2]), np.full(3, 0.1)) == 2
    assert first_near_the_peak(np.array([0, 0.05, 1.15, 1.2, 1]), np.full(5, 0.1)) == 2
