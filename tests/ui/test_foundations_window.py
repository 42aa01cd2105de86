"""Vectors, columns and corners are dragged in the real window, and the step stays where it is."""

import numpy as np
import pytest

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Bookmark


def drag_handle(app, index, to):
    app.drag(app.canvas, app.pixel(app.frame.handles.xy[index]), app.pixel(np.add(to, 0.3)), app.pixel(to))
    assert app.frame.handles.xy[index] == pytest.approx(to, abs=0.03)


def test_tips_columns_and_corners_follow_the_hand(launch):
    app = launch(Bookmark(Scene(catalogue.load("circles"), "vectors")))
    points = app.data.matrix(app.data.axes)
    app.focus(app.canvas)
    app.press(*["Right"] * 4)
    drag_handle(app, 0, (-1.5, 1))
    assert app.player.timeline.number == 5 and "negative" in app.frame.caption

    app.pick(app.control("topic").box, "matrix")
    app.type(app.control("matrix").field, "1, 2, 0.5, 1")
    assert "singular" in app.frame.caption
    drag_handle(app, 1, (-1, 1.5))
    assert app.player.timeline.number == 5 and "not 0" in app.frame.caption
    np.testing.assert_allclose(app.frame.points.xy, points @ app.frame.handles.xy)
    app.type(app.control("matrix").field, "0, -1, 1, 0")  # typing wins over the dragged columns
    np.testing.assert_allclose(app.frame.points.xy, points[:, ::-1] * [-1, 1])

    app.choose("distributions")
    app.pick(app.control("topic").box, "regions")
    app.player.timeline.go(Position(1))
    app.settle()
    drag_handle(app, 2, (-1.5, -1.5))
    low, high = app.frame.handles.xy[2:]
    inside = ((low <= points) & (points <= high)).all(axis=1).sum()
    assert app.player.timeline.number == 2 and f"F holds {inside} of" in app.frame.caption
    np.testing.assert_array_equal(app.frame.points.xy, points)
