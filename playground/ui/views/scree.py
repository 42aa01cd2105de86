"""Upright bars for the parts of a whole, under a line for their running total."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.scree import Scree
from playground.ui.paint.brush import Brush, colour, kept_inside, polygon, tag_rect
from playground.ui.views.common import Touchable, Zone, paint_base_axis, paint_value_axis
from playground.wording import percent

WIDEST_BAR = 56


def paint_scree(brush: Brush, rect: QRectF, chart: Scree) -> Touchable:
    theme, totals, touchable = brush.theme, chart.shares.cumsum().clip(max=1), Touchable()
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 9, -8, -36), 0, 100, "%")
    x_of = paint_base_axis(brush, plot, 0.4, chart.places + 0.6, f"{chart.part} · line: running total", whole=True)
    xs, pitch = x_of(np.arange(len(totals)) + 1), x_of(1) - x_of(0)
    width = min(max(0.75 * pitch, 1), WIDEST_BAR)
    for index, (x, share) in enumerate(zip(xs, chart.shares, strict=True)):
        top = min(y_of(100 * share), plot.bottom() - 1.5)
        fill = colour(theme.accent, 0.75) if index < chart.kept else colour(theme.neutral)
        brush.painter.fillRect(QRectF(x - width / 2, top, width, plot.bottom() - top), fill)
        text = f"{chart.part.capitalize()} {index + 1}: {percent(share)}. Up to here: {percent(totals[index])}."
        touchable.zones.append(Zone(QRectF(x - pitch / 2, plot.top(), pitch, plot.height()), text))
    line = np.column_stack([xs, y_of(100 * totals)])
    brush.use(theme.ink, 1.6).drawPolyline(polygon(line))
    x, y = line[chart.kept - 1]
    brush.use(None, fill=theme.ink).drawEllipse(QPointF(x, y), 4, 4)
    text = percent(totals[chart.kept - 1])
    tag = tag_rect(0, y + 12, text, bold=True)
    tag.moveLeft(x + width / 2 + 4)
    brush.tag(kept_inside(tag, plot), text, bold=True)
    return touchable
