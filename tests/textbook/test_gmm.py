from itertools import islice

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from playground.data import catalogue
from playground.textbook.clustering.gmm import Collapsed, Expected, LevelledOff, Maximised, em
from playground.textbook.clustering.gmm_starts import equal_gaussians
from playground.textbook.clustering.mixtures import diagonal, full, spherical
from tests.support import arrays


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("every_column", [False, True])
@pytest.mark.parametrize(("shape", "theirs"), [(full, "full"), (diagonal, "diag"), (spherical, "spherical")])
def test_em_is_scikit_learns_from_the_same_start(shape, theirs, every_column):
    X, _ = arrays("wine", catalogue.load("wine").trainable if every_column else None)
    start = equal_gaussians(X, X[[0, 70, 150]], shape, 1e-8)
    *events, fitted, expected = islice(em(X, start, shape, 1e-8), 21)
    precisions = np.linalg.inv(start.covariances)
    layouts = {"full": precisions, "diag": precisions.diagonal(axis1=1, axis2=2), "spherical": precisions[:, 0, 0]}
    given = {"weights_init": start.weights, "means_init": start.means, "precisions_init": layouts[theirs]}
    oracle = GaussianMixture(
        3, covariance_type=theirs, tol=0, reg_covar=1e-8, max_iter=10, init_params="random", **given
    ).fit(X)
    np.testing.assert_allclose(fitted.mixture.means, oracle.means_, rtol=1e-5)
    np.testing.assert_allclose(fitted.mixture.weights, oracle.weights_, rtol=1e-5)
    np.testing.assert_allclose(expected.responsibilities, oracle.predict_proba(X), atol=1e-4)
    assert fitted.log_likelihood == pytest.approx(oracle.score(X), rel=1e-5)
    assert min(event.gain for event in events if isinstance(event, Maximised)) > -1e-9


def test_it_stops_at_the_first_small_gain_with_scipys_density():
    X, _ = arrays("iris", catalogue.load("iris").trainable)
    *events, end = em(X, equal_gaussians(X, X[::50], full, 1e-6), full, 1e-6, tol=1e-3)
    gains, mixture = [event.gain for event in events[1::2]], end.mixture
    assert isinstance(end, LevelledOff) and min(gains[:-1]) >= 1e-3 > gains[-1]
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    density = sum(weight * multivariate_normal(mean, covariance).pdf(X) for weight, mean, covariance in parts)
    np.testing.assert_allclose(mixture.log_density(X), np.log(density))


def test_without_a_floor_a_gaussian_collapses_onto_a_stray():
    X = np.array([[0.0], [1], [2], [90]])
    *_, last, end = islice(em(X, equal_gaussians(X, X[[0, 3]], full, 0), full, 0), 40)
    assert isinstance(last, Expected) and isinstance(end, Collapsed) and end.mixture.means[1] == pytest.approx(90)
