"""Uses the window as a person does: with mouse and key events."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QGraphicsView, QLineEdit, QMessageBox

from playground.ui.plotting.items import Handle
from playground.ui.startup import open_window

PATIENCE_MS = 60_000
LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def point(pixel):
    return pixel if isinstance(pixel, QPoint) else QPoint(round(pixel[0]), round(pixel[1]))


def surface(widget):
    """What gets the mouse's events."""
    return widget.viewport() if isinstance(widget, QGraphicsView) else widget


class Driver:
    def __init__(self, qtbot, *arguments, **options):
        self.qtbot, self.window = qtbot, open_window(*arguments, **options)
        self.workspace, self.document = self.window.workspace, self.window.document
        self.player, self.said = self.workspace.player, []
        self.workspace.said.connect(self.said.append)
        self.window.showNormal()
        self.window.resize(1280, 700)
        self.focus(self.window)
        self.settle()

    @property
    def data(self):
        return self.document.data

    @property
    def frame(self):
        return self.player.frame

    @property
    def presenter(self):
        return self.window.presenting.presenter

    @property
    def canvas(self):
        return self.presenter.panes.canvas if self.presenter else self.window.canvas

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        QApplication.processEvents()
        self.until(lambda: self.workspace.worker.idle and not self.window.file_actions.background.pending)
        self.workspace.motion.skip()
        QApplication.processEvents()

    def focus(self, widget):
        widget.window().activateWindow()
        self.until(widget.window().isActiveWindow)
        if not widget.isWindow():
            widget.setFocus()

    def press(self, *keys, settle=True):
        for key in keys:
            QApplication.processEvents()
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
        if settle:
            self.settle()

    def type(self, field, text):
        self.focus(field)
        field.selectAll()
        QTest.keyClicks(field, text)
        if isinstance(field, QLineEdit):
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def click(self, widget, pixel=None):
        QTest.mouseClick(surface(widget), LEFT, pos=widget.rect().center() if pixel is None else point(pixel))
        self.settle()

    def open_tab(self, tabs, title, keys=Qt.KeyboardModifier.NoModifier):
        """By a click on it, or on its line in the menu of those that do not fit."""
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        if tabs.isTabVisible(index):
            QTest.mouseClick(tabs, LEFT, keys, tabs.tabRect(index).center())
        else:
            assert tabs.more.isVisible()
            menu = tabs.more.menu()
            menu.popup(tabs.more.mapToGlobal(QPoint()))  # a click on the button would wait for the menu to close
            (action,) = (each for each in menu.actions() if each.text() == title)
            QTest.mouseClick(menu, LEFT, keys, menu.actionGeometry(action).center())
            self.focus(tabs.window())
        self.settle()

    def hover(self, widget, pixel, buttons=NONE):
        spot = QPointF(point(pixel))
        event = QMouseEvent(
            QMouseEvent.Type.MouseMove, spot, widget.mapToGlobal(spot), NONE, buttons, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(surface(widget), event)

    def drag(self, widget, *pixels, button=LEFT, on_the_way=lambda: None, settle=True):
        QTest.mousePress(surface(widget), button, pos=point(pixels[0]))
        for pixel in pixels[1:]:
            self.hover(widget, pixel, button)
            on_the_way()
        QTest.mouseRelease(surface(widget), button, pos=point(pixels[-1]))
        if settle:
            self.settle()

    def scroll(self, widget, pixel, notches, settle=True):
        spot, turn = QPointF(point(pixel)), QPoint(0, 120 * notches)
        keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(spot, widget.mapToGlobal(spot), QPoint(), turn, NONE, keys, phase, False)
        QApplication.sendEvent(surface(widget), event)
        if settle:
            self.settle()

    def double_click(self, widget, pixel):
        """As a mouse sends it: a whole click comes first."""
        QTest.mouseClick(surface(widget), LEFT, pos=point(pixel))
        QTest.mouseDClick(surface(widget), LEFT, pos=point(pixel))
        QTest.mouseRelease(surface(widget), LEFT, pos=point(pixel))
        self.settle()

    def spot(self, view, x, y, plot=0, part=0):
        """Where these values are in one of a view's charts."""
        view.grab()
        plot = view.board.plots[plot].parts[part]
        return (plot.pixels(x, y)[0] + plot.box.scenePos().toTuple()) * view.magnification

    def drag_line(self, view, value):
        """A chart's threshold or cursor, caught by its middle."""
        view.grab()
        plot = view.board.plots[0]
        (line,) = plot.shown(Handle)
        x, y = plot.values_at(plot.box.rect().center())
        places = ((x, at) if line.horizontal else (at, y) for at in (line.value(), value))
        self.drag(view, *(self.spot(view, *place) for place in places))

    def pixel(self, xy):
        return self.player.viewport.to_pixels(np.asarray(xy, float)) * self.canvas.magnification

    def pick(self, box, value):
        self.focus(box)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findData(value), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.focus(box)
        self.settle()

    def choose(self, algorithm):
        tree = self.window.algorithms.list
        item = tree.items[algorithm]
        if not tree.isVisible():
            self.click(self.window.algorithms.name)
        for each in [item] if item.parent().isExpanded() else [item.parent(), item]:
            tree.scrollToItem(each)
            self.click(tree.viewport(), tree.visualItemRect(each).center())
        assert self.document.scene.algorithm == algorithm

    def control(self, name):
        return self.window.algorithms.parameters.controls[name]

    def menu(self, name):
        self.window.commands[name].trigger()
        self.settle()

    def answer_file_dialog(self, path):
        self.until(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    @property
    def question(self):
        """The text of the message box that is waiting, if any."""
        box = QApplication.activeModalWidget()
        return box.text() if isinstance(box, QMessageBox) else ""

    def answer(self, choice):
        box = QApplication.activeModalWidget()
        self.click(next(button for button in box.buttons() if choice in button.text().replace("&", "")))
        if not QApplication.activeModalWidget():
            self.focus(self.canvas)

    def save_as(self, path):
        self.focus(self.canvas)
        self.press("Ctrl+Shift+S", settle=False)
        self.answer_file_dialog(path)
        if not self.question:
            self.focus(self.canvas)

    def present(self):
        self.press("F5", settle=False)
        self.focus(self.canvas)
        self.settle()

    def marks(self, label):
        return [mark for mark in self.canvas.shown_frame().marks if mark.label == label]
