"""Points in their classes' colours and shapes, on a plane or in lanes along a line."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.embedding import Embedding
from playground.data.dataset import Array
from playground.engine.frame import Viewport
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, text_width
from playground.ui.paint.points import paint_glyphs, radius_for
from playground.ui.views.common import Touchable, paint_base_axis, paint_value_axis

GOLDEN = 0.618034  # its multiples spread evenly over a lane, with no pattern to see
LEAST_LANE = 13


def paint_embedding(brush: Brush, rect: QRectF, chart: Embedding) -> Touchable:
    body = rect.adjusted(0, 6, -8, -36)
    heights, plot = _plane(brush, body, chart) if chart.coordinates.shape[1] > 1 else _lanes(brush, body, chart)
    x_of = paint_base_axis(brush, plot, *_span(chart.coordinates[:, 0]), chart.names[0])
    pixels = np.column_stack([x_of(chart.coordinates[:, 0]), heights])
    radius = round(radius_for(len(pixels)) * (0.75 if plot.height() > 220 else 0.55), 1)
    groups, no = chart.groups, np.zeros(len(pixels), bool)
    extent = Viewport(width=int(rect.right()), height=int(rect.bottom()))
    paint_glyphs(brush, pixels, (groups, groups, no, no, no, no), radius, extent)
    if chart.focus is not None:
        brush.use(brush.theme.accent, 2.2).drawEllipse(QPointF(*pixels[chart.focus]), radius + 5, radius + 5)
    return Touchable()


def _span(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    pad = (high - low) * 0.05 if high - low > 1e-9 * abs(high) else abs(high) * 0.5 or 1
    return low - pad, high + pad


def _plane(brush: Brush, body: QRectF, chart: Embedding) -> tuple[Array, QRectF]:
    """Each point's height in pixels, and the room for the points."""
    y_of, plot = paint_value_axis(brush, body.adjusted(17, 0, 0, 0), *_span(chart.coordinates[:, 1]))
    brush.painter.save()
    brush.painter.translate(body.left(), body.center().y())
    brush.painter.rotate(-90)
    brush.text(QRectF(-body.height() / 2, 0, body.height(), 15), chart.names[1], brush.theme.muted, align=CENTRE)
    brush.painter.restore()
    return y_of(chart.coordinates[:, 1]), plot


def _lanes(brush: Brush, body: QRectF, chart: Embedding) -> tuple[Array, QRectF]:
    present, lanes = np.unique(chart.groups, return_inverse=True)
    pitch = body.height() / len(present)
    names = [chart.classes[group] if group >= 0 else "" for group in present] if pitch >= LEAST_LANE else []
    gutter = min(max(map(text_width, names), default=0) + 9, body.width() / 3)
    plot = body.adjusted(gutter, 0, 0, 0)
    middles = plot.top() + pitch * (np.arange(len(present)) + 0.5)
    for y in middles:
        brush.line((plot.left(), y), (plot.right(), y), brush.theme.border)
    for name, y in zip(names, middles, strict=False):
        brush.text(QRectF(body.left(), y - 8, gutter - 6, 16), name, align=RIGHT)
    offsets = (np.arange(len(lanes)) * GOLDEN % 1 - 0.5) * min(0.6 * pitch, 44)
    return middles[lanes] + offsets, plot
