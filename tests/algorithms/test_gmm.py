"""The Gaussian mixture as an entry, against its twin in scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

import playground
from playground.algorithms.clustering.gmm import GMM, SHAPES
from playground.data import catalogue
from playground.engine.fields.projection import Projection
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.scenes.script import twin_of
from tests.support import arrays, run_on

CLOUD = np.random.default_rng(0).normal(size=(40, 2))
WITH_A_STRAY = np.vstack([CLOUD, [[30, 30]]])


def on_all_columns(name, **parameters):
    data = catalogue.load(name)
    numeric = tuple(name for name in data.trainable if data.column(name).kind == "numeric")
    return Run(Scene(replace(data, chosen_features=numeric), "gmm", parameters)).advance()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["penguins", "auto-mpg"])
def test_it_is_scikit_learns_from_the_same_start_and_the_likelihood_never_falls(name, shape):
    for run in (run_on(name, "gmm", covariance_type=shape), on_all_columns(name, covariance_type=shape)):
        X, ours = run.training.data.X, run[-1].model
        theirs = GaussianMixture(**twin_of(run).arguments, init_params="random_from_data").fit(X)
        assert run.outcome == "converged"
        np.testing.assert_allclose(ours.mixture.means, theirs.means_, rtol=1e-5, atol=1e-8)
        np.testing.assert_allclose(ours.mixture.weights, theirs.weights_, rtol=1e-5)
        np.testing.assert_allclose(ours.probabilities(X), theirs.predict_proba(X), atol=1e-4)
        assert run.metrics["log_likelihood"] == pytest.approx(theirs.score(X), rel=1e-5)
        assert np.diff([step.metrics["log_likelihood"] for step in run[1:]]).min() > -1e-9


@pytest.mark.parametrize("start", ["trials", "k-means++", "random_from_data", "kmeans"])
def test_every_start_finds_the_blobs(start):
    assert run_on("blobs", "gmm", init_params=start).metrics["v_measure"] == pytest.approx(1)


def test_the_fast_path_for_a_grid_agrees_with_the_textbook():
    run = on_all_columns("iris")
    model = run[-1].model
    grid = Projection(run).grid(np.linspace(1, 7, 5), np.linspace(0, 3, 4))
    np.testing.assert_allclose(model.grid_scores(grid).reshape(20, 3), model.mixture.log_joint(grid.points()))


def test_the_units_do_not_matter():
    X, _ = arrays("penguins")
    assert playground.run("gmm", X).predictions == playground.run("gmm", X * [1e-3, 10]).predictions


def test_a_collapse_is_explained_with_the_floor_and_without():
    start = {"n_components": 2, "init_params": "manual", "means_init": [[0, 0], [30, 30]]}
    floored = playground.run("gmm", WITH_A_STRAY, **start)
    assert floored.outcome == "converged" and "Gaussian 2 has collapsed onto 1 point" in floored[-1].caption
    bare = playground.run("gmm", WITH_A_STRAY, **start, reg_covar=0)
    assert bare.outcome == "collapsed" and "Gaussian 2 collapses onto 1 point" in bare[-1].caption
    assert np.isfinite(bare[-1].model.scores(WITH_A_STRAY)).all()


def test_a_constant_column_is_no_collapse_but_needs_a_floor():
    flat = CLOUD * [1, 0]
    assert "collapsed" not in playground.run("gmm", flat, n_components=1)[-1].caption
    with pytest.raises(InputError, match="no spread"):
        playground.run("gmm", flat, reg_covar=0)


def test_a_gaussian_without_points_stays_and_is_explained():
    run = playground.run("gmm", CLOUD, n_components=2, init_params="manual", means_init=[[0, 0], [500, 500]])
    assert "responsible for no point" in run[-1].caption
    assert run[-1].model.mixture.means[1].tolist() == [500, 500]


def test_it_finds_stripes_but_not_moons():
    works, fails = run_on("stretched", "gmm"), Run(example_scene("gmm", GMM.fails)).advance()
    assert works.metrics["v_measure"] == pytest.approx(1) and fails.metrics["v_measure"] < 0.6
