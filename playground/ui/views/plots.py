"""Curves and histograms."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Curves, Histogram
from playground.ui.paint.brush import Brush, colour, polygon, text_width
from playground.ui.views.common import (
    Slider,
    Touchable,
    paint_base_axis,
    paint_nothing_yet,
    paint_slider,
    paint_value_axis,
)


def paint_curves(brush: Brush, rect: QRectF, chart: Curves) -> Touchable:
    if not chart.curves:
        return paint_nothing_yet(brush, rect, f"No {chart.x_label} yet")
    theme, factor = brush.theme, 100 if chart.percent else 1
    xs, ys = (np.concatenate([getattr(curve, axis) for curve in chart.curves]) for axis in "xy")
    low, high = (
        (np.floor(ys.min() * 4 - 0.01).clip(0) * 25, 100) if chart.percent else (min(ys.min(), 0), ys.max() or 1)
    )
    whole = not (ys % 1).any()
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 9, -8, -36), low, high, "%" * chart.percent, whole)
    x_of = paint_base_axis(brush, plot, min(xs.min(), 1), max(xs.max(), 2), chart.x_label, whole=True)
    cursor = plot.right() + 5 if chart.cursor is None else min(x_of(chart.cursor), plot.right())
    for curve in chart.curves:
        pixels = np.column_stack([x_of(curve.x), y_of(curve.y * factor)])
        for left, right, opacity in ((rect.left(), cursor + 1, 1), (cursor + 1, rect.right(), 0.3)):
            with brush.within(QRectF(left, rect.top(), right - left, rect.height())):
                ink, shifted = colour(theme.accent, opacity), pixels - [left, rect.top()]
                brush.use(ink, 2, curve.dashed).drawPolyline(polygon(shifted))
                for x, y in shifted.tolist() if len(pixels) <= 20 else ():
                    brush.use(None, fill=ink).drawEllipse(QPointF(x, y), 2.8, 2.8)
    if chart.cursor is not None:
        brush.line((cursor, plot.top() - 5), (cursor, plot.bottom()), theme.ink)
    if len(chart.curves) > 1:
        right = plot.right()
        for curve in reversed(chart.curves):
            key = QRectF(0, plot.bottom() - 19, text_width(curve.label) + 32, 17)
            key.moveRight(right)
            brush.box(key, colour(theme.card, 0.85), radius=3)
            brush.line(
                (key.left() + 4, key.center().y()), (key.left() + 22, key.center().y()), theme.accent, 2, curve.dashed
            )
            brush.text(key.adjusted(26, 0, 0, 0), curve.label)
            right = key.left()
    return Touchable()


def paint_histogram(brush: Brush, rect: QRectF, chart: Histogram) -> Touchable:
    if not len(chart.values):
        return paint_nothing_yet(brush, rect, f"No {chart.x_label} yet")
    theme, low, high = brush.theme, float(chart.values.min()), float(chart.values.max())
    pad = (high - low) * 0.04 if high - low > 1e-9 * abs(high) else abs(high) * 0.5 or 1
    edges = np.linspace(low - pad, high + pad, 31)
    counts = np.histogram(chart.values, edges)[0]
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 10, -8, -36), 0, counts.max() * 1.12, whole=True)
    x_of = paint_base_axis(brush, plot, edges[0], edges[-1], chart.x_label)
    alerts = (
        np.histogram(chart.values[chart.values > chart.threshold.value], edges)[0] if chart.threshold else 0 * counts
    )
    for heights, fill in ((counts, colour(theme.accent, 0.55)), (alerts, colour(theme.alert))):
        for left, right, height in zip(x_of(edges[:-1]), x_of(edges[1:]), heights, strict=True):
            if height:
                top = min(y_of(height), plot.bottom() - 3)  # a lone stray stays visible
                brush.painter.fillRect(QRectF(left, top, right - left - 1, plot.bottom() - top), fill)
    for guide in chart.guides:
        if edges[0] <= guide <= edges[-1]:
            brush.line((x_of(guide), plot.top()), (x_of(guide), plot.bottom()), theme.ink, 1.3, dashed=True)
    if chart.focus is not None:
        brush.line((x_of(chart.focus), plot.top()), (x_of(chart.focus), plot.bottom()), theme.accent, 2.4)
    slider = Slider(chart.threshold, x_of, horizontal=False) if chart.threshold else None
    if slider:
        paint_slider(brush, plot, slider)
    return Touchable(slider)
