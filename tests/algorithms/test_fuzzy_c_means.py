"""Fuzzy c-means against a hand calculation, a general optimiser and k-means."""

import tracemalloc

import numpy as np
import pytest
import scipy
from sklearn.cluster import KMeans

import playground
from playground.algorithms.clustering.fuzzy_c_means import FUZZY_C_MEANS, memberships
from playground.data import catalogue
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.support import arrays, run_on


def test_memberships_by_hand():
    centres, points = np.array([[0.0], [3.0]]), np.array([[1.0], [0.0], [1.5]])
    np.testing.assert_allclose(memberships(points, centres, 2), [[0.8, 0.2], [1, 0], [0.5, 0.5]], atol=1e-12)
    np.testing.assert_allclose(memberships(points[:1], centres, 3), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize(("name", "m"), [("penguins", 2), ("wine", 1.5), ("auto-mpg", 3)])
def test_it_descends_to_the_minimum_that_an_optimiser_finds(name, m):
    run = run_on(name, "fuzzy-c-means", m=m, tol=1e-7)
    X, ours = run.training.data.X, run[-1].model.centres

    def objective(scaled):  # with the best memberships put in, which leaves only the centres
        squared = scipy.spatial.distance.cdist(X, scaled.reshape(3, -1) * X.std(axis=0), "sqeuclidean")
        return np.log(((squared ** (1 / (1 - m))).sum(axis=1) ** (1 - m)).sum())

    found = scipy.optimize.minimize(objective, (1.02 * ours / X.std(axis=0)).ravel(), jac="3-point", tol=1e-11)
    np.testing.assert_allclose(ours, found.x.reshape(3, -1) * X.std(axis=0), rtol=1e-3)
    values = np.array([step.metrics["objective"] for step in run[1:]])
    assert values[-1] == pytest.approx(np.exp(found.fun)) and (np.diff(values) <= 1e-9 * values[1:]).all()


def test_with_little_fuzziness_it_is_k_means_on_all_of_wines_columns():
    X, _ = arrays("wine", catalogue.load("wine").trainable)
    run = playground.run("fuzzy-c-means", X, m=1.01)
    theirs = KMeans(3, init=run[1].model.centres, n_init=1).fit_predict(X)
    assert run.outcome == "converged" and np.mean(theirs == run.predictions) >= 0.99


def test_centres_that_run_together_are_explained():
    X = np.random.default_rng(0).normal(size=(100, 20))
    assert "run together" in playground.run("fuzzy-c-means", X)[-1].caption


def test_the_examples_show_what_they_say():
    examples = FUZZY_C_MEANS.works, FUZZY_C_MEANS.fails
    works, fails = (Run(example_scene("fuzzy-c-means", example)).advance() for example in examples)
    shared = works[-1].story.memberships.max(axis=1) < 0.6
    assert works.metrics["v_measure"] > 0.8 and shared.any() and (works.training.data.y[shared] > 0).all()
    clusters, truth = np.array(fails.predictions), fails.training.data.y
    assert len(set(clusters[truth == 0])) > 1 and len(set(clusters[truth > 0])) == 1


@pytest.mark.parametrize("name", ["fuzzy-c-means", "gmm"])
def test_a_timeline_keeps_no_shares_for_each_iteration(name):
    X = np.random.default_rng(0).uniform(size=(5_000, 2))
    playground.run(name, X[:50])  # so that no import is counted
    tracemalloc.start()
    run = playground.run(name, X, tol=0, max_iter=50)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(run) > 100 and kept < 10 * 3 * X[:, 0].nbytes
