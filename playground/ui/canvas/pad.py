"""A pad over the canvas: what is drawn on it goes to the model of the step on screen. It never retrains."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from playground.core.algorithm import Task
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.data.pixels import pixel_grid, scanned, trains_on_images
from playground.engine.worker.answers import Examined
from playground.engine.worker.requests import ExamineRow
from playground.textbook.arrays import Array
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import CENTRE, Brush, polygon, wrapped
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import Painted

TITLE = "Draw a digit"
BUTTON, CARD = (104, 28), (470, 262)
MARGIN, ABOVE_AXIS = 8, 46
# Within the card.
PAPER = QRectF(10, 32, 164, 164)
CHARTS = QRectF(182, 30, 280, 172)
WORDS = QRectF(10, 204, 450, 51)
CLEAR, CLOSE = QRectF(120, 5, 54, 22), QRectF(438, 5, 26, 22)
PEN_WIDTH = 13
UNAVAILABLE = "The pad needs a classifier that trains on all the pixels of a table of images, such as Digits."


class Pad(Painted):
    """A button until it is opened. A right click wipes it."""

    def __init__(self, workspace: Workspace, over: QWidget) -> None:
        super().__init__(workspace, TITLE, self._paint_pad)
        self.over, self.player = over, workspace.player
        self.opened, self.strokes = False, list[list[tuple[float, float]]]()
        self.image: Array | None = None  # the drawing as a row of the table would hold it
        self.answer: Examined | None = None
        self._drawing, self._scale = False, 1.0
        self.setParent(over)
        self.setMouseTracking(True)
        self.player.changed.connect(self._follow)
        workspace.theme_changed.connect(self.update)

    @property
    def available(self) -> bool:
        scene = self.player.scene
        return scene.task is Task.CLASSIFY and trains_on_images(scene.table) and not self.player.frame.problem

    def toggle(self) -> None:
        if not self.available:
            self.workspace.said.emit(UNAVAILABLE)
            return
        self.opened = not self.opened
        if self.opened and self.workspace.swapped:  # it lies on the canvas, and needs the large place
            self.workspace.swap()
        self._follow()

    def clear(self) -> None:
        self.strokes, self.image, self.answer, self._drawing = [], None, None, False
        self.update()

    def place(self, scale: float) -> None:
        """In the bottom right corner, smaller than `scale` if it would not fit."""
        self._scale, (width, height) = scale, CARD if self.opened else BUTTON
        below = MARGIN if self.opened else ABOVE_AXIS
        self.scale = min(scale, self.over.width() / (width + 2 * MARGIN), self.over.height() / (height + below))
        self.resize(round(width * self.scale), round(height * self.scale))
        self.move(
            self.over.width() - self.width() - round(MARGIN * self.scale),
            self.over.height() - self.height() - round(below * self.scale),
        )
        self.setVisible(self.available)
        self.raise_()

    def _follow(self) -> None:
        self.place(self._scale)
        self._ask()

    def _ask(self) -> None:
        data = self.player.scene.table
        if not (self.opened and self.strokes and self.isVisible()) or (grid := pixel_grid(data.features)) is None:
            return
        brightest = np.fmax.reduce(data.matrix(data.features), axis=None, initial=0)
        self.image = brightest * scanned([np.array(stroke) for stroke in self.strokes], *grid.shape)
        row = np.zeros(grid.size)
        row[grid] = self.image
        self.player.fetcher.ask(ExamineRow(self.player.timeline.position, row), self._answered)
        self.update()

    def _answered(self, answer: Examined) -> None:
        if self.strokes and isValid(self):  # a presenter's pad may have closed meanwhile
            self.answer = answer
            self.update()

    # Painting

    def _paint_pad(self, brush: Brush, rect: QRectF) -> None:
        theme, rect = brush.theme, rect.adjusted(1, 1, -1, -1)
        if not self.opened:
            brush.box(rect, theme.accent)
            brush.text(rect, TITLE, theme.on_accent, TEXT, bold=True, align=CENTRE)
            return
        brush.box(rect, theme.card, theme.accent, radius=8)
        brush.text(QRectF(PAPER.left(), CLEAR.top(), 108, CLEAR.height()), TITLE, size=TEXT, bold=True)
        brush.box(CLEAR, theme.accent_wash)
        brush.text(CLEAR, "Clear", theme.accent, bold=True, align=CENTRE)
        brush.text(CLOSE, "✕", theme.muted, align=CENTRE)
        self._paint_paper(brush)
        if self.answer is None or self.image is None:
            brush.text(CHARTS, "The model of this step reads it as you draw.", theme.muted, align=CENTRE)
            return
        seen = Pictures(TITLE, [PictureRow("what the model gets", [Picture(self.image)])])
        paint_charts(brush, CHARTS, self.answer.charts[:1] or [seen])
        lines = wrapped(self.answer.caption, WORDS.width() - 2, TEXT)
        brush.paragraph(WORDS.topLeft(), [*lines[:2], " ".join(lines[2:])], WORDS.width(), size=TEXT)

    def _paint_paper(self, brush: Brush) -> None:
        brush.box(PAPER, brush.theme.window, brush.theme.neutral, radius=4)
        if not self.strokes:
            brush.text(PAPER, "Draw here", brush.theme.muted, TEXT, align=CENTRE)
        with brush.within(PAPER):
            pen = QPen(brush.use(brush.theme.ink, PEN_WIDTH).pen())
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            brush.painter.setPen(pen)
            for stroke in self.strokes:
                brush.painter.drawPoint(QPointF(*stroke[0]))
                brush.painter.drawPolyline(polygon(np.array(stroke)))

    # Events

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = event.position() / self.scale
        if not self.opened or CLOSE.contains(spot):
            self.toggle()
        elif CLEAR.contains(spot) or event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif PAPER.contains(spot):
            self.strokes.append([])
            self._drawing = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, shapes = event.position() / self.scale, Qt.CursorShape
        if self._drawing:
            x, y = np.clip([spot.x() - PAPER.left(), spot.y() - PAPER.top()], 0, PAPER.width()).tolist()
            self.strokes[-1].append((x, y))
            self._ask()
        elif not self.opened or CLOSE.contains(spot) or CLEAR.contains(spot):
            self.setCursor(shapes.PointingHandCursor)
        else:
            self.setCursor(shapes.CrossCursor if PAPER.contains(spot) else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()
