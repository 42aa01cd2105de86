"""Anomalies by density, against scikit-learn."""

import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.covariance import EmpiricalCovariance
from sklearn.mixture import GaussianMixture

from playground.algorithms import find
from playground.algorithms.anomalies.gaussian_anomaly import Line
from playground.data import catalogue
from playground.data.dataset import UNLABELLED, drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.stock import stock_scene
from tests.support import run_on

NAME = "gaussian-anomaly"


@pytest.mark.parametrize("every_column", [False, True])
@pytest.mark.parametrize("name", ["global-anomalies", "penguins", "wine", "auto-mpg"])
def test_one_gaussian_scores_the_mahalanobis_distance(name, every_column):
    table = catalogue.load(name)
    quantities = [column for column in table.trainable if table.column(column).kind == "numeric"]
    run = run_on(name, NAME, quantities if every_column else None)
    X, model = run.training.data.X, run[-1].model
    oracle = EmpiricalCovariance().fit(X)
    np.testing.assert_allclose(model.scores, oracle.mahalanobis(X) ** 0.5, rtol=1e-4)
    np.testing.assert_allclose(model.predict(1.1 * X), oracle.mahalanobis(1.1 * X) ** 0.5, rtol=1e-4)


@pytest.mark.parametrize(("name", "k"), [("collective-anomalies", 3), ("penguins", 3), ("iris", 2)])
def test_a_mixtures_score_follows_scikit_learns_density(name, k):
    run = run_on(name, NAME, n_components=k)
    X, model = run.training.data.X, run[-1].model
    fitted = model.mixture
    start = {"weights_init": fitted.weights, "means_init": fitted.means}
    oracle = GaussianMixture(k, precisions_init=np.linalg.inv(fitted.covariances), **start).fit(X)
    drop = oracle.score_samples(oracle.means_).max() - oracle.score_samples(X)
    np.testing.assert_allclose(model.scores**2 / 2, drop.clip(0), rtol=0.03, atol=0.03)  # it iterates twice more
    assert fitted.log_density(X).mean() > GaussianMixture(k, n_init=3, random_state=0).fit(X).score(X) - 0.01


def test_fitted_on_known_normal_points_it_is_not_stretched_by_the_anomalies():
    clean, stretched = (run_on("global-anomalies", NAME, fit_on=rows) for rows in ("normal", "all"))
    X, normal = clean.training.data.X, clean.training.data.y == 0
    np.testing.assert_allclose(clean[-1].model.scores, EmpiricalCovariance().fit(X[normal]).mahalanobis(X) ** 0.5, 1e-4)
    assert (clean[-1].model.scores > stretched[-1].model.scores)[~normal].all()


def test_a_class_called_normal_is_enough_to_fit_on():
    X, labels = np.random.default_rng(0).normal(size=(40, 2)), np.repeat([0, UNLABELLED], 20)
    run = Run(Scene(drawn("Drawing", X, labels, ["Normal"]), NAME, {"fit_on": "normal"})).advance()
    np.testing.assert_allclose(run[-1].model.mixture.means[0], X[:20].mean(axis=0))


def test_without_known_normal_points_it_offers_to_fit_on_all():
    scene = Scene(catalogue.load("blobs"), NAME, {"fit_on": "normal", "n_components": 3})
    with pytest.raises(InputError, match="known to be normal") as refusal:
        Run(scene)
    assert len(Run(replace(scene, **refusal.value.offer.changes)).advance()[-1].model.mixture.means) == 3


def test_points_in_a_line_get_a_sentence():
    data = drawn("Drawing", np.outer(np.arange(12.0), [1, 2]), np.zeros(12))
    [fit] = (step for step in Run(Scene(data, NAME)).advance() if step.line is Line.FIT)
    assert "no spread in some direction" in fit.caption


def test_it_finds_global_anomalies_and_a_clump_only_if_not_fitted_on_it():
    works, fails = stock_scene(NAME), example_scene(NAME, find(NAME).fails)
    mended = replace(fails, parameters={**fails.parameters, "fit_on": "normal"})
    assert [Run(scene).advance().metrics["recall"] for scene in (works, fails, mended)] == [1, 0, 1]


@pytest.mark.parametrize("positions", [np.ones((12, 2)), np.tile(np.eye(3, 2), (4, 1)), np.outer(range(12), [1e9, 0])])
def test_a_mixture_copes_with_points_that_have_no_spread(positions):
    run = Run(Scene(drawn("Drawing", positions, np.zeros(12)), NAME, {"n_components": 3})).advance()
    assert np.isfinite(run[-1].model.scores).all() and not any(re.search(r"\bnan\b|[?∞]", step.caption) for step in run)
