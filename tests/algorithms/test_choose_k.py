"""Choosing k, against scikit-learn and brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans

from playground.data.dataset import drawn
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from tests.support import arrays, run_on


def curve(run):
    return run[-1].story.charts[0].curves[0]


def run_of(X, **parameters):
    return Run(Scene(drawn("Points", X, np.zeros(len(X))), "choose-k", parameters)).advance()


def least_wcss(X, k):
    """Of every way to give the points k labels."""
    members = np.array(list(product(range(k), repeat=len(X))))[:, None] == np.arange(k)[:, None]
    explained = ((members @ X) ** 2).sum(axis=2) / members.sum(axis=2).clip(1)
    return (X**2).sum() - explained.sum(axis=1).max()


@pytest.mark.parametrize(
    ("method", "oracle"),
    [("silhouette", metrics.silhouette_score), ("calinski-harabasz", metrics.calinski_harabasz_score)],
)
def test_scores_agree_with_scikit_learn(method, oracle):
    run = run_on("penguins", "choose-k", method=method, max_clusters=5)
    X, line = run.training.data.X, curve(run)
    assert line.x.tolist() == [2, 3, 4, 5] == [run[step].metrics["k"] for step in line.steps]
    np.testing.assert_allclose(line.y, [oracle(X, run[step].model.predict(X)) for step in line.steps], rtol=1e-6)
    assert run.metrics["k"] == line.x[line.y.argmax()]
    plot = run[-1].story.charts[1]
    np.testing.assert_allclose(plot.values, metrics.silhouette_samples(X, plot.groups), atol=1e-6)


def test_the_clusterings_are_as_tight_as_scikit_learns():
    X, line = arrays("wine")[0], curve(run_on("wine", "choose-k", max_clusters=5))
    np.testing.assert_allclose(line.y, [KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in line.x], 0.02)


def test_the_gap_and_its_rule_agree_with_brute_force():
    X = np.random.default_rng(1).normal(size=(7, 2)) * 0.3 + np.repeat([[0, 0], [4, 3]], [4, 3], axis=0)
    run = run_of(X, method="gap", gap_rule="next", max_clusters=4, n_init=30, n_references=5)
    references = [step.story.moved for step in run[1:6]]
    assert all(((each >= X.min(axis=0)) & (each <= X.max(axis=0))).all() for each in references)
    logs = np.log([[least_wcss(points, k) for points in (X, *references)] for k in range(1, 5)])
    gaps, deviations = logs[:, 1:].mean(axis=1) - logs[:, 0], logs[:, 1:].std(axis=1) * np.sqrt(1 + 1 / 5)
    gap, bar = run[-1].story.charts[0].curves
    np.testing.assert_allclose(gap.y, gaps)
    np.testing.assert_allclose(bar.y, (gaps - deviations)[1:])
    assert run.metrics["k"] == next(k for k in (1, 2, 3) if gaps[k - 1] >= gaps[k] - deviations[k]) == 2


def test_the_rule_takes_the_first_k_that_is_good_enough_and_says_if_that_is_early():
    run = run_on("blobs", "choose-k", method="gap", gap_rule="next", max_clusters=4)
    assert run.metrics["k"] == 1 and "peaks at k = 3" in run[-1].caption


@pytest.mark.parametrize("method", ["silhouette", "calinski-harabasz", "gap"])
def test_an_undefined_score_is_explained(method):
    run = run_of(np.array([[0, 0], [0, 1], [5, 0.0], [6, 3]]), method=method)
    scored = [step for step in run if step.line.name == "SCORE"]
    assert "undefined" in scored[-1].caption and 4 not in curve(run).x
    assert method == "gap" or "one cluster" in scored[0].caption


def test_the_offer_runs_k_means_with_the_chosen_k():
    run = run_on("blobs", "choose-k")
    scene = replace(run.scene, **run[-1].story.offer[1].changes)
    assert scene.algorithm == "kmeans" and len(set(Run(scene).advance().predictions)) == 3


def test_the_examples_show_what_they_say():
    for method in ("elbow", "silhouette", "calinski-harabasz"):
        assert run_on("blobs", "choose-k", method=method).metrics["k"] == 3
    assert run_on("circles", "choose-k", method="silhouette").metrics["k"] > 3


def test_by_default_the_gap_is_held_against_the_highest():
    run = run_on("blobs", "choose-k", method="gap", max_clusters=4)
    gap, bar = run[-1].story.charts[0].curves
    assert run.metrics["k"] == gap.x[gap.y >= bar.y][0] == 3 and "highest gap" in run[-1].caption
