"""Fuzzy c-means as an entry: what it reports, says and keeps."""

import tracemalloc

import numpy as np
import pytest
import scipy
from sklearn.cluster import KMeans

import playground
from playground.algorithms.clustering.fuzzy_c_means import FUZZY_C_MEANS
from playground.data import catalogue
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.support import arrays, run_on


def test_the_entry_reports_a_falling_objective():
    run = run_on("penguins", "fuzzy-c-means")
    X, model = run.training.data.X, run[-1].model
    values = np.array([step.metrics["objective"] for step in run if step.metrics])
    squared = scipy.spatial.distance.cdist(X, model.centroids, "sqeuclidean")
    assert values[-1] == pytest.approx((1 / (1 / squared).sum(axis=1)).sum())
    assert (np.diff(values) <= 1e-9 * values[1:]).all()


def test_with_little_fuzziness_it_is_k_means_on_all_of_wines_columns():
    X, _ = arrays("wine", catalogue.load("wine").trainable)
    run = playground.run("fuzzy-c-means", X, m=1.01)
    theirs = KMeans(3, init=run[1].model.centroids, n_init=1).fit_predict(X)
    assert run.outcome == "converged" and np.mean(theirs == run.predictions) >= 0.99


def test_centres_that_run_together_are_explained():
    X = np.random.default_rng(0).normal(size=(100, 20))
    assert "run together" in playground.run("fuzzy-c-means", X)[-1].caption


def test_it_shares_touching_species_and_fails_on_unequal_sizes():
    works, fails = run_on("iris", "fuzzy-c-means"), Run(example_scene("fuzzy-c-means", FUZZY_C_MEANS.fails)).advance()
    shared = works[-1].story.memberships.max(axis=1) < 0.6
    assert works.metrics["v_measure"] > 0.8 and shared.any() and (works.training.data.y[shared] > 0).all()
    clusters, truth = np.array(fails.predictions), fails.training.data.y
    assert len(set(clusters[truth == 0])) > 1 and len(set(clusters[truth > 0])) == 1


@pytest.mark.parametrize("name", ["fuzzy-c-means", "gmm"])
def test_a_timeline_keeps_no_memberships_for_each_iteration(name):
    X = np.random.default_rng(0).uniform(size=(5_000, 2))
    playground.run(name, X[:50])  # so that no import is counted
    tracemalloc.start()
    run = playground.run(name, X, tol=0, max_iter=50)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(run) > 100 and kept < 10 * 3 * X[:, 0].nbytes
