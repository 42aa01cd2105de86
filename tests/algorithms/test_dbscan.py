"""DBSCAN against scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN as Theirs
from sklearn.metrics import adjusted_rand_score

import playground
from playground.algorithms.clustering.dbscan import DBSCAN
from playground.data import catalogue
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.support import arrays, run_on


def numeric_columns(name):
    data = catalogue.load(name)
    return arrays(name, [column for column in data.trainable if data.column(column).kind == "numeric"])[0]


@pytest.mark.parametrize("name", ["penguins", "wine", "auto-mpg"])
def test_the_entry_finds_scikit_learns_clusters_at_a_sensible_radius(name):
    for X in (arrays(name)[0], numeric_columns(name)):
        run = playground.run("dbscan", X)
        model = run[-1].model
        theirs = Theirs(model.log.eps).fit(X)
        assert run.predictions == theirs.labels_.tolist() == model.predict(X).tolist()
        assert model.kinds()[0].tolist() == theirs.core_sample_indices_.tolist()
        assert 2 <= run.metrics["clusters"] <= 8 and run.metrics["noise"] < 0.15 * len(X)


@pytest.mark.parametrize("name", ["blobs", "moons", "circles", "spirals"])
def test_the_automatic_radius_finds_the_shapes_in_any_units(name):
    X, y = arrays(name)
    found = playground.run("dbscan", X).predictions
    assert adjusted_rand_score(y, found) > 0.8 and found == playground.run("dbscan", X * 1000).predictions


def test_noise_that_a_cluster_reaches_becomes_its_border():
    run = playground.run("dbscan", np.array([[0, 1.9, 1, 2, 2.8, 9], [0] * 6]).T, eps=1, min_samples=3)
    assert run.predictions == [0, 0, 0, 0, 0, -1]
    assert run[1].model.kinds()[2].tolist() == [0] and run[-1].model.kinds()[1].tolist() == [0]
    assert any("1 was noise until now" in step.caption for step in run)
    assert "Noise: the nearest core point is 3 away" in run[-1].model.explain(np.array([5.8, 0])).caption


def test_all_noise_is_explained_with_a_remedy_that_works():
    run = run_on("auto-mpg", "dbscan", eps=0.01)
    assert run.outcome == "all noise" and set(run.predictions) == {-1} and "All points are noise" in run[-1].caption
    assert run_on("auto-mpg", "dbscan", **run[-1].story.offer[1].changes["parameters"]).metrics["clusters"] > 0


def test_it_follows_spirals_and_fails_on_unequal_densities():
    works, fails = run_on("spirals", "dbscan"), Run(example_scene("dbscan", DBSCAN.fails)).advance()
    assert works.metrics["clusters"] == 2 and works.metrics["rand_index"] > 0.98
    noise, loose = np.array(fails.predictions) == -1, fails.training.data.y == 1
    assert noise[loose].mean() > 0.7 and noise[~loose].mean() < 0.05


def test_new_points_are_labelled_without_a_table_of_all_distances():
    rng = np.random.default_rng(0)
    model, new = playground.run("dbscan", rng.normal(size=(500, 2)), eps=0.2)[-1].model, rng.normal(size=(20_000, 2))
    tracemalloc.start()
    ours, peak = model.predict(new), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
    cores, log = model.kinds()[0], model.log
    for x, cluster in zip(new[:500], ours[:500], strict=True):
        within = log.cluster[cores[np.linalg.norm(log.data.X[cores] - x, axis=1) <= 0.2]]
        assert cluster == min(within, default=-1)
