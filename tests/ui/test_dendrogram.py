"""A crowded dendrogram, and cutting one in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.generators import generate
from playground.engine.frame import Viewport
from playground.engine.framing import Framer
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES
from playground.ui.views import dendrogram
from playground.ui.views.board import paint_charts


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
    held = np.vstack([zone.region.at for zone in zones])
    if linkage == "ward":  # a chain takes in many of its points one by one, outside any wedge
        assert sorted(held.tolist()) == sorted(run.training.data.X.tolist())


def test_dragging_the_cut_of_a_divisive_hierarchy_recolours_the_points(launch):
    app = launch(Bookmark(Scene(catalogue.load("blobs"), "divisive")))
    app.press("End")
    view = app.window.charts.view
    assert len(set(app.frame.points.groups)) == 3
    app.drag_line(view, app.frame.charts[0].links[-2:, 4].mean())
    assert len(set(app.frame.points.groups)) == 2
