"""Ticks and labels stay readable, and hide little."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.marks import Labels, Segments
from playground.data import catalogue
from playground.data.column import Column
from playground.engine.frame import Frame, Viewport, plain_points
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.ui.canvas.picture import paint_plot
from playground.ui.paint.brush import Brush
from playground.ui.paint.labels import Tags
from playground.ui.paint.marks import MarkPainter
from playground.ui.paint.pointers import off_view
from playground.ui.theme import THEMES
from tests.stock import stock_scene

VIEW, THEME = Viewport(-4, 4, -3, 3, 400, 300), THEMES["light"]


@pytest.fixture
def image(qapp):
    made = QImage(VIEW.width, VIEW.height, QImage.Format.Format_RGB32)
    made.fill(QColor(THEME.card))
    return made


def shown(image, frame, view):
    with QPainter(image) as painter:
        return paint_plot(Brush(painter, THEME), frame, view)


def label_among(image, points):
    with QPainter(image) as painter:
        brush, tags = Brush(painter, THEME), Tags()
        MarkPainter(brush, VIEW, 5, tags).paint(Labels(np.zeros((1, 2)), ["a leaf"]))
        return tags.paint(brush, [], points, VIEW)[0]


@pytest.mark.parametrize("name", ["decision-tree", "svm", "kmeans", "naive-bayes", "linear-regression", "lof"])
@pytest.mark.parametrize("size", [(650, 500), (400, 300)])
def test_the_legend_ticks_and_notes_stand_outside_the_box_and_the_points_inside(image, name, size):
    run = Run(stock_scene(name)).advance()
    view = Viewport(width=size[0], height=size[1]).fitted(run.scene)
    frame = Framer(run).frame(len(run) - 1, view)
    plot = shown(image, frame, view)
    box, margins = plot.box.geometry(), plot.margins
    around = [
        plot.left.geometry(),
        plot.bottom.geometry(),
        *(rect for rect, _ in (*margins.texts, *margins.legend.cells)),
    ]
    assert len(around) > 5 and not any(map(box.intersects, around))
    assert not any(one.intersects(other) for one, other in combinations(around, 2))
    placed = frame.points.xy[~np.isnan(frame.points.xy).any(axis=1)]
    assert all(box.contains(x, y) for x, y in view.to_pixels(placed).tolist())
    np.testing.assert_allclose(plot.pixels(*placed.T) + box.topLeft().toTuple(), view.to_pixels(placed))


def test_points_off_the_view_are_pointed_to_and_counted():
    xy = np.array([[0, 0], [9, 1], [5, -1], [-9, 9], [np.nan, 9]])
    (corner, away, one), (side, out, two) = off_view(xy, VIEW)
    assert (one, two) == (1, 2) and out.tolist() == [1, 0] and (away < 0).all()
    assert corner.tolist() == [3, 3] and side.tolist() == [VIEW.width - 3, VIEW.height / 2]


@pytest.mark.parametrize(
    ("algorithm", "equal"), [("knn", True), ("kmeans", True), ("decision-tree", False), ("mlp", False)]
)
def test_axes_are_equal_only_where_distance_matters_or_on_a_drawing(algorithm, equal):
    across, up = Viewport().fitted(Scene(catalogue.load("penguins"), algorithm)).pixel
    assert (across == pytest.approx(up)) == equal
    across, up = Viewport().fitted(Scene(catalogue.load("moons"), algorithm)).pixel
    assert across == pytest.approx(up)


@pytest.mark.parametrize(("days", "form"), [(4000, r"\d{4}"), (300, r"\d{4}-\d\d"), (9, r"\d{4}-\d\d-\d\d")])
def test_dates_are_ticked_at_round_years_months_or_days(image, days, form):
    points = plain_points(stock_scene())
    points = replace(points, axes=(Column("when", "date", np.empty(0)), points.axes[1]))
    names = shown(image, Frame(points), replace(VIEW, left=-7000, right=days - 7000, width=700)).across.names
    assert len(names) >= 2 and all(re.fullmatch(form, text) for text in names.values())
    assert all(np.datetime64(text, "D") == np.datetime64(int(day), "D") for day, text in names.items())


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
    blank, tags, spot = image.copy(), Tags(), np.zeros((1, 2))
    with QPainter(image) as painter:
        marks = MarkPainter(Brush(painter, THEME), VIEW, 5, tags)
        marks.paint(Segments(spot, spot, texts=["a title"], role="focus"))
        assert image == blank
        taken = tags.paint(marks.brush, [], np.empty((0, 2)), VIEW)
    assert taken[0].center().toTuple() == pytest.approx((VIEW.width / 2, VIEW.height / 2))
