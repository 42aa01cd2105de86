import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from playground.textbook.trees.features import Kind
from playground.textbook.trees.growth import Limits
from playground.textbook.trees.leaf_fits import fit_line, fit_mean
from playground.textbook.trees.regression_tree import deviation, predict_values, regression_tree, variance
from playground.textbook.trees.splits import Rules
from tests.support import arrays

CAR = ["weight", "hp", "accel", "yr"]


@pytest.mark.parametrize(("impurity", "spread"), [(variance, np.var), (deviation, np.std)])
def test_the_first_split_is_the_best_by_brute_force(impurity, spread):
    X, y = arrays("auto-mpg", CAR, "mpg")

    def left_over(below):
        return below.mean() * spread(y[below]) + (~below).mean() * spread(y[~below])

    least = min(left_over(column <= value) for column in X.T for value in np.unique(column)[:-1])
    _, chosen, _ = regression_tree(X, y, fit_mean, Rules(impurity), Limits(depth=1))
    best = chosen.leaf.best
    assert left_over(X[:, best.split.feature] <= best.split.threshold) == pytest.approx(least)
    assert (best.before, best.after) == pytest.approx((spread(y), least))


def test_categories_get_a_branch_each_and_an_unseen_one_gets_the_mean():
    X, y = np.array([[0.0, 0, 1, 1, 2, 2]]).T, np.array([1.0, 3, 10, 12, 20, 26])
    *_, end = regression_tree(X, y, fit_mean, Rules(deviation, kinds={0: Kind(4, nominal=True)}), Limits())
    np.testing.assert_allclose(predict_values(end.tree, np.arange(4.0)[:, None]), [2, 11, 23, 12])
    assert end.leaf.best.after == pytest.approx((1 + 1 + 3) / 3)


def test_a_line_is_least_squares_along_the_sloping_features():
    X, y = arrays("auto-mpg", CAR, "mpg")
    fit, oracle = fit_line(X, y, np.array([True, True, True, False])), LinearRegression().fit(X[:, :3], y)
    np.testing.assert_allclose(fit.slopes, [*oracle.coef_, 0])
    np.testing.assert_allclose(fit.predict(X), oracle.predict(X[:, :3]))
