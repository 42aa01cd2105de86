"""A histogram for each class, on one axis."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.class_histograms import ClassHistograms
from playground.ui.paint.brush import RIGHT, Brush, colour, text_width
from playground.ui.views.common import Touchable, Zone, paint_base_axis, paint_nothing_yet
from playground.wording import count, num

BINS = 20


def paint_class_histograms(brush: Brush, rect: QRectF, chart: ClassHistograms) -> Touchable:
    if not len(chart.values):
        return paint_nothing_yet(brush, rect, "No values")
    theme, touchable = brush.theme, Touchable()
    lane = (rect.height() - 54) / len(chart.names)
    gutter = min(max(map(text_width, chart.names)) + 10, rect.width() / 4) if lane >= 12 else 6
    plot = rect.adjusted(gutter, 18, -8, -36)
    low, high = float(chart.values.min()), float(chart.values.max())
    pad = (high - low) * 0.04 if high - low > 1e-9 * abs(high) else abs(high) * 0.5 or 1
    edges = np.linspace(low - pad, high + pad, BINS + 1)
    x_of = paint_base_axis(brush, plot, edges[0], edges[-1], chart.x_label)
    brush.text(QRectF(rect.left(), rect.top(), rect.width() - 8, 16), "● mean ± σ", theme.muted, align=RIGHT)

    for group, name in enumerate(chart.names):
        values, floor = chart.values[chart.groups == group], plot.top() + (group + 1) * lane
        brush.line((plot.left(), floor), (plot.right(), floor), theme.border)
        if lane >= 12:
            brush.text(QRectF(rect.left(), floor - lane, gutter - 6, lane), name, align=RIGHT)
        if not len(values):
            continue
        counts, fill = np.histogram(values, edges)[0], colour(brush.group(group), 0.7)
        for left, right, height in zip(x_of(edges[:-1]), x_of(edges[1:]), counts / counts.max() * lane, strict=True):
            brush.painter.fillRect(QRectF(left, floor - 0.85 * height, right - left - 1, 0.85 * height), fill)
        mean, deviation, y = values.mean(), values.std(), floor - 0.3 * lane
        ends = x_of(np.array([mean - deviation, mean + deviation])).clip(plot.left(), plot.right())
        brush.line((ends[0], y), (ends[1], y), theme.ink, 2)
        brush.use(theme.card, fill=theme.ink).drawEllipse(QPointF(x_of(mean), y), 4.5, 4.5)
        text = f"{name}: {count(len(values), 'row')}, mean {num(mean)}, σ {num(deviation)}"
        touchable.zones.append(Zone(QRectF(plot.left(), floor - lane, plot.width(), lane), text))
    return touchable
