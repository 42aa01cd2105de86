"""Arrows that are placed in pixels."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPolygonF

from playground.ui.paint.brush import Brush

Pixel = QPointF | Iterable[float]


def paint_arrow(
    brush: Brush, tail: Pixel, tip: Pixel, ink: str | QColor, width: float, head: float, dashed: bool = False
) -> None:
    """The line ends inside the head, so that the tip stays sharp."""
    tail, tip = _point(tail), _point(tip)
    back = QLineF(tip, tail)
    brush.use(ink, width, dashed).drawLine(tail, back.pointAt(0.8 * head / (back.length() or 1)))
    paint_head(brush, tail, tip, ink, head)


def paint_head(brush: Brush, tail: Pixel, tip: Pixel, ink: str | QColor, size: float) -> None:
    tip = _point(tip)
    angle = QLineF(tip, _point(tail)).angle()
    corners = [tip + QLineF.fromPolar(size, angle + turn).p2() for turn in (-26, 26)]
    brush.use(None, fill=ink).drawPolygon(QPolygonF([tip, *corners]))


def _point(pixel: Pixel) -> QPointF:
    return pixel if isinstance(pixel, QPointF) else QPointF(*pixel)
