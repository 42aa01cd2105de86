"""Tables."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import Table
from playground.ui.paint.brush import LEFT, RIGHT, Brush, elided, text_width
from playground.ui.views.common import Touchable, Zone, paint_nothing_yet
from playground.wording import count

ROW = 20


def _fitting(brush: Brush, rect: QRectF, rows: int) -> range:
    """The rows that fit under a heading, and a last line that counts the rest."""
    room = int(rect.height() // ROW) - 1
    if rows > room:
        last = QRectF(rect.left() + 5, rect.top() + room * ROW, rect.width(), ROW)
        brush.text(last, f"and {count(rows - max(room - 1, 0), 'more', 'more')}", brush.theme.muted)
    return range(rows if rows <= room else room - 1)


def paint_table(brush: Brush, rect: QRectF, chart: Table) -> Touchable:
    if not chart.rows:
        return paint_nothing_yet(brush, rect, "None yet")
    theme, touchable = brush.theme, Touchable()
    shown = [chart.header, *(chart.rows[row] for row in _fitting(brush, rect, len(chart.rows)))]
    widths = np.array([max(map(text_width, cells)) + 10 for cells in zip(*shown, strict=True)])
    spare = rect.width() - widths.sum()
    if spare > 0:
        widths += min(spare / len(widths), 60)
    else:
        widths[widths.argmax()] += spare
    seen = brush.painter.clipBoundingRect() if brush.painter.hasClipping() else rect
    spans, width = list(zip((widths.cumsum() - widths).tolist(), widths.tolist(), strict=True)), float(widths.sum())
    for row, cells in enumerate(shown):
        line = QRectF(rect.left(), rect.top() + row * ROW, width, ROW)
        if not line.intersects(seen):  # scrolled out of sight
            continue
        focus = row - 1 in chart.focus
        if focus:
            brush.box(line, theme.accent_wash, radius=4)
        for column, (cell, (left, room)) in enumerate(zip(cells, spans, strict=True)):
            place = QRectF(line.left() + left + 4, line.top(), room - 8, ROW)
            ink = theme.accent if focus else theme.ink if row else theme.muted
            brush.text(place, elided(cell, place.width(), middle=True), ink, align=RIGHT if column else LEFT)
            if text_width(cell) > place.width():
                touchable.zones.append(Zone(place, cell))
    brush.line((rect.left(), rect.top() + ROW - 0.5), (rect.left() + width, rect.top() + ROW - 0.5), theme.border)
    return touchable
