"""Planting anomalies, and finding them again from the ranked list."""

import numpy as np
import pytest

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.tools import CLUMP


@pytest.fixture
def app(launch):
    opened = launch(Bookmark(Scene(catalogue.load("moons"), "knn-anomaly")))
    opened.press("End")
    return opened


def test_the_anomaly_tool_plants_each_kind_and_the_detector_is_checked_against_them(app):
    app.press("X")
    assert app.workspace.tool == "anomaly"
    app.click(app.canvas, app.pixel([1.9, 1.5]))
    app.click(app.canvas, app.pixel([0, 0.5]))
    start, plain, on_the_way = app.pixel([-1, -0.7]), app.canvas.grab().toImage(), []
    app.drag(
        app.canvas, start, np.add(start, [20, 0]), on_the_way=lambda: on_the_way.append(app.canvas.grab().toImage())
    )
    assert on_the_way[0] != plain
    planted = [app.data.classes[label] for label in app.data.labels[100:]]
    assert planted == ["global", "contextual", *["collective"] * CLUMP]
    np.testing.assert_allclose(app.data.matrix(app.data.axes)[100:102], [[1.9, 1.5], [0, 0.5]], atol=0.02)

    app.press("End")
    figures = {label: value for value, label in app.frame.stats}
    assert (figures["global found"], figures["collective found"]) == ("1", "0")
    assert {"precision", "recall", "AUC"} <= figures.keys() and "ROC" in [chart.title for chart in app.frame.charts]
    app.press("Ctrl+Z")
    assert len(app.data) == 102 and "collective" not in app.data.classes


def test_where_rows_have_no_classes_the_tool_says_so(launch):
    app = launch(Bookmark(Scene(catalogue.load("surface"), "isolation-forest")))
    rows = len(app.data)
    app.press("X")
    app.click(app.canvas)
    assert len(app.data) == rows and "is a quantity" in app.window.banner.text.text()


def test_hovering_the_ranked_list_rings_that_point_on_the_canvas(app):
    card = app.window.charts
    app.click(card.tabs, card.tabs.tabRect([card.tabs.tabText(tab) for tab in range(3)].index("Ranking")).center())
    card.view.grab()

    def picture():
        image = app.canvas.grab().toImage()
        return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()

    plain = picture()
    for bar, row in enumerate(np.argsort(-app.frame.results)[:3]):
        app.hover(card.view, app.spot(card.view, 0.1, bar))
        changed = np.argwhere(picture() != plain)[:, ::-1]
        middle = (changed.min(axis=0) + changed.max(axis=0)) / 2
        np.testing.assert_allclose(middle, app.pixel(app.frame.points.xy[row]), atol=2)
    app.hover(card.view, (5, 5))
    np.testing.assert_array_equal(picture(), plain)
