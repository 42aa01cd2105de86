"""Charts light and select their points on the canvas. Test rows make the training rows differ from the table's."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.timeline.run import LAST, Position, Run
from playground.scenes.bookmarks import Bookmark
from tests.contract import small_scene
from tests.stock import stock_scene
from tests.ui.driver import LEFT, point


def opened(launch, name, chart):
    scene = replace(stock_scene(name), test_share=0.25)
    app = launch(Bookmark(scene))
    app.workspace.open("Open", Bookmark(scene, Position(LAST), chart=chart))
    app.settle()
    return app, app.window.charts.view


def lit_rows(app):
    lit = app.canvas.pointing.lit.at
    return np.flatnonzero((app.frame.points.xy[:, None] == lit).all(axis=2).any(axis=1)).tolist()


def test_a_histograms_bar_lights_its_points_and_a_click_selects_them(launch):
    app, view = opened(launch, "knn-anomaly", "Scores")
    scores, trained = app.frame.results, ~app.frame.points.test
    strangest, usual = (int(np.flatnonzero(trained)[pick(scores[trained])]) for pick in (np.argmax, np.argmin))
    high, low = (app.spot(view, scores[row], 0.5) for row in (strangest, usual))
    app.hover(view, high)
    assert lit_rows(app) == [strangest]
    app.click(view, high)
    assert app.document.selection.tolist() == [strangest]
    QTest.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, point(low))
    both = app.document.selection.tolist()
    assert {strangest, usual} <= set(both)

    app.scroll(view, high, 3)
    app.double_click(view, high)
    assert app.document.selection.tolist() == both and not view.board.plots[0].box.explored
    app.click(view, high)
    app.click(view, high)
    assert not len(app.document.selection)


def test_a_roc_point_lights_the_rows_called_positive_there(launch):
    app, view = opened(launch, "roc", "ROC")
    (chart,) = view.charts
    spot = app.spot(view, chart.alarms[12] / chart.alarms[-1], chart.hits[12] / chart.hits[-1], part=2)
    app.hover(view, spot)
    lit = lit_rows(app)
    app.click(view, spot)
    positive = app.frame.colours[chart.positive]
    assert lit == np.flatnonzero(app.frame.points.test & (app.frame.results == positive)).tolist() != []
    assert not len(app.document.selection)


@pytest.mark.parametrize("name", ["ordinal-svm", "pca", "roc", "filter-selection", "leakage"])
def test_a_charts_rows_have_the_classes_that_it_shows(name):
    run = Run(small_scene(name, {})).advance()
    framer, viewport, checked = Framer(run), Viewport(width=80, height=60).fitted(run.scene), 0
    for index in (2, len(run) - 1):
        frame = framer.frame(index, viewport)
        for chart in (part for each in frame.charts for part in getattr(each, "plots", [each])):
            if chart.data_rows is not None:
                assert run.scene.data.labels[chart.data_rows].tolist() == chart.groups.tolist()
                checked += 1
    assert checked
