"""Small widgets that the panels are built from."""

import html
import math
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from playground.ui.errors import painting
from playground.ui.paint.brush import Brush, text_width
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT, Theme
from playground.ui.widgets.properties import having

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | int | tuple[QWidget | QLayout, int]
STRETCH = -1
CORNER = 8
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def _filled(box: Box, items: Iterable[Item], margins: tuple[int, int, int, int], spacing: int) -> Box:
    """An item is a widget or layout, with or without its stretch; a number is a gap."""
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(content, int):
            box.addStretch(1) if content == STRETCH else box.addSpacing(content)
        elif isinstance(content, QWidget):
            box.addWidget(content, stretch)
        else:
            box.addLayout(content, stretch)
    return box


def row(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def holding(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks the look in the stylesheet."""
    frame = having(QFrame(), objectName=name)
    frame.setLayout(layout)
    return frame


def restyle(window: QWidget, theme: Theme) -> None:
    window.setStyleSheet("")  # first, because taking a stylesheet off restores the palette that it found
    window.setPalette(theme.palette())
    window.setStyleSheet(theme.stylesheet())


def scrolling(content: QWidget) -> QScrollArea:
    area = having(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def label(text: str = "", name: str = "", wraps: bool = False) -> QLabel:
    """Always plain text: it may be a user's."""
    return having(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps), objectName=name)


def tip(text: str) -> str:
    """A tooltip takes markup, so a user's text is escaped."""
    return f"<qt>{html.escape(text)}</qt>"


def literal(text: str) -> str:
    """In a menu, button or tab, & would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ").replace("\n", " ")


def describe(widget: QWidget, name: str, help: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help or name))


def button(action: QAction, name: str = "", text: bool = False) -> QToolButton:
    made = having(QToolButton(), objectName=name, focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=QSize(20, 20))
    made.setDefaultAction(action)
    made.setAccessibleName(action.iconText())
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def push_button(text: str, act: Callable[[], object], help: str = "", **properties: object) -> QPushButton:
    made = having(QPushButton(text), accessibleName=text.replace("&", ""), toolTip=help and tip(help))
    made.clicked.connect(lambda: act())
    return having(made, **properties)


def small_button(text: str, name: str, act: Callable[[], object]) -> QToolButton:
    made = having(QToolButton(), objectName="small", text=text, focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setFixedSize(20, 20)
    describe(made, name)
    made.clicked.connect(lambda: act())
    return made


class Choice(QComboBox):
    def __init__(self, name: str, help: str = "", letters: int = 6) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self, name, help)
        self._offered: list[tuple[Any, str]] = []

    def offer(self, options: dict[Any, str], current: Any) -> None:
        if list(options.items()) != self._offered:
            self._offered = list(options.items())
            self.clear()
            for value, text in options.items():
                self.addItem(text, value)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 420))
        self.setCurrentIndex(list(options).index(current) if current in options else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As usual, but a long text ends in an ellipsis instead of being cut off."""
        if text_width(self.currentText(), TEXT) <= self.width() - 30:
            super().paintEvent(event)
            return
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - 26
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change it


class Slider(QSlider):
    """Jumps to a click."""

    handle_width = 16  # as in the stylesheet

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x, span = round(event.position().x()) - self.handle_width // 2, self.width() - self.handle_width
            self.setSliderPosition(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QLineEdit):
    """Enter and Esc give the keyboard back, so that the next key steps the algorithm."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (*ENTER, Qt.Key.Key_Escape):
            self.clearFocus()


class Card(QWidget):
    """A panel's rounded ground. A stylesheet would draw it through a clip, which takes several times as long."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setContentsMargins(1, 1, 1, 1)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # or the window would be filled in under it first

    def paintEvent(self, event: QPaintEvent) -> None:
        """Smooth edges are slow, so only the corners have them, and the rest is plain rectangles.

        All is in the screen's own pixels: at 125% the rectangles would meet in mid-pixel, and leave seams.
        """
        theme = self.workspace.theme
        card, border, ground = QColor(theme.card), QColor(theme.border), QColor(theme.window)
        with painting(self) as painter:
            if self.rect().adjusted(CORNER, 3, -CORNER, -3).contains(event.rect()):  # as for each step's texts
                painter.fillRect(self.rect(), card)
                return
            to_screen = painter.deviceTransform()
            painter.setWorldTransform(to_screen.inverted()[0])
            exact, ratio = to_screen.mapRect(QRectF(self.rect())), to_screen.m11()
            x, y = math.ceil(exact.left()), math.ceil(exact.top())
            width, height = math.floor(exact.right()) - x, math.floor(exact.bottom()) - y
            line, corner = max(int(ratio), 1), round(CORNER * ratio)
            side = 2 * corner + 1
            painter.translate(x, y)
            if ratio % 1:  # the pixels that the edges cut through
                painter.setPen(ground)
                painter.drawRect(-1, -1, width + 1, height + 1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(border, line))
            painter.setBrush(card)
            for left, top in product((0, width - side), (0, height - side)):
                painter.fillRect(left, top, side, side, ground)
                painter.drawEllipse(QRectF(left + line / 2, top + line / 2, side - line, side - line))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.fillRect(0, corner, width, height - 2 * corner, card)
            for left in (0, width - line):
                painter.fillRect(left, corner, line, height - 2 * corner, border)
            for top, edge in ((0, 0), (height - corner, height - line)):
                painter.fillRect(corner, top, width - 2 * corner, corner, card)
                painter.fillRect(corner, edge, width - 2 * corner, line, border)


class Painted(QWidget):
    """Shows whatever a painting function draws in its rectangle, at `scale` times the usual size."""

    def __init__(self, workspace: Workspace, name: str, paint: Callable[[Brush, QRectF], None]) -> None:
        super().__init__(accessibleName=name)
        self.workspace, self._paint, self.scale = workspace, paint, 1.0

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setClipRect(self.visibleRegion().boundingRect() | event.rect())  # a painter may skip the rest
            brush = Brush(painter, self.workspace.theme, self.workspace.player.frame.colours)
            with brush.within(QRectF(self.rect()), self.scale) as rect:
                self._paint(brush, rect)
