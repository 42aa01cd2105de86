"""Curves: their axes, colours and legend, and going to a step by clicking its point."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from playground.algorithms import find
from playground.core.charts import Curve, Curves
from playground.engine.scene import example_scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

THEME = THEMES["light"]


def painted(chart, colours=None):
    image = QImage(340, 170, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        board = paint_charts(Brush(painter, THEME, colours), QRectF(image.rect()), [chart])
    return image, board


def points_of(board, y=80):
    """By step, where its point is drawn."""
    zones = (board.zone_at(QPointF(x, y)) for x in range(340))
    return {zone.step: zone.rect.center() for zone in zones if zone}


@pytest.mark.parametrize(
    ("x", "options"),
    [([0.01, 0.02, 0.03], {}), ([0.001, 1, 1000], {"log_x": True}), ([0, 1, 2], {"x_ticks": {0: "a", 1: "b", 2: "c"}})],
)
def test_points_spread_evenly_over_the_width(qapp, x, options):
    curve = Curve("score", np.array(x), np.array([1.0, 1, 1]), steps=[4, 5, 6])
    points = points_of(painted(Curves("T", [curve], "x", **options))[1])
    left, middle, right = (points[step].x() for step in (4, 5, 6))
    assert right - left > 260 and middle == pytest.approx((left + right) / 2)


@pytest.mark.parametrize(("colours", "group", "shown"), [(None, 1, 1), (np.array([0, 3]), 1, 3), (np.array([0]), 2, 2)])
def test_a_curve_takes_its_groups_colour(qapp, colours, group, shown):
    curve = Curve("a", np.array([1, 2, 3]), np.array([1, 2, 3]), group=group, steps=[0, 1, 2])
    image, board = painted(Curves("T", [curve], "x"), colours)
    assert image.pixelColor(points_of(board)[1].toPoint()) == QColor(THEME.group(shown))


def test_the_legend_hides_no_point_and_gaps_are_skipped(qapp):
    x = np.arange(1, 13)
    curves = [
        Curve(f"curve {level}", x, np.where(x == 3, np.nan, level), group=level, steps=x + 100 * level)
        for level in range(5)
    ]
    image, board = painted(Curves("T", curves, "x"))
    points = {step: at for y in range(0, 170, 8) for step, at in points_of(board, y).items()}
    assert len(points) == 5 * 11
    assert all(image.pixelColor(at.toPoint()) == QColor(THEME.group(step // 100)) for step, at in points.items())


def test_a_click_on_the_progress_curve_goes_to_that_step_and_keeps_the_grain(launch):
    app = launch(Bookmark(example_scene("perceptron", find("perceptron").fails)))
    app.window.charts.choose("Progress")
    app.press("Up")
    grain = app.player.timeline.grain
    view = app.window.charts.view
    view.grab()
    points = points_of(view.board)
    step = sorted(points)[1]
    app.click(view, points[step].toPoint())
    assert (app.frame.index, app.player.timeline.grain) == (step, grain) and step > 0 and grain > 0
    app.drag_line(view, app.player.timeline.total)
    assert app.player.timeline.number == app.player.timeline.total
