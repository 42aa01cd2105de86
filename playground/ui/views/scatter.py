"""Points about a zero line."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen

from playground.core.charts.scatter import Scatter
from playground.ui.paint.brush import Brush, colour, polygon, text_width
from playground.ui.views.common import Touchable, paint_base_axis, paint_value_axis


def paint_scatter(brush: Brush, rect: QRectF, chart: Scatter) -> Touchable:
    theme, reach = brush.theme, 1.08 * chart.reach or 1
    low, high = float(chart.x.min()), float(chart.x.max())
    pad = (high - low) * 0.04 if high - low > 1e-9 * abs(high) else max(abs(high) * 0.5, reach)
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 9, -8, -36), -reach, reach)
    x_of = paint_base_axis(brush, plot, low - pad, high + pad, chart.label)
    brush.line((plot.left(), y_of(0)), (plot.right(), y_of(0)), theme.muted)
    dot = QPen(colour(theme.accent, 0.75), 5.5 if len(chart.x) <= 150 else 3.5)
    dot.setCapStyle(Qt.PenCapStyle.RoundCap)
    brush.painter.setPen(dot)
    brush.painter.drawPoints(polygon(np.column_stack([x_of(chart.x), y_of(chart.y)])))
    if chart.line is not None:
        pixels = np.column_stack([x_of(chart.line[:, 0]), y_of(chart.line[:, 1].clip(-reach, reach))])
        brush.use(theme.alert, 2.2).drawPolyline(polygon(pixels))
        key = QRectF(0, plot.top() - 6, text_width(chart.line_label) + 32, 17)
        key.moveRight(plot.right())
        brush.box(key, colour(theme.card, 0.85), radius=3)
        brush.line((key.left() + 4, key.center().y()), (key.left() + 22, key.center().y()), theme.alert, 2.2)
        brush.text(key.adjusted(26, 0, 0, 0), chart.line_label)
    return Touchable()
