"""The card that says what is under the pointer."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from playground.engine.frame import Viewport
from playground.ui.charts.board import Board
from playground.ui.errors import reported
from playground.ui.paint.brush import Brush, kept_inside, paragraph_height, wrapped
from playground.ui.paint.cards import paint_card
from playground.ui.plotting.zones import Zone

WIDEST_CLOSE_UP = 320
DIAL_HINT = "Drag or scroll; double-click resets."


class Readout(pg.GraphicsWidget):
    """Over a board. The zone is found anew in each picture, so that it can be watched while the run plays."""

    def __init__(self, board: Board, hovered: Callable[[], Zone | None]) -> None:
        super().__init__(board)
        self.board, self.hovered, self.turning = board, hovered, False
        self.setZValue(1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def paint(self, painter: QPainter, *_: Any) -> None:
        with reported():
            if zone := self.hovered():
                _paint_hover(self.board.plots[0].look.brush(painter), self.rect(), zone, self.turning)


def _paint_hover(brush: Brush, rect: QRectF, zone: Zone, turning: bool) -> None:
    if zone.line is None:
        brush.box(zone.rect, None, brush.theme.accent, 4, 2)
    else:
        brush.use(brush.theme.accent, 3).drawLine(zone.line)
    if zone.close_up:
        _paint_close_up(brush, rect, zone)
        return
    if not zone.text:
        return
    centre, space = zone.rect.center(), Viewport(width=int(rect.width()), height=int(rect.height()))
    lines = wrapped(zone.text, min(rect.width() - 30, 300))
    if zone.dial:  # at the far edge, clear of what turning it changes
        edge = rect.bottom() if centre.y() < rect.center().y() else rect.top()
        paint_card(brush, lines if turning else [*lines, DIAL_HINT], centre.x(), edge, space, 0)
        return
    paint_card(brush, lines, centre.x(), centre.y(), space, zone.rect.height() / 2 + 4)


def _paint_close_up(brush: Brush, rect: QRectF, zone: Zone) -> None:
    """As large as fits beside the zone, on the side with more room, so that the zone stays in sight."""
    assert zone.close_up
    left, right = zone.rect.left() - rect.left(), rect.right() - zone.rect.right()
    width = min(max(left, right) - 22, WIDEST_CLOSE_UP)
    lines = wrapped(zone.text, width)
    height = max(min(width / zone.aspect, rect.height() - paragraph_height(lines) - 18), 20)
    card = QRectF(0, 0, width + 12, height + paragraph_height(lines) + 15)
    card.moveCenter(zone.rect.center())
    card.moveRight(zone.rect.left() - 8) if left > right else card.moveLeft(zone.rect.right() + 8)
    card = kept_inside(card, rect.adjusted(1, 1, -1, -1))
    brush.box(card, brush.theme.card, brush.theme.neutral)
    picture = QRectF(0, card.top() + 6, min(width, height * zone.aspect), height)
    picture.moveLeft(card.center().x() - picture.width() / 2)
    zone.close_up(brush, picture)
    brush.paragraph(QPointF(card.left() + 6, picture.bottom() + 4), lines, width)
