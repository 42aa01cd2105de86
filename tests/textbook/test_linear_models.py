"""Least squares, its penalties and both gradient descents, against scikit-learn, finite differences and by hand."""

from functools import partial
from itertools import islice, repeat

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from playground.textbook.batches import mini_batches
from playground.textbook.cross_entropy import binary_cross_entropy, softmax_cross_entropy
from playground.textbook.linear.gradient_descent import Differentiated, Updated, gradient_descent, mean_squared_error
from playground.textbook.linear.learning_rates import BarzilaiBorwein, constant, decaying
from playground.textbook.linear.least_squares import Orthogonalised, least_squares, normal_equations
from playground.textbook.linear.logistic_regression import class_scores, logistic_regression
from playground.textbook.linear.penalties import Penalty
from playground.textbook.linear.polynomial import horner, polynomial_features, polynomial_terms
from playground.textbook.linear.ridge_and_lasso import penalty_path
from playground.textbook.probability import sigmoid, softmax

RNG = np.random.default_rng(0)
X = np.column_stack([np.ones(40), RNG.normal([0, 1, 0, -1], size=(40, 4))])
TARGET = X @ [1, 2, 0, -1, 0.1] + RNG.normal(size=40)
CLASSES = np.digitize(TARGET, np.quantile(TARGET, [1 / 3, 2 / 3]))
THREE_POINTS = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([1.0, 2, 6])


def weights(reference):
    return np.append(reference.intercept_, reference.coef_)


def first(kind, events, number):
    return list(islice((event for event in events if isinstance(event, kind)), number))


def slopes(loss, theta):
    nudges = 1e-6 * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.reshape([(loss(theta + nudge) - loss(theta - nudge)) / 2e-6 for nudge in nudges], theta.shape)


def test_least_squares_on_three_points_by_hand():
    _, mean, part, line = least_squares(*THREE_POINTS)
    assert mean.theta.tolist() == [3, 0]
    np.testing.assert_allclose([*part.combination, part.qr, part.qq], [-2, 1, 5, 2])
    np.testing.assert_allclose(line.theta, [-2, 2.5])


def test_each_added_term_solves_the_normal_equations_so_far():
    for terms, (theta,) in enumerate(list(least_squares(X, TARGET))[1::2], 1):
        expected = LinearRegression(fit_intercept=False).fit(X[:, :terms], TARGET).coef_
        np.testing.assert_allclose(theta, np.pad(expected, (0, 5 - terms)))
        np.testing.assert_allclose(normal_equations(X[:, :terms], TARGET), expected)


def test_a_repeated_column_brings_nothing_new():
    events = list(least_squares(X[:, [0, 1, 1]], TARGET))
    assert [part.qq > 0 for part in first(Orthogonalised, events, 3)] == [True, True, False]
    assert events[-1].theta[2] == 0


def test_a_path_starts_at_the_mean_and_solves_each_penalty():
    penalties = [Penalty(l2=3 / 40), Penalty(l1=2 * 0.3), Penalty(2 * 0.1 * 0.8, 0.1 * 0.2)]
    references = [Ridge(3), ElasticNet(0.3, l1_ratio=1, tol=1e-12), ElasticNet(0.1, l1_ratio=0.8, tol=1e-12)]
    start, *solutions = penalty_path(X[:, 1:], TARGET, penalties)
    assert start.theta.tolist() == [TARGET.mean(), 0, 0, 0, 0]
    for (theta,), reference in zip(solutions, references, strict=True):
        np.testing.assert_allclose(theta, weights(reference.fit(X[:, 1:], TARGET)), rtol=1e-6)


def test_one_step_of_gradient_descent_by_hand():
    _, predicted, differentiated, updated = islice(gradient_descent(*THREE_POINTS, np.zeros(2), constant(0.3)), 4)
    assert predicted.errors.tolist() == [-1, -2, -6]
    np.testing.assert_allclose(differentiated.gradient, [-6, -46 / 3])
    np.testing.assert_allclose(updated.theta, [1.8, 4.6])


def test_a_step_that_cancels_a_weight_leaves_exactly_0():
    steps = gradient_descent(np.ones((1, 1)), np.array([-1.2]), np.array([0.3]), constant(0.1))
    assert first(Updated, steps, 1)[0].theta.tolist() == [0]


def test_the_squared_errors_gradient_matches_finite_differences():
    theta, penalty = np.linspace(-1, 2, 5), Penalty(l2=0.3)
    (event,) = first(Differentiated, gradient_descent(X, TARGET, theta, constant(1), penalty), 1)
    expected = slopes(lambda theta: mean_squared_error(X, TARGET, theta) + penalty.cost(theta), theta)
    np.testing.assert_allclose(event.gradient, expected, rtol=1e-6)


def test_the_automatic_rate_descends_to_the_lasso():
    def loss(theta):
        return mean_squared_error(X, TARGET, theta) + penalty.cost(theta)

    penalty = Penalty(l1=0.6)
    steps = first(Updated, gradient_descent(X, TARGET, np.zeros(5), BarzilaiBorwein(loss, penalty, 5), penalty), 40)
    assert (np.diff([loss(theta) for (theta,) in steps]) < 1e-12).all()
    lasso = ElasticNet(0.3, l1_ratio=1, tol=1e-12).fit(X[:, 1:], TARGET)
    np.testing.assert_allclose(steps[-1].theta, weights(lasso), rtol=1e-4)


def test_a_decaying_rate_holds_for_an_epoch():
    rate = decaying(1, batches=2)
    assert [rate(None, None) for _ in range(5)] == [0.99, 0.99, 0.962, 0.962, 0.917]


@pytest.mark.parametrize(
    ("outputs", "link", "cross_entropy"),
    [
        (1, sigmoid, binary_cross_entropy),
        (3, sigmoid, binary_cross_entropy),
        (3, partial(softmax, axis=0), softmax_cross_entropy),
    ],
)
def test_a_batchs_cross_entropy_gradient_matches_finite_differences(outputs, link, cross_entropy):
    Y, penalty, batches = np.eye(3)[:outputs, CLASSES], Penalty(l2=0.05), mini_batches(np.arange(40)[::-1], 16)
    theta = np.random.default_rng(1).normal(size=(outputs, 5))

    def loss(theta):
        return cross_entropy(theta @ X[24:].T, Y[:, 24:], axis=0).mean() + penalty.cost(theta)

    events = first(Differentiated, logistic_regression(X, Y, theta, batches, constant(1), link, penalty), 9)
    assert len(events) == 3
    np.testing.assert_allclose(events[0].gradient, slopes(loss, theta), rtol=1e-5, atol=1e-8)


def test_logistic_regression_ends_at_scikit_learns_model():
    y, batches = CLASSES // 2, repeat(slice(None), 400)
    *_, last = logistic_regression(X, y[None], np.zeros((1, 5)), batches, constant(1.5), penalty=Penalty(l2=1 / 80))
    reference = LogisticRegression(solver="newton-cg", tol=1e-11).fit(X[:, 1:], y)
    scores, expected = class_scores(X, last.theta), reference.predict_proba(X[:, 1:])
    np.testing.assert_allclose(softmax(scores), expected, atol=1e-4)
    assert binary_cross_entropy(scores[:, 1:], y[:, None]).mean() == pytest.approx(log_loss(y, expected), rel=1e-4)


def test_polynomial_features_are_scikit_learns_and_horners_rule_sums_them():
    terms, expected = polynomial_terms(2, 3), PolynomialFeatures(3).fit_transform(X[:, 1:3])
    np.testing.assert_allclose(polynomial_features(X[:, 1:3], terms), expected)
    np.testing.assert_allclose(horner(X[:, 1:3], dict(zip(terms, range(10), strict=True))), expected @ range(10))
