"""Pies, padded hulls and the k-distance plot, from the frame to the pixels and through the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from playground.algorithms import find
from playground.core.marks import Outline
from playground.engine.frame import Viewport, plain_points
from playground.engine.frames.framing import Framer
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.scenes.bookmarks import Bookmark
from playground.ui.paint.brush import Brush
from playground.ui.paint.labels import Tags
from playground.ui.paint.legend import legend_entries
from playground.ui.paint.marks import MarkPainter
from playground.ui.paint.points import paint_points
from playground.ui.theme import THEMES

THEME, VIEWPORT = THEMES["light"], Viewport(0, 10, 0, 10, 400, 400)
SCENE = example_scene("dbscan", find("dbscan").works)


def painted(paint):
    image = QImage(1600, 1600, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.scale(4, 4)
        paint(Brush(painter, THEME))
    return np.frombuffer(image.constBits(), np.uint32).reshape(1600, 1600).copy()


def test_the_slices_of_a_pie_have_the_areas_of_the_memberships(qapp):
    shares = np.array([[0.2, 0.5, 0.3]])
    one = {"xy": np.array([[5, 5.0]]), "labels": np.zeros(1, int), "test": np.zeros(1, bool)}
    points = replace(plain_points(SCENE), classes=(), memberships=shares, **one)
    pixels = painted(lambda brush: paint_points(brush, points, VIEWPORT))
    areas = np.array([(pixels == QColor(THEME.group(group)).rgb()).sum() for group in range(3)])
    np.testing.assert_allclose(areas / areas.sum(), shares[0], atol=0.02)


@pytest.mark.parametrize(("name", "term"), [("gmm", "responsibility"), ("fuzzy-c-means", "membership")])
def test_the_legend_calls_a_pies_slices_by_the_fields_own_term(qapp, name, term):
    run = Run(example_scene(name, find(name).works)).advance()
    keys = dict(legend_entries(THEME, Framer(run).frame(1, VIEWPORT, draft=True)))
    assert keys.keys() & {"responsibility", "membership"} == {term}


def test_an_outline_keeps_its_margin_round_two_points(qapp):
    outline = Outline(np.array([[4, 5.0], [6, 5]]), margin=20)
    pixels = painted(lambda brush: MarkPainter(brush, VIEWPORT, 5, Tags()).paint(outline))
    inked = np.argwhere(pixels != 0xFFFFFFFF) / 4
    np.testing.assert_allclose([inked.min(axis=0), inked.max(axis=0)], [[180, 140], [220, 260]], atol=1.5)


def test_the_k_distance_plot_reads_out_a_point_and_its_line_sets_the_radius(launch):
    app = launch(Bookmark(SCENE))
    app.press("End")
    view, distances = app.window.charts.view, app.frame.charts[0].values
    view.grab()
    plot = view.item.plots[0]
    furthest = int(distances.argmax())
    zone = plot.zone_at(plot.rect_of(len(distances), len(distances), distances.max(), distances.max()).center())
    assert zone.rows.tolist() == [furthest] and zone.text.startswith(f"Point {furthest + 1}: k-distance")
    assert list(plot.rows())[furthest + 1] == (furthest + 1, len(distances), distances.max())
    app.drag_line(view, 1.7)
    assert app.document.scene.parameters["eps"] == pytest.approx(1.7, abs=0.05)
    assert app.frame.points.groups.max() == 0  # the three clusters have merged
