import numpy as np
import pytest
from sklearn.cluster import KMeans

from playground.textbook.clustering.kmeans import Assigned, Converged, Moved, kmeans, kmeans_plus_plus, wcss
from tests.support import arrays, run_on

DATA = [("blobs", None), ("penguins", None), ("iris", ["sepal_length_cm", "sepal_width_cm", "petal_length_cm"])]


@pytest.mark.parametrize(("name", "features"), DATA)
def test_it_ends_where_scikit_learn_does_from_the_same_start(name, features):
    X, _ = arrays(name, features)
    start = X[[drawn.row for drawn in kmeans_plus_plus(X, 4, np.random.default_rng(1))]]
    *events, last_move, end = kmeans(X, start)
    oracle = KMeans(4, init=start, n_init=1, tol=0).fit(X)
    assert [type(event) for event in events[:3]] == [Assigned, Moved, Assigned] and isinstance(end, Converged)
    np.testing.assert_allclose(last_move.centroids, oracle.cluster_centers_)
    assert end.clusters.tolist() == oracle.labels_.tolist()
    assert wcss(X, last_move.centroids, end.clusters) == pytest.approx(oracle.inertia_)


def test_kmeans_plus_plus_draws_in_proportion_to_squared_distance():
    X, rng = np.array([[0.0, 0], [1, 0], [3, 0]]), np.random.default_rng(0)
    draws = [[drawn.row for drawn in kmeans_plus_plus(X, 2, rng)] for _ in range(900)]
    assert np.mean([second == 2 for first, second in draws if first == 0]) == pytest.approx(9 / 10, abs=0.06)


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_the_entry_reports_a_falling_wcss_and_scikit_learns_clusters(init):
    run = run_on("penguins", "kmeans", n_clusters=4, init=init)
    start = next(step.model.centroids for step in run if step.model)
    oracle = KMeans(4, init=start, n_init=1, tol=0).fit(run.training.data.X)
    assert [cluster for cluster in run.predictions if cluster is not None] == oracle.labels_.tolist()
    assert run.metrics["wcss"] == pytest.approx(oracle.inertia_)
    assert (np.diff([step.metrics["wcss"] for step in run if step.metrics]) <= 1e-9).all()


def test_an_empty_cluster_is_explained_and_its_centroid_stays():
    run = run_on("moons", "kmeans", n_clusters=2, init="manual", centroids=[[0, 0], [50, 50]])
    assert "No point is nearest to centroid 2" in run[-1].caption
    assert run[-1].model.centroids[1].tolist() == [50, 50]
