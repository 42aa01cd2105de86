"""Ticks and labels stay readable, and hide little."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.marks import Labels, Segments
from playground.engine.frame import Frame, Viewport, plain_points
from playground.engine.scene import opening_scene
from playground.ui.paint.axes import TICK_ROW, paint_axes
from playground.ui.paint.brush import Brush
from playground.ui.paint.marks import MarkPainter
from playground.ui.theme import THEMES

VIEW, THEME = Viewport(-4, 4, -3, 3, 400, 300), THEMES["light"]


@pytest.fixture
def image(qapp):
    made = QImage(VIEW.width, VIEW.height, QImage.Format.Format_RGB32)
    made.fill(QColor(THEME.card))
    return made


def ticks_on(image, view):
    with QPainter(image) as painter:
        return paint_axes(Brush(painter, THEME), Frame(plain_points(opening_scene())), view, top=28)[2:]


def label_among(image, points):
    taken = []
    with QPainter(image) as painter:
        marks = MarkPainter(Brush(painter, THEME), VIEW, 5)
        marks.paint(Labels(np.zeros((1, 2)), ["a leaf"]))
        marks.paint_tags(taken, points)
    return taken[0]


def test_a_tick_dims_what_lies_under_it(image):
    image.fill(QColor(THEME.ink))
    ticks = ticks_on(image, VIEW)
    assert len(ticks) > 4
    assert all(image.pixelColor(int(rect.left()), int(rect.center().y())).lightness() > 150 for rect in ticks)


@pytest.mark.parametrize("bottom", [-2.2, -2.3, -2.4, -2.5])
def test_no_upright_tick_stands_in_the_row_of_the_others(image, bottom):
    upright = [rect for rect in ticks_on(image, replace(VIEW, bottom=bottom)) if rect.left() == 8]
    assert max(rect.bottom() for rect in upright) < VIEW.height - TICK_ROW


def test_a_label_stands_beside_its_spot_if_there_is_room(image):
    rect = label_among(image, np.zeros((1, 2)))
    assert abs(rect.center().y() - VIEW.height / 2) < 25


def test_a_label_leaves_a_crowd_and_points_back_at_its_spot(image):
    crowd = np.random.default_rng(0).uniform([-3, -0.8], [3, 0.8], (600, 2))
    rect = label_among(image, crowd)
    assert not any(rect.contains(x, y) for x, y in VIEW.to_pixels(crowd).tolist())
    halfway = int(rect.center().y() + VIEW.height / 2) // 2
    assert image.pixelColor(VIEW.width // 2, halfway) != QColor(THEME.card)


def test_a_segment_of_no_length_is_only_its_text_right_on_the_spot(image):
    blank, taken, spot = image.copy(), [], np.zeros((1, 2))
    with QPainter(image) as painter:
        marks = MarkPainter(Brush(painter, THEME), VIEW, 5)
        marks.paint(Segments(spot, spot, texts=["a title"], role="focus"))
        assert image == blank
        marks.paint_tags(taken, np.empty((0, 2)))
    assert taken[0].center().toTuple() == pytest.approx((VIEW.width / 2, VIEW.height / 2))
