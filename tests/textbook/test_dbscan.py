import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from playground.textbook.clustering.dbscan import NOISE, Completed, Finished, Spread, Visited, dbscan, predict
from playground.textbook.clustering.radius import fitted_radius
from tests.support import arrays


@pytest.mark.parametrize("min_samples", [1, 5, 12])
@pytest.mark.parametrize("name", ["penguins", "wine", "auto-mpg"])
def test_clusters_cores_and_noise_are_scikit_learns(name, min_samples):
    X, _ = arrays(name)
    eps = fitted_radius(X, min_samples)
    *events, end = dbscan(X, eps, min_samples)
    oracle, visits = DBSCAN(eps, min_samples=min_samples).fit(X), [each for each in events if isinstance(each, Visited)]
    cores = sorted(visit.point for visit in visits if visit.n_neighbours >= min_samples)
    assert len(visits) == len(X) and cores == oracle.core_sample_indices_.tolist()
    assert end.clusters.tolist() == oracle.labels_.tolist() == predict(X, X[cores], end.clusters[cores], eps).tolist()


def test_a_cluster_spreads_in_waves_and_takes_in_what_was_noise():
    events = list(dbscan(np.array([[0], [1.9], [1], [2], [2.8], [9], [3.7]]), 1, 3))
    kinds = [*[Visited] * 5, Spread, Visited, Completed, Visited, Finished]
    assert [type(event) for event in events] == kinds
    visits = [(event.point, event.joined.tolist()) for event in events if isinstance(event, Visited)]
    assert visits == [(0, []), (1, [1, 2, 3, 4]), (2, [0]), (3, []), (4, [6]), (6, []), (5, [])]
    assert events[-1].clusters.tolist() == [0, 0, 0, 0, 0, NOISE, 0]
