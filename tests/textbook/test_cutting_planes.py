"""The four SVMs that are trained by cutting planes, against scikit-learn and scipy."""

from itertools import product

import numpy as np
import pytest
import scipy
from sklearn.svm import LinearSVC

from playground.textbook.svm.multiclass_svm import class_scores, multiclass_svm
from playground.textbook.svm.ordinal_svm import best_thresholds, ordinal_slacks, ordinal_svm
from playground.textbook.svm.rank_svm import rank_svm
from playground.textbook.svm.structured_svm import most_violating, split_weights, structured_svm
from tests.support import arrays

IRIS = ["sepal_length_cm", "sepal_width_cm", "petal_length_cm", "petal_width_cm"]


def optimum(events):
    *rounds, end = events
    assert end.converged and [fit.last for fit in rounds] == [False] * (len(rounds) - 1) + [True]
    assert max(fit.floor for fit in rounds) <= end.best.objective * (1 + 1e-8)
    return end.best


def assert_close(ours, theirs):
    assert np.linalg.norm(ours - theirs) <= 1e-3 * np.linalg.norm(theirs)


@pytest.mark.parametrize(
    ("name", "features", "C", "with_mean"),
    [
        ("moons", None, 10, False),
        ("ordered", None, 0.1, True),
        ("penguins", None, 1, True),
        ("wine", None, 1, True),
        ("iris", IRIS, 1, False),
    ],
)
def test_multiclass_agrees_with_liblinear(name, features, C, with_mean):
    X, y = arrays(name, features)
    X, k = X - X.mean(axis=0) * with_mean, y.max() + 1
    theirs = LinearSVC(multi_class="crammer_singer", C=C, tol=1e-8, max_iter=100_000, random_state=0).fit(X, y)
    W = optimum(multiclass_svm(X, y, k, C, 500)).w.reshape(k, -1)
    assert_close(W if k > 2 else np.diff(W, axis=0), np.column_stack([theirs.intercept_, theirs.coef_]))
    assert (class_scores(X, W).argmax(axis=1) == theirs.predict(X)).mean() >= 0.99


@pytest.mark.parametrize(("name", "C"), [("ordered", 1), ("blobs", 0.1), ("wine", 1), ("penguins", 10)])
def test_ordinal_agrees_with_a_quadratic_program(name, C):
    X, y = arrays(name)
    rows = np.random.default_rng(0).choice(len(X), 36, replace=False)
    X, y = X[rows] - X[rows].mean(axis=0), y[rows]
    # The unknowns are w, the thresholds, and a slack for each point at each threshold.
    cuts = np.eye(y.max())
    rules = np.array(
        [(1 if k > j else -1) * np.r_[x, -cuts[j]] for x, k in zip(X, y, strict=True) for j in range(y.max())]
    )
    A, free = np.hstack([rules, np.eye(len(rules))]), rules.shape[1]
    costs, squared = np.r_[np.zeros(free), np.full(len(rules), C)], np.arange(A.shape[1]) < 2
    theirs = scipy.optimize.minimize(
        lambda z: (z[:2] @ z[:2] / 2 + costs @ z, z * squared + costs),
        np.r_[np.zeros(free), np.ones(len(rules))],
        jac=True,
        method="SLSQP",
        bounds=[(None, None)] * free + [(0, None)] * len(rules),
        constraints=scipy.optimize.LinearConstraint(A, 1),
        options={"ftol": 1e-10, "maxiter": 500},
    )
    best = optimum(ordinal_svm(X, y, C, 500))
    assert_close(best.w, theirs.x[:2])
    # Thresholds need not be unique, so they are judged by what they cost.
    objective = best.w @ best.w / 2 + C * ordinal_slacks(X, y, best.w, best_thresholds(X @ best.w, y)).sum()
    assert objective == pytest.approx(theirs.fun, rel=1e-5) == best.objective


@pytest.mark.parametrize(
    ("name", "features", "C"), [("ordered", None, 0.1), ("moons", None, 1), ("wine", None, 0.01), ("iris", IRIS, 0.1)]
)
def test_ranking_agrees_with_liblinear_on_the_differences(name, features, C):
    X, y = arrays(name, features)
    higher, lower = np.nonzero(y[:, None] > y)
    pairs, signs = X[higher] - X[lower], np.resize([1, -1], len(higher))  # liblinear needs two classes
    theirs = LinearSVC(loss="hinge", fit_intercept=False, C=C, tol=1e-8, max_iter=1_000_000, random_state=0)
    best = optimum(rank_svm(X, y, C, 500))
    assert_close(best.w, theirs.fit(pairs * signs[:, None], signs).coef_[0])
    assert best.cut.slack(best.w) == pytest.approx(np.maximum(0, 1 - pairs @ best.w).sum())


def test_structured_finds_the_optimum_under_every_labelling_written_out():
    X, y = np.random.default_rng(1).normal(size=(7, 2)), np.array([0, 0, 0, 1, 1, 0, 0])

    def psi(labels):
        sums = [np.r_[np.sum(labels == k), (X - X.mean(axis=0))[labels == k].sum(axis=0)] for k in (0, 1)]
        return np.r_[*sums, np.sum(np.diff(labels) > 0), np.sum(np.diff(labels) < 0)]

    every = np.array(list(product((0, 1), repeat=7)))
    normals, mistakes = np.array([psi(y) - psi(labels) for labels in every]), (every != y).sum(axis=1)
    rules = scipy.optimize.LinearConstraint(np.column_stack([normals, np.ones(len(every))]), mistakes)
    best = scipy.optimize.minimize(
        lambda v: v[:-1] @ v[:-1] / 2 + 2 * v[-1], np.r_[np.zeros(8), 7], constraints=rules, method="SLSQP", tol=1e-12
    )
    events = list(structured_svm(X, y, 2, 2, 500))
    stays = [6, 9]  # their weights are always 0
    np.testing.assert_allclose(np.delete(optimum(events).w, stays), best.x[:-1], atol=1e-3)
    assert optimum(events).objective == pytest.approx(best.fun, rel=1e-5)
    for fit in events[:-1]:
        found, w = most_violating(X, y, *split_weights(fit.w, 2)), np.delete(fit.w, stays)
        assert (found != y).sum() - (psi(y) - psi(found)) @ w == pytest.approx((mistakes - normals @ w).max())
