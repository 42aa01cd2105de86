"""A step's own plane in the window, with the rules and sets of Apriori."""

import numpy as np

from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene


def pixel(app, xy):
    return app.frame.seen_through(app.player.viewport).to_pixels(np.asarray(xy, float)) * app.canvas.magnification


def test_a_plane_can_be_hovered_asked_about_and_annotated_but_not_edited(launch):
    app = launch(Bookmark(stock_scene("apriori")))
    app.player.timeline.go(Position(54))
    app.settle()
    data, plain = app.data, app.canvas.grab().toImage()
    app.hover(app.canvas, pixel(app, app.frame.points.xy[0]))
    assert app.canvas.grab().toImage() != plain and "jam → butter · lift 2" in app.frame.plane.names[0]

    app.click(app.canvas, pixel(app, [0.4, 0.2]))
    assert app.data is data and "placed by the algorithm" in app.said[-1]

    app.workspace.quiz.ask_or_reveal()
    app.settle()
    app.click(app.canvas, pixel(app, [0.3, 0.75]))
    app.workspace.quiz.ask_or_reveal()
    app.settle()
    assert app.canvas.shown_frame().caption.startswith("Spot on") and "tea → milk" in app.frame.caption

    app.workspace.choose_tool("pen")
    app.drag(app.canvas, pixel(app, [0.3, 0.2]), pixel(app, [0.4, 0.4]))
    np.testing.assert_allclose(app.document.state.ink[-1][[0, -1]], [[0.3, 0.2], [0.4, 0.4]], atol=0.01)
