import numpy as np
import pytest
from sklearn.cluster import KMeans

import playground
from tests.support import arrays, run_on

DATA = [("blobs", None), ("penguins", None), ("iris", ["sepal_length_cm", "sepal_width_cm", "petal_length_cm"])]


@pytest.mark.parametrize("init", ["random", "k-means++"])
@pytest.mark.parametrize(("name", "features"), DATA)
def test_it_ends_where_scikit_learn_does_from_the_same_start(name, features, init):
    X, _ = arrays(name, features)
    run = playground.run("kmeans", X, n_clusters=4, init=init, seed=1)
    start = next(step.model.centroids for step in run if step.model)
    oracle = KMeans(4, init=start, n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(run[-1].model.centroids, oracle.cluster_centers_)
    assert run.predictions == oracle.labels_.tolist() and run.metrics["wcss"] == pytest.approx(oracle.inertia_)
    assert (np.diff([step.metrics["wcss"] for step in run if step.metrics]) <= 1e-9).all()


def test_kmeans_plus_plus_draws_in_proportion_to_squared_distance():
    X, draws = np.array([[0.0, 0], [1, 0], [3, 0]]), []
    for seed in range(600):
        run = playground.run("kmeans", X, n_clusters=2, init="k-means++", seed=seed)
        draws.append(next(step.model.centroids[:, 0] for step in run if step.model))
    seconds = np.array([second for first, second in draws if first == 0])
    assert np.mean(seconds == 3) == pytest.approx(9 / 10, abs=0.06)


def test_an_empty_cluster_is_explained_and_its_centroid_stays():
    run = run_on("moons", "kmeans", n_clusters=2, init="manual", centroids=[[0, 0], [50, 50]])
    assert "No point is nearest to centroid 2" in run[-1].caption
    assert run[-1].model.centroids[1].tolist() == [50, 50]
