import numpy as np
import pytest
from sklearn.decomposition import PCA

from playground.textbook.reduction.pca import CovarianceFound, pca
from playground.textbook.reduction.power_iteration import power_iteration
from tests.support import arrays


@pytest.mark.parametrize("k", [1, 2, 3])
def test_each_stage_is_scikit_learns_but_for_the_signs(k):
    X, _ = arrays("penguins", ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"])
    centred, covariance, *_, kept, projected, reconstructed = pca(X, k, np.random.default_rng(0).normal(size=(3, 3)))
    oracle = PCA(k).fit(X)
    signs = np.sign((kept.V * oracle.components_).sum(axis=1))
    np.testing.assert_allclose(centred.mean, oracle.mean_)
    assert isinstance(covariance, CovarianceFound)
    np.testing.assert_allclose(covariance.C, np.cov(X.T))
    np.testing.assert_allclose(kept.V * signs[:, None], oracle.components_, atol=1e-8)
    np.testing.assert_allclose(projected.Z * signs, oracle.transform(X), atol=1e-7)
    np.testing.assert_allclose(reconstructed.points, oracle.inverse_transform(oracle.transform(X)))


@pytest.mark.parametrize("second", [0.5, 0.999, 1 - 1e-6])
def test_power_iteration_never_loses_variance_and_settles_a_near_tie(second):
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(4, 4)))[0]
    C = turn @ np.diag([1, second, 0.2, 0]) @ turn.T
    guesses = [event.v for event in power_iteration(C, np.empty((0, 4)), np.random.default_rng(0).normal(size=4))]
    assert (np.diff([v @ C @ v for v in guesses]) > -1e-12).all()
    assert abs(guesses[-1] @ turn[:, 0]) == pytest.approx(1)
