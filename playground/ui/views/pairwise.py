"""A square of cells shaded by sign and size, with the numbers where they fit."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from playground.core.charts.pairwise import Pairwise
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, text_width
from playground.ui.views.common import Touchable, Zone
from playground.wording import num

KEY, LINE = 20, 13
MOST_HOVERED = 32


def paint_pairwise(brush: Brush, rect: QRectF, chart: Pairwise) -> Touchable:
    theme, size = brush.theme, len(chart.names)
    body, reach = rect.adjusted(0, 3, -4, -KEY), float(np.abs(chart.values).max()) or 1
    named = body.height() / size >= LINE
    gutter = min(max(map(text_width, chart.names)) + 8, 0.38 * body.width()) if named else 0
    height = min(body.height() / size, (body.width() - gutter) / size, 64)
    width = min((body.width() - gutter) / size, 80) if size <= 5 else height
    grid = QRectF(0, 0, width * size, height * size)
    grid.moveCenter(body.adjusted(gutter, 0, 0, 0).center())

    # One pixel a cell, stretched: thousands of columns cost no more than two. Pale enough to write on.
    palette = np.array([theme.shade(share).rgb() for share in np.linspace(0.15, 0.85, 65)], np.uint32)
    pixels = np.ascontiguousarray(palette[(32 + 32 * chart.values / reach).round().astype(int)])
    brush.painter.drawImage(grid, QImage(pixels.data, size, size, QImage.Format.Format_RGB32).copy())

    touchable = Touchable()
    for row, name in enumerate(chart.names if size <= MOST_HOVERED else ()):
        top = grid.top() + row * height
        if named:
            brush.text(QRectF(grid.left() - gutter, top, gutter - 6, height), name, align=RIGHT)
        for column, other in enumerate(chart.names):
            cell, text = QRectF(grid.left() + column * width, top, width, height), num(chart.values[row, column])
            if size <= 5:
                brush.box(cell, None, theme.card, radius=0, width=2)
                brush.text(cell, text, align=CENTRE)
            touchable.zones.append(Zone(cell, f"{name} with {other}: {text}"))
    _paint_key(brush, QRectF(rect.left(), rect.bottom() - KEY + 3, rect.width(), 16), reach)
    return touchable


def _paint_key(brush: Brush, rect: QRectF, reach: float) -> None:
    left = rect.center().x() - 45
    for index, share in enumerate(np.linspace(0.15, 0.85, 9)):
        brush.painter.fillRect(QRectF(left + 10 * index, rect.top() + 3, 10, 10), brush.theme.shade(share))
    brush.text(QRectF(left - 85, rect.top(), 80, 16), num(-reach), brush.theme.muted, align=RIGHT)
    brush.text(QRectF(left + 95, rect.top(), 80, 16), num(reach), brush.theme.muted)
