"""What stands above and below the canvas's box: the axes' names, the legend and the notes."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from playground.engine.frame import Frame, Viewport
from playground.engine.timeline.training import Note
from playground.ui.errors import reported
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, elided, text_width, wrapped
from playground.ui.paint.cards import Buttons
from playground.ui.paint.legend import ROW, Legend
from playground.ui.plotting.style import Style

EDGE, TICKS, LINE = 6, 19, 16
LONGEST_NAME = 190
CRAMPED = 280  # in a lower or narrower plot, each note gets one line
LEAST_NOTE = 170  # with less room beside the axis's name, a note goes under it
TALL = 420  # from this height, the legend may take a third row


class Margins(pg.GraphicsWidget):
    def __init__(self, parent: pg.GraphicsWidget) -> None:
        super().__init__(parent)
        self.buttons: Buttons = []
        self._names: list[tuple[QRectF, str]] = []
        self._notes: list[tuple[QRectF, Note]] = []
        self._style: Style | None = None

    @property
    def texts(self) -> list[tuple[QRectF, str]]:
        return [*self._names, *((rect, line.text) for rect, line in self._notes)]

    def display(self, frame: Frame, view: Viewport, style: Style) -> QRectF:
        """Returns the room that is left for the box, of which the upright axis's ticks will take some."""
        self.setGeometry(0, 0, view.width, view.height)
        across, up = _names(frame, view)
        up_rect = QRectF(EDGE, 2, min(text_width(up) + 2, LONGEST_NAME, 0.4 * view.width), ROW)
        across_rect = QRectF(0, 0, min(text_width(across) + 2, view.width - 2 * EDGE), LINE)
        self.legend = legend = Legend(
            [frame] if frame.own_legend else [],
            style.theme,
            QRectF(EDGE, 2, view.width - 2 * EDGE, ROW * (3 if view.height >= TALL else 2)),
            indent=up_rect.width() + 12 if up else 0,
        )
        rows = self._place_notes(frame.notes, view, across_rect.width() + 10 if across else 0)
        floor = view.height - 1 - LINE * max(rows, bool(across))
        across_rect.moveTopRight(QPointF(view.width - EDGE, floor))
        for rect, _ in (*self._notes, *self.buttons):
            rect.translate(0, floor)
        self._names, self._style = [(up_rect, up), (across_rect, across)], style
        self.update()
        top = 8 + max(legend.height, ROW * bool(up))
        bottom = floor - (EDGE if frame.plane and frame.plane.ticks[0] == {} else TICKS)
        return QRectF(EDGE, top, view.width - 2 * EDGE, max(bottom - top, 10))

    def _place_notes(self, notes: tuple[Note, ...], view: Viewport, name: float) -> int:
        """From a height of 0, side by side where they fit. The first row ends in the axis's name. Returns the rows."""
        self._notes, self.buttons = [], []
        width, left, row = view.width - 2 * EDGE, 0.0, 0
        for note in notes:
            button = text_width(note.offer.label, bold=True) + 14 if note.offer else 0
            fits = left + text_width(note.text) + button <= width - name * (row == 0)
            cramped = min(view.width, view.height) < CRAMPED
            if not fits and (left or (name and row == 0 and (not cramped or width - name - button < LEAST_NOTE))):
                left, row = 0, row + 1
            room = width - left - button - name * (row == 0)
            lines = [_in_one_line(note, room)] if cramped else wrapped(note.text, room)
            for number, line in enumerate(lines):
                row += number > 0
                rect = QRectF(EDGE + left, row * LINE, text_width(line) + 2, LINE)
                self._notes.append((rect, Note(line, alert=note.alert)))
            left += text_width(lines[-1]) if lines else 0
            if note.offer:
                self.buttons.append((QRectF(EDGE + left, row * LINE, button, LINE), note.offer))
            left += button + 12
        return row + 1 if notes else 0

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._style:
            with reported():
                self._paint(self._style.brush(painter))

    def _paint(self, brush: Brush) -> None:
        (up_rect, up), (across_rect, across) = self._names
        brush.text(up_rect, up)
        brush.text(across_rect, across, align=RIGHT)
        self.legend.paint(brush)
        for rect, line in self._notes:
            brush.text(rect, line.text, brush.theme.alert if line.alert else brush.theme.muted)
        for rect, offer in self.buttons:
            brush.text(rect, offer.label, brush.theme.accent, bold=True, align=CENTRE)


def _in_one_line(note: Note, room: float) -> str:
    return elided(note.brief if note.brief and text_width(note.text) > room else note.text, room)


def _names(frame: Frame, view: Viewport) -> tuple[str, str]:
    across, up = frame.points.axes
    if frame.on_number_line:
        return f"{across.name} →", ""
    stretch = view.pixel[0] / frame.unit[0] / (view.pixel[1] / frame.unit[1])
    misleads = frame.points.true_scale and not frame.plane and abs(math.log(stretch)) > 0.02
    warning = "  · axes not to the same scale" * misleads
    return across.name and f"{across.name} →{warning}", up.name and f"↑ {up.name}"
