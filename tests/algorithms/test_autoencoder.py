"""The autoencoder against PCA, and its examples."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA as TheirPCA

from playground.algorithms.reduction.autoencoder import AUTOENCODER
from playground.core.algorithm import ALL, Example
from playground.core.preparation import Preparation
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.support import run_on


def on_all(name, algorithm, scaling="auto", **parameters):
    scene = example_scene(algorithm, Example(name, "", parameters, ALL))
    return Run(replace(scene, preparation=Preparation(scaling=scaling))).advance()


@pytest.mark.parametrize(("name", "features", "k"), [("penguins", (), 1), ("auto-mpg", (), 1), ("wine", ALL, 2)])
def test_a_linear_autoencoder_ends_at_pca_and_a_bent_one_does_better(name, features, k):
    linear, bent, relu = (
        Run(example_scene("autoencoder", Example(name, "", {"activation": activation}, features))).advance()
        for activation in ("identity", "tanh", "relu")
    )
    X = linear.training.data.X
    theirs = TheirPCA(k).fit(X)
    rebuilt = theirs.inverse_transform(theirs.transform(X))
    assert linear.metrics["error"] == pytest.approx(((X - rebuilt) ** 2).sum(axis=1).mean(), rel=1e-3)
    assert np.linalg.norm(linear[-1].model.rebuild(X) - rebuilt) < 0.02 * np.linalg.norm(rebuilt)
    assert max(bent.metrics["error"], relu.metrics["error"]) < 0.9 * linear.metrics["error"]


def test_the_autoencoder_keeps_more_of_the_digits_than_pca():
    run = on_all("digits", "autoencoder", max_iter=15)
    assert run.metrics["error"] < 0.9 * on_all("digits", "pca", "z-score").metrics["error"]
    assert run[-1].story.charts[0].coordinates.shape == (1797, 2)


def test_the_autoencoder_follows_the_arch_and_cannot_cover_the_circles():
    works, fails = (
        Run(example_scene("autoencoder", each)).advance() for each in (AUTOENCODER.works, AUTOENCODER.fails)
    )
    assert works.metrics["error"] < 0.1 * on_all("arch", "pca", "z-score").metrics["error"]
    X = fails.training.data.X
    z = fails[-1].model.embed(X)
    alike = pdist(z) < 0.01 * np.ptp(z)
    assert pdist(X)[alike].max() > 0.3 * pdist(X).max()
    assert fails.metrics["error"] > 10 * works.metrics["error"]


def test_a_failed_training_is_explained():
    exploded = run_on("arch", "autoencoder", activation="identity", learning_rate_init=1e5)
    assert exploded.outcome == "diverged" and "Lower η" in exploded[-1].caption
    assert np.isfinite(exploded.predictions).all()
    assert "Switch on scaling" in on_all("wine", "autoencoder", "none", max_iter=10)[-1].caption


def test_points_without_classes_are_coloured_by_their_code():
    run = Run(example_scene("autoencoder", AUTOENCODER.works)).advance()
    z = run[-1].model.embed(run.training.data.X)[:, 0]
    points = Framer(run).frame(len(run) - 1, Viewport()).points
    np.testing.assert_allclose(points.shades, (z - z.min()) / np.ptp(z))
    assert run_on("blobs", "autoencoder", max_iter=1)[-1].story.shading is None
