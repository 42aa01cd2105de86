from itertools import islice

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from playground.textbook.svm.smo import Picked, smo
from tests.support import arrays

KERNELS = {"linear": {}, "poly": {"degree": 2, "gamma": 0.5, "coef0": 1}, "rbf": {"gamma": 0.7}}


@pytest.mark.parametrize("kernel", KERNELS)
def test_every_pair_raises_the_dual_until_it_is_scikit_learns(kernel):
    X, labels = arrays("breast-cancer")
    K = pairwise_kernels((X - X.mean(axis=0)) / X.std(axis=0), metric=kernel, **KERNELS[kernel])
    y = 2.0 * labels - 1
    updates = list(islice(smo(K, y, 2), 1, None, 2))
    oracle = SVC(C=2, tol=1e-6, kernel="precomputed").fit(K, y)
    np.testing.assert_allclose(K @ updates[-1].alpha_y + updates[-1].b, oracle.decision_function(K), atol=0.02)

    weights = np.array([update.alpha_y for update in updates])
    assert (weights * y).min() >= 0 and (weights * y).max() <= 2 and np.abs(weights.sum(axis=1)).max() < 1e-6
    duals = weights @ y - (weights @ K * weights).sum(axis=1) / 2
    theirs = np.bincount(oracle.support_, oracle.dual_coef_[0], len(y))
    assert (np.diff(duals) >= -1e-9).all()
    assert duals[-1] == pytest.approx(theirs @ y - theirs @ K @ theirs / 2, rel=1e-4)


def test_two_points_take_one_pair():
    X = np.array([[1.0], [3]])
    picked, optimised = smo(X @ X.T, np.array([-1.0, 1]), np.inf)
    assert picked == Picked(i=1, j=0, gap=2, eta=4)
    assert (optimised.alpha_y.tolist(), optimised.b) == ([-0.5, 0.5], -2)
