"""PCA against scikit-learn and brute force, and its lesson."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA as TheirPCA
from sklearn.ensemble import IsolationForest
from sklearn.preprocessing import StandardScaler

from playground.algorithms.reduction.pca import PCA
from playground.core.algorithm import ALL, Example, Twin
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.dataset import drawn
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.scenes import script
from tests.support import run_on, script_predictions


def on_all(name, algorithm, scaling="auto", **parameters):
    scene = example_scene(algorithm, Example(name, "", parameters, ALL))
    return Run(replace(scene, preparation=Preparation(scaling=scaling))).advance()


def stage(run, number):
    return run[run.stops[1][number - 1]]


@pytest.mark.parametrize("scaling", ["none", "z-score"])
@pytest.mark.parametrize(("name", "k"), [("iris", 4), ("wine", 2), ("wine", 13), ("breast-cancer", 9), ("digits", 10)])
def test_pca_finds_scikit_learns_components(name, k, scaling):
    run = on_all(name, "pca", scaling, n_components=k)
    X = run.scene.data.matrix(run.scene.data.features)
    X = StandardScaler().fit_transform(X) if scaling == "z-score" else X
    theirs, model = TheirPCA(k, svd_solver="full").fit(X), run[-1].model
    np.testing.assert_allclose(model.components, theirs.components_, atol=1e-6)
    np.testing.assert_allclose(model.embed(X), theirs.transform(X), atol=1e-5)
    errors = ((X - theirs.inverse_transform(theirs.transform(X))) ** 2).sum(axis=1)
    np.testing.assert_allclose(run.predictions, errors, rtol=1e-5, atol=1e-9)
    assert run.metrics["explained"] == pytest.approx(theirs.explained_variance_ratio_.sum())
    scree = next(chart for chart in run[-1].story.charts if chart.title == "Scree")
    np.testing.assert_allclose(scree.shares[:k], theirs.explained_variance_ratio_, atol=1e-10)


@pytest.mark.parametrize("scaling", ["none", "z-score", "min-max"])
def test_the_script_gives_the_same_reconstruction_errors(scaling):
    run = on_all("wine", "pca", scaling)
    np.testing.assert_allclose(script_predictions(run), run.predictions, rtol=1e-6)


@pytest.mark.parametrize("scaling", ["none", "z-score"])
def test_the_script_of_a_detector_with_score_samples(monkeypatch, scaling):
    monkeypatch.setattr(script, "twin_of", lambda run: Twin("sklearn.ensemble.IsolationForest", {"random_state": 0}))
    run = Run(Scene(catalogue.load("outliers"), "lof", preparation=Preparation(scaling=scaling)))
    X = run.training.data.X
    np.testing.assert_allclose(script_predictions(run), -IsolationForest(random_state=0).fit(X).score_samples(X))


def test_the_steps_show_the_covariance_and_slide_the_points_at_right_angles():
    run = Run(example_scene("pca", PCA.works)).advance()
    X, v = run.training.data.X, run[-1].model.components[0]
    np.testing.assert_allclose(stage(run, 2).story.charts[0].values, np.cov(X.T))
    moved = stage(run, 7).story.moved
    np.testing.assert_allclose((X - moved) @ v, 0, atol=1e-12)
    assert np.linalg.matrix_rank(moved - X.mean(axis=0), tol=1e-9) == 1
    assert run.metrics["explained"] > 0.95


@pytest.mark.parametrize("scaling", ["none", "z-score"])
def test_no_axis_turned_by_hand_beats_the_first_component(scaling):
    scene = replace(example_scene("pca", PCA.works), preparation=Preparation(scaling=scaling))
    best, centre = Run(scene).advance(), scene.data.matrix(scene.data.features).mean(axis=0)
    X = best.training.data.X
    for angle in np.radians(np.arange(0, 360, 25)):
        spot = centre + np.array([np.cos(angle), np.sin(angle)])
        run = Run(replace(scene, parameters={"axis": [spot]})).advance()
        u = run.training.pipeline.apply(spot[None])[0] - X.mean(axis=0)
        variance, step = np.var(X @ u / np.linalg.norm(u), ddof=1), stage(run, 5)
        assert step.metrics["explained"] == pytest.approx(variance / X.var(axis=0, ddof=1).sum())
        assert step.metrics["explained"] < best.metrics["explained"]
        scores, chart = step.story.charts
        assert chart.spot[1] == pytest.approx(variance, rel=0.02)
        assert scores.coordinates.var(ddof=1) == pytest.approx(variance)
        assert run.metrics == best.metrics


def test_pca_explains_data_on_a_line_and_too_many_components():
    run = Run(Scene(drawn("line", np.outer(np.arange(9.0), [1, 2]), np.zeros(9)), "pca")).advance()
    assert "No variance is left" in stage(run, 4).caption and "exactly" in run[-1].caption
    assert "only 2 features" in stage(run_on("iris", "pca", n_components=5), 6).caption


@pytest.mark.parametrize("algorithm", ["pca", "autoencoder"])
def test_a_wider_table_is_offered_whole(algorithm):
    _, offer = Run(Scene(catalogue.load("wine"), algorithm))[0].story.offer
    whole = Run(Scene(offer.changes["data"], algorithm))
    assert whole.training.data.X.shape == (178, 13) and whole[0].story.offer is None
    assert Run(Scene(catalogue.load("moons"), algorithm))[0].story.offer is None
    with pytest.raises(InputError, match="One column") as refusal:
        Run(Scene(catalogue.load("penguins").with_roles(["bill_depth_mm"]), algorithm))
    assert "island" not in refusal.value.offer.changes["data"].features
