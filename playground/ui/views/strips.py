"""Points along one axis, in a lane for each class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.strips import Strips
from playground.data.dataset import Array
from playground.engine.frame import Viewport
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, kept_inside, tag_rect, text_width
from playground.ui.paint.points import paint_glyphs, radius_for
from playground.ui.views.common import Scale, Touchable, paint_base_axis

GOLDEN = 0.6180339887  # its multiples spread evenly, and give a point the same place in its lane at every step


def paint_strips(brush: Brush, rect: QRectF, chart: Strips) -> Touchable:
    theme, lanes = brush.theme, len(chart.names)
    named = (rect.height() - 54) / lanes >= 13
    gutter = min(max(map(text_width, chart.names)) + 10, rect.width() / 4) if named else 6
    plot = rect.adjusted(gutter, 18, -8, -36)
    marked = [at for each in chart.dividers for at in (each.value, each.value + each.low, each.value + each.high)]
    shown = np.append(chart.values, marked)
    pad = 0.05 * np.ptp(shown) if np.ptp(shown) > 1e-9 * np.abs(shown).max() else max(1, 1e-3 * abs(shown[0]))
    x_of = paint_base_axis(brush, plot, shown.min() - pad, shown.max() + pad, chart.x_label)
    y_of = Scale(-0.5, lanes - 0.5, plot.bottom(), plot.top())
    for lane, name in enumerate(chart.names):
        brush.line((plot.left(), y_of(lane - 0.5)), (plot.right(), y_of(lane - 0.5)), theme.border)
        if named:
            brush.text(QRectF(rect.left(), y_of(lane) - 8, gutter - 6, 16), name, align=RIGHT)
    _paint_dividers(brush, plot, chart, x_of)

    heights = chart.groups + 0.66 * (np.arange(len(chart.values)) * GOLDEN % 1 - 0.5)
    pixels = np.column_stack([x_of(chart.values), y_of(heights)])
    radius = min(0.8 * radius_for(len(pixels)), max(round(plot.height() / lanes / 8), 2.6))
    paint_class_points(brush, rect, pixels, chart.groups, radius)
    ringed = pixels[list(chart.focus)].tolist()
    if len(ringed) == 2:
        brush.line(ringed[0], ringed[1], theme.accent, 2)
    for x, y in ringed:
        brush.use(theme.accent, 2).drawEllipse(QPointF(x, y), radius + 5, radius + 5)
    return Touchable()


def paint_class_points(brush: Brush, rect: QRectF, pixels: Array, groups: Array, radius: float) -> None:
    """With the shapes and colours that the classes have on the canvas."""
    classes, no = groups if brush.colours is None else brush.colours[groups], np.zeros(len(groups), bool)
    bounds = Viewport(width=int(rect.right()), height=int(rect.bottom()))
    paint_glyphs(brush, pixels, (classes, classes, no, no, no, no), radius, bounds)


def _paint_dividers(brush: Brush, plot: QRectF, chart: Strips, x_of: Scale) -> None:
    right = -np.inf
    for divider in chart.dividers:
        x, low, high = x_of(divider.value + np.array([0, divider.low, divider.high])).tolist()
        brush.painter.fillRect(QRectF(low, plot.top(), high - low, plot.height()), colour(brush.theme.neutral, 0.16))
        for edge in {low, high} - {x}:
            brush.line((edge, plot.top()), (edge, plot.bottom()), brush.theme.muted, dashed=True)
        brush.line((x, plot.top()), (x, plot.bottom()), brush.theme.ink, 1.6)
        label = kept_inside(tag_rect(x, plot.top() - 9, divider.label), plot.adjusted(-6, -18, 8, 0))
        if label.left() >= right:
            brush.text(label, divider.label, align=CENTRE)
            right = label.right()
