"""Zooming, panning, reading and copying a chart, in the window and presenting."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene
from tests.ui.driver import LEFT, point


@pytest.fixture(params=["window", "presenting"])
def chart(launch, request):
    scene = stock_scene("logistic-regression")
    app = launch(Bookmark(scene))
    app.workspace.open("Open", Bookmark(scene, Position(30), chart="Progress"))
    app.settle()
    if request.param == "presenting":
        app.press("F5")
        app.presenter.resize(1280, 720)
        app.settle()
    view = app.presenter.view if app.presenter else app.window.charts.view
    view.grab()
    return app, view, view.board.plots[0]


def widths(plot):
    return np.ptp(plot.box.viewRange(), axis=1)


def choose(view, text):
    spot = view.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, view.mapToGlobal(spot))
    QApplication.sendEvent(view.viewport(), event)
    menu = QApplication.activePopupWidget()
    (action,) = (action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    view.grab()


def test_a_zoom_holds_the_spot_outlasts_steps_and_is_reset_by_a_double_click(chart):
    app, view, plot = chart
    home, curve = widths(plot), view.charts[0].curves[0]
    spot = app.spot(view, curve.x[35], curve.y[35])
    app.scroll(view, spot, 5)
    zoomed = widths(plot)
    assert (zoomed < home / 2).all()
    np.testing.assert_allclose(app.spot(view, curve.x[35], curve.y[35]), spot, atol=4)
    app.press("Right")
    view.grab()
    np.testing.assert_allclose(widths(plot), zoomed)

    app.drag(view, spot, spot - [20, 0], spot - [40, 0])
    np.testing.assert_allclose(app.spot(view, curve.x[35], curve.y[35]), spot - [40, 0], atol=4)
    app.double_click(view, spot)
    np.testing.assert_allclose(widths(plot), home)
    assert app.player.timeline.position == Position(31)


def test_a_pinch_zooms(chart):
    _, view, plot = chart
    home, spot = widths(plot) / plot.box.size().toTuple(), QPointF(view.rect().center())
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(view.viewport(), QNativeGestureEvent(kind, device, 2, spot, spot, spot, 0.25, QPointF()))
    np.testing.assert_allclose(widths(plot) / plot.box.size().toTuple(), home / 1.25)  # longer ticks narrow the box


def test_the_value_under_the_pointer_is_read_out_and_the_data_is_copied(chart):
    app, view, _ = chart
    curve = view.charts[0].curves[0]
    app.hover(view, point(app.spot(view, curve.x[9], curve.y[9])) + QPoint(0, 1))
    assert view.hovered.text.startswith(f"train {curve.y[9]:.3g} at {curve.x[9]}.")
    choose(view, "Copy the data")
    rows = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert [float(loss) for name, _, loss in rows if name == "train"] == curve.y.tolist()


def test_a_loss_has_a_logarithmic_axis_that_can_be_switched_off(chart):
    app, view, _ = chart

    def halvings_are_equal():
        top, middle, bottom = (app.spot(view, 1, loss)[1] for loss in (0.6, 0.3, 0.15))
        return middle - top == pytest.approx(bottom - middle)

    assert halvings_are_equal()
    choose(view, "Logarithmic axis")
    assert not halvings_are_equal()
