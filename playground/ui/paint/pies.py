"""Points as pies, with a slice for each cluster that they partly belong to."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.textbook.arrays import Array
from playground.ui.paint.arrays import in_sight
from playground.ui.paint.brush import Brush

LARGEST = 15  # radius in pixels, beyond which weighted pies would hide one another
FULL_TURN = 360 * 16  # Qt's angles are in sixteenths of a degree
THINNEST = 0.01  # a smaller share would be a stray line


def pie_size(count: int) -> float:
    """Times a plain point's radius."""
    return float(np.interp(count, [50, 120], [1.85, 1.35]))


def paint_pies(brush: Brush, pixels: Array, memberships: Array, radii: float | Array, bounds: QRectF) -> None:
    """Smaller ones go on top."""
    sizes = np.broadcast_to(np.minimum(radii, LARGEST), len(pixels))
    order = np.argsort(-sizes, kind="stable")
    for row in order[in_sight(pixels[order], bounds)].tolist():
        paint_pie(brush, QPointF(*pixels[row]), memberships[row].tolist(), float(sizes[row]))


def paint_pie(brush: Brush, centre: QPointF, shares: Sequence[float], radius: float) -> None:
    """Clockwise from the top. With no share in any cluster, it is grey."""
    largest = int(np.argmax(shares)) if any(shares) else -1
    brush.use(None, fill=brush.group(largest)).drawEllipse(centre, radius, radius)
    bounds = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    start = 0.25
    for group, share in enumerate(shares):
        if group != largest and share >= THINNEST:
            painter = brush.use(None, fill=brush.group(group))
            painter.drawPie(bounds, round(start * FULL_TURN), -round(share * FULL_TURN))
        start -= share
    brush.use(brush.theme.card, 0.9).drawEllipse(centre, radius, radius)
