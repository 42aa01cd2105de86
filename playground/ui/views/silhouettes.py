"""A silhouette plot: a blade for each cluster, and the mean across them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.silhouettes import Silhouettes
from playground.ui.paint.brush import RIGHT, Brush, colour, kept_inside, paragraph_height, polygon, tag_rect, wrapped
from playground.ui.views.common import Touchable, Zone, paint_base_axis
from playground.wording import count, num

GUTTER = 20


def paint_silhouettes(brush: Brush, rect: QRectF, chart: Silhouettes) -> Touchable:
    theme, touchable = brush.theme, Touchable()
    if not len(chart.values):
        lines = wrapped(chart.instead, rect.width() - 40)
        corner = QPointF(rect.left() + 20, rect.center().y() - paragraph_height(lines) / 2)
        brush.paragraph(corner, lines, rect.width() - 40, theme.muted)
        return touchable
    plot, groups = rect.adjusted(GUTTER, 18, -10, -36), np.unique(chart.groups).tolist()
    x_of = paint_base_axis(brush, plot, min(float(chart.values.min()), -0.1), 1, "each point's silhouette")
    gap = min(4, 0.15 * plot.height() / len(groups))
    each, top, labelled_to = (plot.height() - gap * len(groups)) / len(chart.values), plot.top(), -np.inf
    for group in groups:
        members = np.flatnonzero(chart.groups == group)
        values, band = np.sort(chart.values[members])[::-1], QRectF(plot.left(), top, plot.width(), each * len(members))
        shown = values[np.linspace(0, len(values) - 1, min(len(values), int(band.height()) + 2)).round().astype(int)]
        ys = np.repeat(np.linspace(band.top(), band.bottom(), len(shown) + 1), 2)
        blade = np.column_stack([x_of(np.r_[0, np.repeat(shown, 2), 0]), ys])
        brush.use(None, fill=colour(theme.group(group), 0.85)).drawPolygon(polygon(blade))
        if (label := QRectF(rect.left(), band.center().y() - 6, GUTTER - 4, 12)).top() >= labelled_to:
            brush.text(label, str(group + 1), align=RIGHT)
            labelled_to = label.bottom()
        text = f"Cluster {group + 1}: {count(len(members), 'point')}, mean {num(values.mean())}"
        touchable.zones.append(Zone(band, text, replace(chart.points, at=chart.points.at[members])))
        top = band.bottom() + gap
    mean = float(chart.values.mean())
    brush.line((x_of(0), plot.top()), (x_of(0), plot.bottom()), theme.muted)
    brush.line((x_of(mean), plot.top()), (x_of(mean), plot.bottom()), theme.ink, 1.6, dashed=True)
    text = f"mean {num(mean)}"
    brush.tag(kept_inside(tag_rect(x_of(mean), plot.top() - 9, text, bold=True), rect), text, bold=True)
    return touchable
