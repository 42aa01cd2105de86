"""A crowded dendrogram, and cutting one in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication
from scipy.cluster import hierarchy

from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.scenes.bookmarks import Bookmark
from playground.ui.charts import dendrogram
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES


@pytest.mark.parametrize("linkage", ["ward", "single"])
def test_two_thousand_points_fold_into_few_wedges_and_lines(qapp, monkeypatch, linkage):
    run = Run(Scene(generate(Recipe("blobs", 2000)), "agglomerative", {"linkage": linkage})).advance()
    chart = Framer(run).frame(len(run) - 1, Viewport()).charts[0]
    drawn, strokes = [], dendrogram._strokes
    monkeypatch.setattr(dendrogram, "_strokes", lambda sides: drawn.extend(sides) or strokes(sides))
    image = QImage(340, 170, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        zones = paint_charts(Brush(painter, THEMES["light"]), QRectF(0, 0, 340, 170), [chart]).zones
    assert 10 < len(zones) < 150 and 10 < len(drawn) < 600  # of 3,998
    held = np.concatenate([zone.rows for zone in zones])
    if linkage == "ward":  # a chain takes in many of its points one by one, outside any wedge
        assert sorted(held.tolist()) == list(range(2000))


def test_dragging_the_cut_of_a_divisive_hierarchy_recolours_the_points(launch):
    app = launch(Bookmark(Scene(catalogue.load("blobs"), "divisive")))
    app.press("End")
    view = app.window.charts.view
    assert len(set(app.frame.points.groups)) == 3
    app.drag_line(view, app.frame.charts[0].links[-2:, 4].mean())
    assert len(set(app.frame.points.groups)) == 2


def test_a_branch_lights_and_selects_its_points_and_a_point_shows_its_way_up(launch, small_view, monkeypatch):
    app = launch(Bookmark(Scene(generate(Recipe("blobs", 30)), "agglomerative", {"linkage": "ward"})))
    app.press("End")
    chart, xy = app.frame.charts[0], app.frame.points.xy
    view, _ = small_view(app, chart)
    root, clusters = hierarchy.to_tree(hierarchy.linkage(xy, "ward"), rd=True)
    left_x, left_height, _, _, height = chart.links[-1]
    larger = sorted(max(root.left, root.right, key=lambda side: side.count).pre_order())
    spot = app.spot(view, left_x, 0.1 * left_height + 0.9 * height)
    app.hover(view, spot)
    np.testing.assert_allclose(app.canvas.pointing.lit.at, xy[larger])
    app.click(view, spot)
    assert app.document.selection.tolist() == larger

    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    batches, strokes = [], dendrogram._strokes
    monkeypatch.setattr(dendrogram, "_strokes", lambda sides: batches.append(sides) or strokes(sides))
    app.document.select(np.array([7]))
    view.grab()
    way_up = batches[-1]
    assert len(way_up) == sum(7 in cluster.pre_order() for cluster in clusters[30:])
    leaf = app.spot(view, chart.data_rows.tolist().index(7), 0)
    np.testing.assert_allclose(way_up[0, :2] + view.board.plots[0].box.scenePos().toTuple(), leaf)


def test_a_zoom_keeps_the_floor_and_brings_out_the_names(launch, small_view, written):
    app = launch(Bookmark(Scene(generate(Recipe("blobs", 400)), "agglomerative")))
    app.press("End")
    chart = app.frame.charts[0]
    view, plot = small_view(app, chart)
    assert chart.leaves[200] not in written(view)
    floor = plot.pixels(0, 0)[0, 1]
    app.scroll(view, app.spot(view, 200, chart.top / 4), 40)
    assert chart.leaves[200] in written(view) and plot.pixels(0, 0)[0, 1] == pytest.approx(floor)
    assert plot.box.viewRange()[1][1] < chart.top / 2
