"""Curves and histograms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Curve, Curves, Histogram
from playground.data.dataset import Array
from playground.ui.paint.brush import Brush, colour, polygon, text_width
from playground.ui.views.common import (
    Slider,
    Ticks,
    Touchable,
    Zone,
    paint_base_axis,
    paint_nothing_yet,
    paint_slider,
    paint_value_axis,
)
from playground.wording import num, percent

KEY_ROW, KEY_LINE, MOST_KEY_ROWS = 16, 26, 3
MOST_DOTS = 20


def paint_curves(brush: Brush, rect: QRectF, chart: Curves) -> Touchable:
    curves = [curve for curve in map(_without_gaps, chart.curves) if len(curve.x)]
    if not curves:
        return paint_nothing_yet(brush, rect, f"No {chart.x_label} yet")
    theme, factor = brush.theme, 100 if chart.percent else 1
    xs, ys = (np.concatenate([getattr(curve, axis) for curve in curves]) for axis in "xy")
    low, high = _y_range(chart, ys)
    room = rect.adjusted(0, 9 + _paint_legend(brush, rect, chart.y_label, curves), -8, -36)
    whole = not ((ys % 1).any() or chart.y_range)
    y_of, plot = paint_value_axis(brush, room, low * factor, high * factor, "%" * chart.percent, whole)
    x_of = _paint_x_axis(brush, plot, chart, xs)
    if chart.diagonal:
        brush.line((plot.left(), plot.bottom()), (plot.right(), plot.top()), theme.neutral, dashed=True)

    placed = [np.column_stack([x_of(curve.x), y_of(curve.y * factor).clip(-1e5, 1e5)]) for curve in curves]
    cursor = rect.right() if chart.cursor is None else float(np.clip(x_of(chart.cursor), plot.left(), plot.right()))
    for curve, pixels in zip(curves, placed, strict=True):
        for left, right, opacity in ((rect.left(), cursor + 1, 1), (cursor + 1, rect.right(), 0.3)):
            if right > left:
                with brush.within(QRectF(left, plot.top() - 4, right - left, plot.height() + 8)):
                    ink, shifted = colour(_ink(brush, curve), opacity), pixels - [left, plot.top() - 4]
                    brush.use(ink, 2, curve.dashed).drawPolyline(polygon(shifted))
                    for x, y in shifted.tolist() if len(pixels) <= MOST_DOTS else ():
                        brush.use(None, fill=ink).drawEllipse(QPointF(x, y), 2.8, 2.8)
    if chart.cursor is not None:
        brush.line((cursor, plot.top() - 5), (cursor, plot.bottom()), theme.ink)
    if chart.spot is not None:
        centre = QPointF(x_of(chart.spot[0]), y_of(chart.spot[1] * factor))
        brush.use(theme.card, 1.5, fill=theme.alert).drawEllipse(centre, 5.5, 5.5)
    linked = [(curve, pixels) for curve, pixels in zip(curves, placed, strict=True) if len(curve.steps)]
    reach = plot.adjusted(-6, -6, 6, 6)
    return Touchable(zones=[Zone(reach, "", nearest=partial(_nearest_point, chart, linked))] if linked else [])


def _without_gaps(curve: Curve) -> Curve:
    x, y, steps = np.asarray(curve.x, float), np.asarray(curve.y, float), np.asarray(curve.steps, int)
    kept = np.isfinite(x) & np.isfinite(y)
    return replace(curve, x=x[kept], y=y[kept], steps=steps[kept] if len(steps) else ())


def _y_range(chart: Curves, ys: Array) -> tuple[float, float]:
    if chart.y_range:
        return chart.y_range
    if chart.percent:
        return max(np.floor(ys.min() * 4 - 0.01), 0) / 4, 1
    return min(ys.min(), 0), ys.max() or 1


def _ink(brush: Brush, curve: Curve) -> str:
    if curve.group is None:
        return brush.theme.accent
    is_class = brush.colours is not None and curve.group < len(brush.colours)
    return brush.group(curve.group) if is_class else brush.theme.group(curve.group)


def _paint_x_axis(brush: Brush, plot: QRectF, chart: Curves, xs: Array) -> Callable[[Any], Any]:
    """Returns the function from values to pixels."""
    xs = np.append(xs, list(chart.x_ticks))
    low, high = chart.x_range or (xs.min(), xs.max())
    log, whole = chart.log_x and low > 0, not ((xs % 1).any() or (chart.x_range and high - low <= 1))
    named = sorted(chart.x_ticks.items()) or (_log_ticks(low, high) if log else [])

    def along(values: Any) -> Any:
        return np.log10(np.maximum(values, low)) if log else values

    start, end = along(low), along(high)
    if whole and not (named or chart.x_range):  # a count, which starts at 1
        start, end = min(start, 1), max(end, 2)
    pad = (end - start) * 0.06 * bool(chart.x_ticks) if end > start else abs(end) / 2 or 1
    marked = [(along(value), text) for value, text in named]
    scale = paint_base_axis(brush, plot, start - pad, end + pad, chart.x_label, whole, marked)
    return lambda values: scale(along(values))


def _log_ticks(low: float, high: float) -> Ticks:
    """Powers of ten, with the twos and fives between them if there are few."""
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
    values = np.outer(powers, [1] if high > 300 * low else [1, 2, 5]).ravel()
    values = values[(values > low * 0.999) & (values < high * 1.001)]
    return [(value, num(value)) for value in (values if len(values) > 1 else (low, high))]


def _paint_legend(brush: Brush, rect: QRectF, y_label: str, curves: Sequence[Curve]) -> float:
    """Above the plot, where it can hide no curve and does not move as they grow. Returns the height taken."""
    left, row = rect.left(), 0
    if y_label:
        brush.text(QRectF(left, rect.top(), rect.width(), KEY_ROW), f"↑ {y_label}", brush.theme.muted)
        left += text_width(f"↑ {y_label}") + 12
    keys = {curve.label: curve for curve in curves if curve.label} if len(curves) > 1 else {}
    for number, (label, curve) in enumerate(keys.items(), 1):
        width = min(KEY_LINE + text_width(label), rect.width())
        if left + width > rect.right():
            left, row = rect.left(), row + 1
        key = QRectF(left, rect.top() + row * KEY_ROW, width, KEY_ROW)
        if row == MOST_KEY_ROWS - 1 and number < len(keys):
            brush.text(QRectF(left, key.top(), 120, KEY_ROW), f"and {len(keys) - number + 1} more", brush.theme.muted)
            break
        middle = key.center().y()
        brush.line((left + 2, middle), (left + KEY_LINE - 5, middle), _ink(brush, curve), 2, curve.dashed)
        brush.text(key.adjusted(KEY_LINE, 0, 1, 0), label)
        left += width + 10
    return (row + 1) * KEY_ROW - 2 if y_label or keys else 0


def _nearest_point(chart: Curves, linked: Sequence[tuple[Curve, Array]], spot: QPointF) -> Zone:
    # Along an axis of steps or settings, where the mouse is across says more than how high it is.
    weights = [1, 1 if chart.y_label and chart.x_range else 0.2]
    gaps = [np.hypot(*((pixels - [spot.x(), spot.y()]) * weights).T) for _, pixels in linked]
    which = int(np.argmin([gap.min() for gap in gaps]))
    (curve, pixels), point = linked[which], gaps[which].argmin()
    x, y = float(curve.x[point]), float(curve.y[point])
    value, place = percent(y) if chart.percent else num(y), chart.x_ticks.get(x, num(x))
    text = f"{curve.label or chart.y_label} {value} at {place}. Click to go there.".strip()
    return Zone(QRectF(pixels[point, 0] - 5, pixels[point, 1] - 5, 10, 10), text, step=int(curve.steps[point]))


def paint_histogram(brush: Brush, rect: QRectF, chart: Histogram) -> Touchable:
    if not len(chart.values):
        return paint_nothing_yet(brush, rect, "The histogram fills as the run goes on")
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
