"""Paths: a line for each quantity, the largest of them coloured and named at the right."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.paths import Paths
from playground.ui.paint.axes import ticks
from playground.ui.paint.brush import CENTRE, Brush, colour, polygon, tag_rect, text_width
from playground.ui.views.common import Scale, Touchable, Zone, paint_value_axis
from playground.wording import num

NAME_ROW = 15


def paint_paths(brush: Brush, rect: QRectF, chart: Paths) -> Touchable:
    theme, now, touchable = brush.theme, chart.values[-1], Touchable()
    gutter = min(max(map(text_width, chart.names)) + 18, rect.width() * 0.3)
    low, high = min(float(chart.values.min()), 0), max(float(chart.values.max()), 0)
    pad = 0.06 * (high - low) if high - low > 1e-200 else 1
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 22, -gutter, -36), low - pad, high + pad)
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), 16), chart.measure, theme.muted)
    xs = _paint_x_axis(brush, plot, chart)[: len(chart.values)]
    brush.line((plot.left(), y_of(0)), (plot.right(), y_of(0)), theme.neutral)

    room = max(min(int(plot.height() // NAME_ROW), len(theme.groups)), 1)
    named = [line for line in np.argsort(-np.abs(now), kind="stable")[:room].tolist() if now[line]]
    for line in np.flatnonzero(chart.values.any(axis=0))[:300].tolist():
        pen = brush.use(theme.group(line), 2) if line in named else brush.use(colour(theme.neutral, 0.7))
        pen.drawPolyline(polygon(np.column_stack([xs, y_of(chart.values[:, line])])))
    named.sort(key=lambda line: -now[line])
    for line, y in zip(named, _spaced([y_of(now[line]) for line in named], plot.bottom()), strict=True):
        ink, tip = theme.group(line), (xs[-1], y_of(now[line]))
        brush.line(tip, (plot.right(), tip[1]), colour(ink, 0.3))
        brush.line((plot.right(), tip[1]), (plot.right() + 12, y), colour(ink, 0.5))
        brush.use(None, fill=ink).drawEllipse(QPointF(*tip), 3, 3)
        label = QRectF(plot.right() + 14, y - NAME_ROW / 2, gutter - 14, NAME_ROW)
        brush.text(label, chart.names[line], ink)
        touchable.zones.append(Zone(label, f"{chart.names[line]}: {num(now[line])}"))
    return touchable


def _paint_x_axis(brush: Brush, plot: QRectF, chart: Paths) -> np.ndarray:
    """Returns the pixel of each x."""
    along = np.log10(chart.x) if chart.log else chart.x
    x_of = Scale(along[0], along[-1], plot.left(), plot.right())
    marked = ticks(along.min(), along.max(), plot.width() / 45, least_step=1)
    if chart.log:
        marked = [(power, num(10.0**power)) for power, _ in marked]
        marked = marked if len(marked) > 1 else [(math.log10(x), num(x)) for x in chart.x[[0, -1]]]
    for value, text in marked:
        brush.text(tag_rect(x_of(value), plot.bottom() + 10, text), text, brush.theme.muted, align=CENTRE)
    label = QRectF(plot.left() - 20, plot.bottom() + 19, plot.width() + 40, 15)
    brush.text(label, chart.x_label, brush.theme.muted, align=CENTRE)
    return np.asarray(x_of(along))


def _spaced(wanted: list[float], bottom: float) -> list[float]:
    """Rising pixel rows, pushed apart until the names do not touch."""
    rows = NAME_ROW * np.arange(len(wanted))
    pushed_down = np.maximum.accumulate(np.array(wanted) - rows) + rows
    return list(np.minimum(pushed_down, bottom - rows[::-1]))
