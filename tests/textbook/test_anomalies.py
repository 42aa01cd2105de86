"""The detectors' scores, against scikit-learn, scipy and a hand calculation."""

import numpy as np
import pytest
from scipy.stats import median_abs_deviation
from sklearn.covariance import EmpiricalCovariance
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor

from playground.data import catalogue
from playground.textbook.anomalies.cluster_anomaly import cluster_anomaly
from playground.textbook.anomalies.contextual_anomaly import deviation, mean_and_sd, median_and_mad, usual_and_spread
from playground.textbook.anomalies.flagging import flag, rank, threshold_for
from playground.textbook.anomalies.gaussian_anomaly import centre_of, density_score, gaussian_around, mahalanobis
from playground.textbook.anomalies.isolation_forest import Grown, isolation_forest, isolation_score, mean_path_lengths
from playground.textbook.anomalies.isolation_trees import usual_length
from playground.textbook.anomalies.knn_anomaly import kth_distance, mean_distance
from playground.textbook.anomalies.lof import lof
from playground.textbook.anomalies.neighbours import neighbour_table
from tests.support import arrays

# Without ties between distances, which each library breaks its own way.
TABLES = [("all-anomalies", None), ("wine", catalogue.load("wine").trainable), ("diabetes", ["bmi", "s1", "s2", "s5"])]
PENGUINS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def test_distances_to_neighbours_by_hand():
    distances, rows = neighbour_table(np.array([[0.0], [1], [2], [6]]), 2)
    assert rows.tolist() == [[1, 2], [0, 2], [1, 0], [2, 1]]
    assert kth_distance(distances).tolist() == [2, 1, 2, 5] and mean_distance(distances).tolist() == [1.5, 1, 1.5, 4.5]


@pytest.mark.parametrize(("name", "features"), TABLES)
@pytest.mark.parametrize("k", [1, 20])
def test_local_outlier_factors_and_alarms_are_scikit_learns(name, features, k):
    X, _ = arrays(name, features)
    factors, _ = lof(*neighbour_table(X, k))
    oracle = LocalOutlierFactor(k, contamination=0.1)
    np.testing.assert_array_equal(flag(factors, threshold_for(factors, 0.1)), oracle.fit_predict(X) == -1)
    np.testing.assert_allclose(factors, -oracle.negative_outlier_factor_, rtol=1e-6)
    assert rank(factors)[0] == oracle.negative_outlier_factor_.argmin()


@pytest.mark.parametrize(("name", "features", "sample"), [("all-anomalies", None, 100), ("penguins", PENGUINS, 32)])
def test_a_large_isolation_forest_scores_as_scikit_learns(name, features, sample):
    X, _ = arrays(name, features)
    *events, (ours,) = isolation_forest(X, 400, sample, np.random.default_rng(0))
    theirs = -IsolationForest(n_estimators=400, max_samples=sample, random_state=0).fit(X).score_samples(X)
    assert np.abs(ours - theirs).mean() < 0.01 and np.corrcoef(ours, theirs)[0, 1] > 0.97
    trees = [event.tree for event in events if isinstance(event, Grown)]
    np.testing.assert_allclose(isolation_score(mean_path_lengths(X, trees), sample), ours)
    assert usual_length(256) == pytest.approx(10.2448, abs=1e-4)  # 2 (ln 255 + 0.5772) − 2 · 255 / 256


def test_both_scores_of_one_gaussian_are_scikit_learns_mahalanobis_distance():
    X, _ = arrays("penguins", PENGUINS)
    gaussian, theirs = gaussian_around(centre_of(X), X, 0), EmpiricalCovariance().fit(X).mahalanobis(X) ** 0.5
    np.testing.assert_allclose([mahalanobis(X, gaussian), density_score(X, gaussian)], [theirs, theirs], rtol=1e-6)


def test_a_small_cluster_is_measured_to_the_nearest_large_one():
    X, centroids = np.array([[0.0], [2], [9], [11], [30]]), np.array([[30.0], [1], [10]])
    sized, *measured = cluster_anomaly(X, centroids, np.array([1, 1, 2, 2, 0]), 0.4)
    assert sized.large.tolist() == [False, True, True] and measured[-1].scores.tolist() == [1, 1, 1, 1, 20]
    assert [np.isnan(event.scores).sum() for event in measured] == [4, 2, 0]


def test_a_deviation_from_the_peers_by_hand():
    peers_y = np.array([[2.0, 4, 4, 4, 5, 5, 7, 9], [3] * 8])
    assert deviation(np.array([11, 4]), *usual_and_spread(peers_y, mean_and_sd, 0.1)).tolist() == [3, 10]
    assert median_and_mad(peers_y[0]) == pytest.approx((4.5, median_abs_deviation(peers_y[0], scale="normal")))
