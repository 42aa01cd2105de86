from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestCentroid, NearestNeighbors

from playground.textbook.neighbours.distances import cosine, hamming, jaccard, minkowski, unit_vectors
from playground.textbook.neighbours.knn import knn
from playground.textbook.neighbours.knn_regression import knn_regression
from playground.textbook.neighbours.local_regression import local_regression
from playground.textbook.neighbours.nearest_centroid import class_centroids, nearest_centroid
from playground.textbook.neighbours.weights import inverse_distance, triangular, uniform
from tests.support import arrays

CAR = ["weight", "hp", "accel"]
WEIGHTS = {"uniform": np.ones_like, "distance": lambda d: 1 / d, "linear": lambda d: 1 - d / d[:, -1:]}
each_weighting = pytest.mark.parametrize(
    ("ours", "theirs"), list(zip((uniform, inverse_distance, triangular), WEIGHTS.values(), strict=True)), ids=WEIGHTS
)


def near(X):
    return X[::6] * np.random.default_rng(0).uniform(0.97, 1.03, X[::6].shape)


def cars():
    X, y = arrays("auto-mpg", CAR, "mpg")
    return X, y, near(X)


def test_distances_are_scipys():
    X = np.random.default_rng(0).integers(-1, 3, size=(40, 6)).astype(float)
    U, sets = unit_vectors(X), X > 0
    for p in (1, 2, 3.5):
        np.testing.assert_allclose(minkowski(X, X[0], p), cdist(X[:1], X, "minkowski", p=p)[0])
    np.testing.assert_allclose(cosine(U, U[0]), cdist(X[:1], X, "cosine")[0], atol=1e-12)
    np.testing.assert_allclose(hamming(X, X[0]), 6 * cdist(X[:1], X, "hamming")[0])
    np.testing.assert_allclose(jaccard(sets, sets[0]), cdist(sets[:1], sets, "jaccard")[0])


@each_weighting
@pytest.mark.parametrize("p", [1, 2])
def test_neighbours_and_votes_are_scikit_learns(ours, theirs, p):
    X, y = arrays("wine", ["alcohol", "flavanoids", "color_intensity", "hue"])
    oracle = KNeighborsClassifier(7, weights=theirs, p=p).fit(X, y)
    spots = near(X)
    _, chosen, voted = zip(*(knn(X, y, x, 7, partial(minkowski, p=p), ours) for x in spots), strict=True)
    np.testing.assert_allclose([each.distances for each in chosen], oracle.kneighbors(spots)[0])
    np.testing.assert_allclose([each.votes / each.votes.sum() for each in voted], oracle.predict_proba(spots))
    assert [each.winner for each in voted] == oracle.predict(spots).tolist()


def test_ties_go_to_the_earlier_row_and_the_first_class():
    _, chosen, voted = knn(np.array([[1.0], [-1], [1]]), np.array([1, 0, 1]), np.zeros(1), 2)
    assert chosen.rows.tolist() == [0, 1] and voted.winner == 0


@each_weighting
def test_the_mean_is_scikit_learns(ours, theirs):
    X, y, spots = cars()
    predictions = [list(knn_regression(X, y, x, 5, weigh=ours))[-1].prediction for x in spots]
    np.testing.assert_allclose(predictions, KNeighborsRegressor(weights=theirs).fit(X, y).predict(spots), rtol=1e-6)


@each_weighting
def test_the_line_is_weighted_least_squares_in_each_window(ours, theirs):
    X, y, spots = cars()
    distances, windows = NearestNeighbors(n_neighbors=40).fit(X).kneighbors(spots)
    for x, rows, weights in zip(spots, windows, theirs(distances), strict=True):
        _, fitted = local_regression(X, y, x, 40, weigh=ours)
        oracle = LinearRegression().fit(X[rows], y[rows], weights)
        assert fitted.prediction == pytest.approx(oracle.predict([x])[0], rel=1e-5)


@pytest.mark.parametrize(
    ("centre", "ours", "theirs"), [(np.mean, "euclidean", "euclidean"), (np.median, "cityblock", "manhattan")]
)
def test_nearest_centroid_is_scikit_learns(centre, ours, theirs):
    X, y = arrays("wine")
    oracle, centroids = NearestCentroid(theirs).fit(X, y), class_centroids(X, y, centre)
    np.testing.assert_allclose(centroids, oracle.centroids_)
    assert nearest_centroid(near(X), centroids, ours).tolist() == oracle.predict(near(X)).tolist()
