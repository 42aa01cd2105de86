import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

import playground
from playground.algorithms.svm.machines import Kernel, LazyGram
from playground.core.models import Grid
from tests.support import arrays, run_on

KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 2, "gamma": 0.5, "coef0": 1},
    {"kernel": "rbf", "gamma": 0.7},
]


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel["kernel"])
def test_the_scores_and_the_objective_are_scikit_learns(kernel):
    X, y = arrays("moons")
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    run, oracle = playground.run("svm", X, y, C=2, **kernel), SVC(C=2, tol=1e-6, **kernel).fit(X, y)
    np.testing.assert_allclose(run[-1].model.scores(X)[:, 1], oracle.decision_function(X), atol=0.02)
    (weights,), settings = oracle.dual_coef_, {key: value for key, value in kernel.items() if key != "kernel"}
    gram = pairwise_kernels(oracle.support_vectors_, metric=kernel["kernel"], **settings)
    assert run.metrics["objective"] == pytest.approx(np.abs(weights).sum() - weights @ gram @ weights / 2, rel=1e-4)
    assert (np.diff([step.metrics["objective"] for step in run]) >= -1e-9).all()


@pytest.mark.parametrize("name", ["linear", "poly", "rbf"])
def test_the_fast_paths_give_the_textbooks_numbers(name):
    X, y = arrays("moons")
    kernel = Kernel(name, 0.7, 3, 2, X.mean(axis=0))
    lazy, K = LazyGram(kernel, X), kernel(kernel.centred(X), kernel.centred(X))
    np.testing.assert_allclose([lazy[i] for i in range(len(X))], K, atol=1e-12)
    np.testing.assert_allclose(lazy.diagonal(), K.diagonal())

    machine = playground.run("svm", X, y, kernel=name, max_iter=10)[-1].model.machines[1]
    grid = Grid(X[:5], X[5:9], np.array([False, True]))
    sums = machine.kernel.sums(grid.points(), X[machine.support], machine.coefficients)
    np.testing.assert_allclose(machine.grid_scores(grid).ravel(), sums + machine.bias, atol=1e-9)


def test_a_hard_margin_is_the_widest_street():
    X, y = arrays("separable")
    run, oracle = playground.run("svm", X, y, kernel="linear", margin="hard"), SVC(kernel="linear", C=1e9).fit(X, y)
    assert run.metrics["margin"] == pytest.approx(2 / np.linalg.norm(oracle.coef_), rel=2e-3)
    assert sorted(run[-1].model.machines[1].support) == sorted(oracle.support_)


def test_a_hard_margin_on_overlapping_classes_is_explained():
    run = run_on("xor", "svm", kernel="linear", margin="hard")
    assert run.outcome == "not separable" and "soft margin" in run[-1].caption


def test_three_classes_are_one_against_the_rest():
    X, y = arrays("penguins")
    ours = np.array(playground.run("svm", X, y).predictions, int)
    assert np.mean(ours == OneVsRestClassifier(SVC()).fit(X, y).predict(X)) >= 0.99
