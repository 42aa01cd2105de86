"""Labelled horizontal bars."""

from PySide6.QtCore import QRectF

from playground.core.charts import Bars
from playground.ui.paint.brush import RIGHT, Brush, colour, text_width
from playground.ui.views.common import Touchable, Zone
from playground.wording import count, num

ROW = 20


def _fitting(brush: Brush, rect: QRectF, rows: int) -> range:
    """The rows that fit under a heading, and a last line that counts the rest."""
    room = int(rect.height() // ROW) - 1
    if rows > room:
        last = QRectF(rect.left() + 5, rect.top() + room * ROW, rect.width(), ROW)
        brush.text(last, f"and {count(rows - max(room - 1, 0), 'more', 'more')}", brush.theme.muted)
    return range(rows if rows <= room else room - 1)


def paint_bars(brush: Brush, rect: QRectF, chart: Bars) -> Touchable:
    theme, rows = brush.theme, _fitting(brush, rect, len(chart.labels))
    gutter = min(max(map(text_width, chart.labels), default=0) + 8, rect.width() * 0.5)
    texts = [num(value) for value in chart.values]
    length, longest = rect.width() - gutter - max(map(text_width, texts), default=0) - 8, max(chart.values, default=0)
    shares = [value / (longest or 1) for value in chart.values] if chart.lengths is None else chart.lengths.tolist()
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), ROW), chart.measure, theme.muted, align=RIGHT)
    height = min(max((rect.height() - ROW) / max(len(chart.labels), 1), ROW), 1.8 * ROW)
    lines = [QRectF(rect.left(), rect.top() + ROW + row * height, rect.width(), height) for row in rows]
    for row, line in zip(rows, lines, strict=True):
        bar = QRectF(line.left() + gutter, line.top() + 0.15 * height, max(shares[row] * length, 1), 0.7 * height)
        brush.text(QRectF(line.left(), line.top(), gutter - 6, height), chart.labels[row])
        if chart.groups:
            brush.box(bar, brush.group(chart.groups[row]), theme.ink if row in chart.focus else None, 2, 2)
        else:
            brush.box(bar, theme.alert if row in chart.focus else colour(theme.accent, 0.6), radius=2)
        brush.text(QRectF(bar.right() + 5, line.top(), 90, height), texts[row])
    return Touchable(zones=[Zone(line, "", region) for line, region in zip(lines, chart.regions, strict=False)])
