"""A grid of small bars from 0 to 100%."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.rates import Rates
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, polygon, text_width
from playground.ui.views.common import Touchable, Zone
from playground.wording import percent

HEADING, TALLEST, TWO_LINES = 17, 58, 40


def paint_rates(brush: Brush, rect: QRectF, chart: Rates) -> Touchable:
    theme, touchable = brush.theme, Touchable()
    compared = any(row.earlier is not None for row in chart.rows)
    gutter = min(max(text_width(row.label, bold=True) for row in chart.rows) + 22, 0.3 * rect.width())
    width = (rect.width() - gutter) / len(chart.measures)
    height = min((rect.height() - HEADING * (1 + compared)) / len(chart.rows), TALLEST)
    for column, measure in enumerate(chart.measures):
        place = QRectF(rect.left() + gutter + column * width - 5, rect.top(), width + 6, HEADING)
        brush.text(place, measure, theme.muted, align=CENTRE)
    for index, row in enumerate(chart.rows):
        line, focus = (
            QRectF(rect.left(), rect.top() + HEADING + index * height, rect.width(), height),
            index == chart.focus,
        )
        ink = theme.neutral if row.colour is None else theme.group(row.colour)
        if focus:
            brush.box(line, theme.accent_wash, radius=4)
        bars = line.adjusted(0, 5, 0, -19) if height >= TWO_LINES else line.adjusted(0, 1.5, 0, -1.5)
        brush.use(None, fill=ink).drawEllipse(QPointF(line.left() + 8, bars.center().y()), 4.5, 4.5)
        brush.text(QRectF(line.left() + 16, bars.top(), gutter - 18, bars.height()), row.label, bold=focus)
        for column, measure in enumerate(chart.measures):
            cell = QRectF(line.left() + gutter + column * width, bars.top(), width - 5, bars.height())
            brush.box(cell, colour(theme.neutral, 0.13), radius=2)
            if row.counts is None:
                continue
            some, of = row.counts[column].tolist()
            brush.box(
                QRectF(cell.left(), cell.top(), cell.width() * some / (of or 1), cell.height()),
                colour(ink, 0.55),
                radius=2,
            )
            text = f"{row.label}, {measure}: {some:,} of {of:,}"
            if row.earlier is not None and row.earlier[column, 1]:
                share = row.earlier[column, 0] / row.earlier[column, 1]
                _paint_notch(brush, cell.left() + share * cell.width(), cell.top())
                text += f"; {percent(share)} {chart.earlier_label}"
            brush.text(cell, percent(some / of) if of else "undefined", bold=bool(of), align=CENTRE)
            if height >= TWO_LINES:
                under = QRectF(cell.left() - 2, cell.bottom() + 1, width, 15)
                brush.text(under, f"{some:,} of {of:,}", theme.muted, align=CENTRE)
            touchable.zones.append(Zone(cell, text, row.region))
        touchable.zones.append(Zone(line, "", row.region))
    if compared:
        key = QRectF(rect.left(), rect.top() + HEADING + len(chart.rows) * height + 1, rect.width() - 5, HEADING - 1)
        brush.text(key, chart.earlier_label, theme.muted, align=RIGHT)
        _paint_notch(brush, key.right() - text_width(chart.earlier_label) - 7, key.top() + 6)
    return touchable


def _paint_notch(brush: Brush, x: float, top: float) -> None:
    """A small arrowhead, clear of the figure."""
    corners = np.array([[x - 4, top - 1], [x + 4, top - 1], [x, top + 5]])
    brush.use(None, fill=brush.theme.ink).drawPolygon(polygon(corners))
