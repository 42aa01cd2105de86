"""Blended colours and ellipses, from the frame to the pixels and through the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.marks import Ellipses
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.edits import add_points
from playground.engine.frame import Viewport, plain_points
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.hover import describe_point
from playground.ui.motion.frames import Transition
from playground.ui.paint.brush import Brush
from playground.ui.paint.points import BLEND_STEP, paint_points
from playground.ui.player.provisional import carried_over
from playground.ui.theme import THEMES

SCENE = Scene(catalogue.load("stretched"), "gmm")


def frames(scene, *indices):
    run = Run(scene).advance()
    return [Framer(run).frame(index % len(run), Viewport().fitted(scene)) for index in indices]


def ellipses(frame):
    return next(mark for mark in frame.marks if isinstance(mark, Ellipses))


def test_each_point_is_painted_in_its_own_mix(qapp):
    theme, viewport = THEMES["light"], Viewport(0, 10, 0, 10, 400, 400)
    xy = np.mgrid[0.5:10, 0.5:10].reshape(2, -1).T
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 100)
    shares[0] = 0, 1, 0
    points = replace(plain_points(SCENE), xy=xy, groups=shares.argmax(axis=1), memberships=shares)
    image = QImage(400, 400, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_points(Brush(painter, theme), points, viewport)
    painted = np.array([image.pixelColor(round(x), round(y)).getRgb() for x, y in viewport.to_pixels(xy)])
    palette = np.array([QColor(theme.group(group)).getRgb() for group in range(3)])
    assert np.abs(painted - shares @ palette).max() <= BLEND_STEP / 2 and (painted[0] == palette[1]).all()


def test_an_ellipse_is_in_the_canvas_units_and_is_the_shadow_of_more_columns():
    data = catalogue.load("iris")
    data = replace(data, chosen_features=tuple(data.trainable))
    (frame,) = frames(Scene(data, "gmm", {"n_components": 1}, Preparation(scaling="z-score")), -1)
    np.testing.assert_allclose(ellipses(frame).covariances[0], np.cov(data.matrix(data.axes).T, ddof=0), rtol=1e-4)


def test_ellipses_and_the_background_glide():
    crowd = Scene(catalogue.load("penguins"), "gmm")  # a few points would be pies, with no background
    before, after = frames(crowd, 1, 2)
    half = Transition(before, after, after.background.viewport).at(0.5)
    np.testing.assert_allclose(
        2 * ellipses(half).covariances, ellipses(before).covariances + ellipses(after).covariances
    )
    np.testing.assert_allclose(
        2 * half.background.shares, before.background.shares + after.background.shares, atol=1e-6
    )


def test_memberships_follow_their_rows_through_an_edit():
    (frame,) = frames(SCENE, 1)
    edited = replace(SCENE, data=add_points(SCENE.data, np.zeros((1, 2)), 0))
    shares = carried_over(frame, SCENE, edited).points.memberships
    assert (shares[:-1] == frame.points.memberships).all() and not shares[-1].any()


def test_hovering_gives_the_shares_and_puts_noise_in_no_cluster():
    (frame,) = frames(SCENE, 1)
    torn = int(frame.points.memberships.max(axis=1).argmin())
    said = [line for line in describe_point(SCENE, frame, torn) if line.startswith("→ cluster")]
    assert len(said) > 1 and sum(int(line.split()[-1][:-1]) for line in said) == pytest.approx(100, abs=1)
    strays = Scene(catalogue.load("outliers"), "dbscan")
    assert "→ in no cluster" in describe_point(strays, *frames(strays, -1), int(strays.data.labels.argmax()))


def test_dragging_a_mean_starts_the_mixture_from_there(launch):
    app = launch(Bookmark(SCENE))
    app.drag(app.canvas, app.pixel(app.frame.handles.xy[0]), app.pixel([1, 1]), app.pixel([2, 1]))
    assert app.document.scene.parameters["init_params"] == "manual"
    np.testing.assert_allclose(ellipses(app.frame).at[0], [2, 1], atol=0.1)
