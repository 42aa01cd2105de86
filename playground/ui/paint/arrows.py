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
    back = _backwards(tail, tip)
    neck = back.pointAt(0.8 * head / (back.length() or 1))
    brush.use(ink, width, dashed).drawLine(back.p2(), neck)
    paint_head(brush, tail, tip, ink, head)


def paint_head(brush: Brush, tail: Pixel, tip: Pixel, ink: str | QColor, size: float) -> None:
    back = _backwards(tail, tip)
    corners = [back.p1() + QLineF.fromPolar(size, back.angle() + turn).p2() for turn in (-26, 26)]
    brush.use(None, fill=ink).drawPolygon(QPolygonF([back.p1(), *corners]))


def _backwards(tail: Pixel, tip: Pixel) -> QLineF:
    return QLineF(*(end if isinstance(end, QPointF) else QPointF(*end) for end in (tip, tail)))
