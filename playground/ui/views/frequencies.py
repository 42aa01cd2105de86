"""Seen shares as bars, under the law that was fitted to them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.frequencies import Frequencies
from playground.ui.paint.brush import Brush, colour, elided, polygon, text_width
from playground.ui.views.common import Touchable, Zone, paint_base_axis, paint_nothing_yet, paint_value_axis
from playground.wording import percent


def paint_frequencies(brush: Brush, rect: QRectF, chart: Frequencies) -> Touchable:
    theme, bars = brush.theme, len(chart.seen)
    _paint_key(brush, rect, chart)
    top = 108 * max(chart.seen.max(), chart.expected.max())
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 26, -8, -36), 0, top or 100, "%")
    room = max(plot.width() / bars, 40)
    named = [(index + 0.5, elided(name, room)) for index, name in enumerate(chart.names)]
    low, high = (0, bars) if named else chart.span
    x_of = paint_base_axis(brush, plot, low, high, chart.x_label, named=named)
    if not (chart.seen.any() or chart.expected.any()):
        return paint_nothing_yet(brush, plot, "No samples yet")
    width, zones = plot.width() / bars, []
    middles, gap = x_of(low + (np.arange(bars) + 0.5) * (high - low) / bars), width * 0.15 if named else 0.5
    for index, (middle, seen, expected) in enumerate(zip(middles, chart.seen, chart.expected, strict=True)):
        left, height = middle - width / 2, plot.bottom() - y_of(100 * seen)
        fill = colour(theme.accent, 0.9 if index == chart.focus else 0.4)
        brush.painter.fillRect(QRectF(left + gap, plot.bottom() - height, width - 2 * gap, height), fill)
        text = f"{chart.names[index] + ': ' if named else ''}seen {percent(seen)}, expected {percent(expected)}"
        zones.append(Zone(QRectF(left, plot.top(), width, plot.height()), text))
    law = np.column_stack([middles, y_of(100 * chart.expected)])
    if named:
        for x, y in law.tolist() if chart.expected.any() else ():
            brush.use(theme.card, 1, fill=theme.ink).drawEllipse(QPointF(x, y), 4.5, 4.5)
    elif chart.expected.any():
        brush.use(theme.ink, 2.2).drawPolyline(polygon(law))
    return Touchable(zones=zones)


def _paint_key(brush: Brush, rect: QRectF, chart: Frequencies) -> None:
    theme, left, middle = brush.theme, rect.left() + 2, rect.top() + 8
    brush.painter.fillRect(QRectF(left, middle - 5, 12, 10), colour(theme.accent, 0.4))
    brush.text(QRectF(left + 17, rect.top(), 130, 16), "share of samples")
    left += 32 + text_width("share of samples")
    if chart.names:
        brush.use(None, fill=theme.ink).drawEllipse(QPointF(left + 7, middle), 4, 4)
    else:
        brush.line((left, middle), (left + 12, middle), theme.ink, 2.2)
    brush.text(QRectF(left + 17, rect.top(), 90, 16), "fitted law")
