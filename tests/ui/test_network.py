"""The network diagram, through the real window: hovering, editing weights, and changing the rate in mid-run."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.engine.timeline.run import Position
from playground.ui.window import Window

EPOCH = 2
PLACE = (0, 1, 0)  # from x₁ to h₁
LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.view = qtbot, window, window.charts.view
        self.player, self.document = window.workspace.player, window.document

    def wait(self):
        self.qtbot.waitUntil(lambda: self.player.up_to_date, timeout=30_000)
        self.view.viewport().repaint()

    def go(self, ordinal, grain=EPOCH):
        self.player.timeline.go(Position(ordinal, grain))
        self.wait()

    def weights(self):
        return np.concatenate([layer.weights.ravel() for layer in self.player.frame.charts[0].layers[1:]])

    def weight(self, place=PLACE):
        return self.player.frame.charts[0].layers[place[0] + 1].weights[place[1:]]

    def spot_of(self, place=PLACE):
        zone = next(zone for zone in self.view.board.zones if zone.dial and zone.dial.place == place)
        return ((zone.line.pointAt(0.6) if zone.line else zone.rect.center()) * self.view.magnification).toPoint()

    def move(self, spot, buttons=NO_BUTTON):
        at = QPointF(spot)
        event = QMouseEvent(
            QEvent.Type.MouseMove, at, self.view.mapToGlobal(at), NO_BUTTON, buttons, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(self.view.viewport(), event)

    def drag(self, spot, *rises):
        self.qtbot.mousePress(self.view.viewport(), LEFT, pos=spot)
        for rise in rises:
            self.move(spot - QPoint(0, rise), LEFT)
        self.qtbot.mouseRelease(self.view.viewport(), LEFT, pos=spot)
        self.wait()

    def scroll(self, spot, notches):
        at, no_keys = QPointF(spot), Qt.KeyboardModifier.NoModifier
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            at, self.view.mapToGlobal(at), QPoint(), turn, NO_BUTTON, no_keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(self.view.viewport(), event)


@pytest.fixture
def user(qtbot):
    window = Window(Scene(catalogue.load("circles"), "mlp", {"hidden_layer_sizes": (3,), "max_iter": 12}))
    window.resize(1280, 720)
    window.show()
    user = User(qtbot, window)
    user.wait()
    yield user
    window.close()
    window.deleteLater()


def test_dragging_a_weight_changes_it_from_this_step_on_as_one_undo(user):
    user.go(3)
    earlier = user.weights()
    user.go(4)
    before, weight, regions = user.weights(), user.weight(), user.window.canvas.grab().toImage()

    user.drag(user.spot_of(), 1)  # a click that slips is no edit
    assert user.document.history.count() == 0
    user.drag(user.spot_of(), 10, 30, 50)
    assert user.weight() == pytest.approx(weight + 1, abs=0.006) and (user.weights() != before).sum() == 1
    assert "you changed x₁ → h₁" in user.player.frame.caption and user.window.canvas.grab().toImage() != regions
    assert user.document.history.count() == len(user.document.scene.parameters["weight_edits"]) == 1

    user.go(3)
    np.testing.assert_array_equal(user.weights(), earlier)
    user.go(4)
    user.document.history.undo()
    user.wait()
    np.testing.assert_array_equal(user.weights(), before)


def test_the_wheel_counts_every_notch_and_a_double_click_resets(user):
    user.view.magnify(1.25)  # as when presenting
    user.go(5, grain=0)
    bias = (1, 0, 0)
    before, spot = user.weight(bias), user.spot_of(bias)
    for notches in (1, 1, 1, 1, -1):  # faster than frames arrive
        user.scroll(spot, notches)
    user.wait()
    assert user.weight(bias) == pytest.approx(before + 0.3) and user.document.history.count() == 1

    user.qtbot.mouseDClick(user.view.viewport(), LEFT, pos=spot)
    user.wait()
    assert user.weight(bias) == before and user.document.scene.parameters["weight_edits"] == ()


def test_a_zoom_turns_no_dial_and_dials_still_turn_afterwards(user):
    user.go(4)
    tile = next(zone for zone in user.view.board.zones if zone.text.startswith("Hidden neuron h₁")).rect
    user.scroll(tile.center().toPoint(), 2)
    user.wait()
    assert user.view.board.plots[0].box.zooms.min() > 1.3
    bias, weights = (0, 0, 0), user.weights()
    user.scroll(user.spot_of(bias), 1)  # as if the zoom had brought it under the pointer
    user.wait()
    np.testing.assert_array_equal(user.weights(), weights)

    before = user.weight(bias)
    user.move(user.spot_of(bias) + QPoint(20, 0))
    user.scroll(user.spot_of(bias), 1)
    user.wait()
    assert user.weight(bias) == pytest.approx(before + 0.1, abs=0.006)  # a dial rounds
    assert [row[3] for row in user.view.board.plots[0].rows()].count(user.weight(bias)) == 1


def test_a_hovered_neuron_is_shown_large_and_follows_the_run(user):
    plain = user.view.grab().toImage()
    tile = next(zone for zone in user.view.board.zones if zone.text.startswith("Hidden neuron h₂")).rect
    user.move(tile.center().toPoint())
    first = user.view.grab().toImage()
    assert changed_pixels(plain, first) > 5 * tile.width() * tile.height()

    user.go(10)
    later = user.view.grab().toImage()
    assert user.view.hovered.text.startswith("Hidden neuron h₂")
    QApplication.sendEvent(user.view, QEvent(QEvent.Type.Leave))
    assert user.view.hovered is None
    assert changed_pixels(later, user.view.grab().toImage()) > 5 * tile.width() * tile.height()


def changed_pixels(one, other):
    return int((np.frombuffer(one.constBits(), np.uint32) != np.frombuffer(other.constBits(), np.uint32)).sum())


def test_the_learning_rate_changes_in_mid_run_without_a_restart(user):
    user.go(6)
    later = user.weights()
    user.go(5)
    before, control = user.weights(), user.window.algorithms.parameters.controls["learning_rate_init"]

    control.field.selectAll()
    user.qtbot.keyClicks(control.field, "0.2")
    user.qtbot.keyClick(control.field, Qt.Key.Key_Return)
    user.wait()
    assert user.document.scene.settings().rate_changes == ((user.player.frame.moment, 0.2),)
    np.testing.assert_array_equal(user.weights(), before)

    user.go(6)
    assert "from 0.03 to 0.2" in user.player.frame.caption and not np.allclose(user.weights(), later)
    assert control.field.text() == "0.2"
    user.go(2)
    assert control.field.text() == "0.03"
