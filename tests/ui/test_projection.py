"""Reducing dimensions in the window: turning an axis, the glide, and a projection that becomes the canvas."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene


def step_to(app, words):
    app.focus(app.canvas)
    for _ in range(30):
        if words in app.frame.caption:
            return
        app.press("Right")
    pytest.fail(f"no step says {words!r}")


def take(app, label):
    app.canvas.grab()
    (button,) = [rect for rect, offer in app.canvas.buttons if offer.label == label]
    app.click(app.canvas, np.array([button.center().x(), button.center().y()]) * app.canvas.magnification)


def to_the_end(app):
    app.focus(app.canvas)
    app.press("End")
    app.until(lambda: app.player.timeline.finished and app.player.up_to_date)
    app.settle()


def figure(app, label):
    return float(next(value for value, name in app.frame.stats if name == label).rstrip("%"))


def test_turning_the_axis_by_hand_shows_the_variance_fall(launch):
    app = launch(Bookmark(stock_scene("pca")))
    step_to(app, "Drag the handle")
    index, table, shares = app.frame.index, app.data, [figure(app, "variance explained")]
    mean = app.frame.points.xy.mean(axis=0)
    spots = [mean + 1.2 * np.array([np.cos(angle), np.sin(angle)]) for angle in np.radians([45, 70, 95, 112])]

    def watch():
        app.settle()
        shares.append(figure(app, "variance explained"))

    app.drag(app.canvas, app.pixel(app.frame.handles.xy[0]), *map(app.pixel, spots), on_the_way=watch)
    assert (np.diff(shares) < 0).all() and shares[-1] < 0.05
    assert app.frame.index == index and app.data is table and app.frame.caption.startswith("Turned")
    np.testing.assert_allclose(app.frame.handles.xy[0], spots[-1], atol=0.03)
    app.press("Ctrl+Z")
    assert figure(app, "variance explained") == shares[0]


def test_the_points_glide_onto_the_axis_and_back(launch):
    app = launch(Bookmark(stock_scene("pca")))
    step_to(app, "Keep 1 of")
    home, seen = app.frame.points.xy, []
    app.canvas.grab()
    app.workspace.motion.duration_ms = 1500  # long enough to be caught on a busy machine
    app.press("Right", settle=False)
    app.until(lambda: app.workspace.motion.running)
    app.until(lambda: seen.append(app.canvas.shown_frame().points.xy) or not app.workspace.motion.running)
    landed = app.frame.points.xy
    assert np.linalg.matrix_rank(landed - landed.mean(axis=0), tol=1e-9) == 1
    shares = [np.linalg.norm(xy - home) / np.linalg.norm(landed - home) for xy in seen]
    assert shares == sorted(shares) and any(0.05 < share < 0.95 for share in shares)
    app.press("Right")
    np.testing.assert_array_equal(app.frame.points.xy, home)


@pytest.mark.parametrize(
    ("name", "algorithm", "scaling", "axes", "agreement", "accuracy"),
    [
        ("wine", "pca", "z-score", ("PC1", "PC2"), 0.8, 90),
        ("digits", "pca", "auto", ("PC1", "PC2"), 0.3, 55),
        ("wine", "autoencoder", "auto", ("code1", "code2"), 0.6, 90),
    ],
)
def test_the_projection_becomes_the_canvas(launch, name, algorithm, scaling, axes, agreement, accuracy):
    table = catalogue.load(name)
    app = launch(Bookmark(Scene(table, algorithm, preparation=Preparation(scaling=scaling), test_share=0.2)))
    take(app, "Train on all")
    assert app.data.features == tuple(table.trainable)
    to_the_end(app)
    projection = next(chart for chart in app.frame.charts if chart.title == "Projection")
    take(app, "Make it the canvas")
    assert app.data.axes == app.data.features == axes
    np.testing.assert_allclose(app.frame.points.xy, projection.coordinates)
    view = app.player.viewport
    assert ((app.frame.points.xy > view.low) & (app.frame.points.xy < view.high)).all()

    app.choose("kmeans")
    if name == "digits":
        app.document.set_parameters("Clusters", {"n_clusters": 10})
    to_the_end(app)
    assert adjusted_rand_score(table.labels, app.frame.points.groups) > agreement
    app.choose("knn")
    to_the_end(app)
    assert figure(app, "test accuracy") > accuracy
