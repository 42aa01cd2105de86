import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Perceptron
from sklearn.metrics.pairwise import pairwise_kernels

from playground.textbook.svm.kernel_perceptron import Pocketed, Reweighted, kernel_perceptron
from playground.textbook.svm.kernels import kernel_scores, linear_kernel, polynomial_kernel, rbf_kernel
from tests.support import arrays


def test_the_kernels_are_scikit_learns():
    A, B = np.split(np.random.default_rng(0).normal(size=(9, 3)), [4])
    np.testing.assert_allclose(linear_kernel(A, B), pairwise_kernels(A, B, "linear"))
    np.testing.assert_allclose(rbf_kernel(A, B, 0.7), pairwise_kernels(A, B, "rbf", gamma=0.7))
    cubic = pairwise_kernels(A, B, "poly", gamma=0.7, coef0=2, degree=3)
    np.testing.assert_allclose(polynomial_kernel(A, B, 0.7, 2, 3), cubic)


@pytest.mark.parametrize(("name", "positive"), [("moons", 1), ("wine", 0), ("wine", 1), ("wine", 2)])
def test_rbf_is_a_perceptron_on_its_feature_map(name, positive):
    X, labels = arrays(name)
    y = np.where(labels == positive, 1, -1)
    *_, last = (event for event in kernel_perceptron(rbf_kernel(X, X, 0.5), y, 6) if isinstance(event, Reweighted))
    lifted = Nystroem(gamma=0.5, n_components=len(X), random_state=0).fit_transform(X)
    oracle = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=6).fit(lifted, y)
    np.testing.assert_allclose(last.f, oracle.decision_function(lifted), atol=1e-5)
    np.testing.assert_allclose(
        kernel_scores(X, X, last.alpha * y, lambda A, B: rbf_kernel(A, B, 0.5)), last.f, atol=1e-9
    )


def test_the_pocket_holds_the_weights_with_fewest_errors():
    X, labels = arrays("spirals")
    K, y = polynomial_kernel(X, X, 1, 1, 2), 2 * labels - 1
    *events, end = kernel_perceptron(K, y, 3, np.random.default_rng(0).permutation)
    errors = [(y * (K @ (event.alpha * y)) <= 0).sum() for event in events if isinstance(event, Reweighted)]
    assert isinstance(end, Pocketed)
    assert (y * (K @ (end.best.alpha * y)) <= 0).sum() == end.best.errors == min(errors) < errors[-1]
