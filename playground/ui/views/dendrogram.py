"""A dendrogram, and the line that cuts it."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from playground.core.charts import Dendrogram
from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.views.common import (
    Scale,
    Slider,
    Touchable,
    paint_slider,
    paint_value_axis,
)


def paint_dendrogram(brush: Brush, rect: QRectF, chart: Dendrogram) -> Touchable:
    theme, leaves = brush.theme, len(chart.leaves)
    named = leaves * (max(map(text_width, chart.leaves[:60])) + 4) < rect.width() - 45
    y_of, plot = paint_value_axis(brush, rect.adjusted(0, 9, -4, -18), 0, chart.top * 1.12 or 1)
    x_of = Scale(-0.5, leaves - 0.5, plot.left() + 2, plot.right())
    for leaf, name in enumerate(chart.leaves if named else ()):
        brush.text(QRectF(x_of(leaf) - 20, plot.bottom() + 2, 40, 15), name, theme.muted, align=CENTRE)
    if not named:
        brush.text(
            QRectF(plot.left(), plot.bottom() + 2, plot.width(), 15), f"{leaves:,} points", theme.muted, align=CENTRE
        )
    links = np.column_stack([(x_of, y_of, x_of, y_of, y_of)[part](chart.links[:, part]) for part in range(5)])

    def strokes(chosen: np.ndarray) -> list[QLineF]:
        return [
            line
            for left, left_y, right, right_y, y in chosen.tolist()
            for line in (QLineF(left, left_y, left, y), QLineF(left, y, right, y), QLineF(right, y, right, right_y))
        ]

    hues = np.where(chart.link_groups < 0, -1, chart.link_groups % len(theme.groups))
    for hue in np.unique(hues).tolist():
        brush.use(theme.group(hue), 1.7 if leaves <= 120 else 1).drawLines(strokes(links[hues == hue]))
    if chart.focus is not None:
        brush.use(theme.ink, 3).drawLines(strokes(links[[chart.focus]]))
    slider = Slider(chart.cut, y_of, horizontal=True) if chart.cut else None
    if slider:
        paint_slider(brush, plot, slider)
    return Touchable(slider)
