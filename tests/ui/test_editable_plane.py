"""The points under logistic regression's sigmoid, through the real window."""

import numpy as np
import pytest

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.scenes.bookmarks import Bookmark


def test_points_under_the_sigmoid_can_be_dragged_and_added(launch):
    app = launch(Bookmark(example_scene("logistic-regression", find("logistic-regression").works)))
    app.press("End")

    def pixel(*xy):
        return app.frame.seen_through(app.player.viewport).to_pixels(np.array(xy, float)) * app.canvas.magnification

    def boundary():
        return next(mark.start[0, 0] for mark in app.frame.marks if mark.label == "decision boundary")

    before, rows = boundary(), len(app.data)
    app.drag(app.canvas, pixel(0.5, 0), pixel(4, 0), pixel(8, 0), on_the_way=app.settle)
    assert app.data.matrix(app.data.axes)[0] == pytest.approx([8, 0], abs=0.05) and boundary() > before
    app.click(app.canvas, pixel(2, 0.9))
    assert app.data.matrix(app.data.axes)[rows] == pytest.approx([2, 1], abs=0.05)
