"""A loss surface: its contours, its lowest point, and the path so far."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from playground.core.charts.loss_surface import REACH, LossSurface
from playground.data.dataset import Array
from playground.ui.paint.axes import ticks
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, kept_inside, path_of, polygon, tag_rect, text_width
from playground.ui.theme import mixed
from playground.ui.views.common import Touchable, Zone, paint_base_axis
from playground.wording import vector

SHORTEST_ARROW = 24
BASIN_TINT = 0.045


def paint_loss_surface(brush: Brush, rect: QRectF, chart: LossSurface) -> Touchable:
    terrain, theme = chart.terrain, brush.theme
    room = rect.adjusted(0, 18, -6, -35)
    (x, y), radii = terrain.centre.tolist(), terrain.radii
    spans = (radii[1], REACH[1] * radii[1])  # the least and the most that may be shown
    texts = [text for span in spans for _, text in ticks(y - span, y + span, max(room.height() / 36, 4))]
    room.setLeft(room.left() + 23 + max(map(text_width, texts), default=0))
    zoom = min(room.width(), room.height()) / (2 * radii)
    half = np.minimum([room.width() / 2, room.height() / 2], np.multiply(REACH, radii * zoom))
    if half.min() < 10:
        return Touchable()
    plot = QRectF(room.center().x() - half[0], room.top(), 2 * half[0], 2 * half[1])

    def pixels(weights: Array) -> Array:
        return (half + (weights - terrain.centre) * zoom * [1, -1]).clip(-1e4, 1e4)

    brush.text(QRectF(rect.left(), rect.top(), plot.right() - rect.left(), 16), chart.note, theme.muted, align=RIGHT)
    paint_base_axis(brush, plot, x - half[0] / zoom[0], x + half[0] / zoom[0], terrain.labels[0])
    for value, text in ticks(y - half[1] / zoom[1], y + half[1] / zoom[1], max(plot.height() / 36, 4)):
        place = QRectF(plot.left() - 84, plot.center().y() - (value - y) * zoom[1] - 8, 80, 16)
        brush.text(place, text, theme.muted, align=RIGHT)
    brush.painter.save()
    brush.painter.translate(rect.left() + plot.left() - room.left(), rect.top() + plot.height() + 44)
    brush.painter.rotate(-90)
    brush.text(QRectF(0, 0, plot.height() + 44, 15), terrain.labels[1], theme.muted, align=CENTRE)
    brush.painter.restore()

    with brush.within(plot) as inside:
        _paint_basins(brush, [path_of(map(pixels, outlines)) for outlines in terrain.basins])
        path = pixels(chart.path)
        if terrain.lowest is not None:
            _paint_lowest(brush, inside, pixels(terrain.lowest), path[0])
        _paint_path(brush, path)
        if chart.heading is not None:
            _paint_arrow(brush, path[-1], (chart.heading - chart.path[-1]) * zoom * [1, -1])
        brush.use(theme.card, 1.5, fill=theme.alert).drawEllipse(QPointF(*path[-1]), 5.5, 5.5)
    brush.box(plot, None, theme.border, radius=0)
    return Touchable(zones=[Zone(plot, f"Each contour joins weights of equal loss. Now at {vector(chart.path[-1])}.")])


def _paint_basins(brush: Brush, basins: list[QPainterPath]) -> None:
    """Each lies inside the last. Opaque fills with hard edges are much the faster, and the contours cover the edges."""
    theme = brush.theme
    brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for depth, basin in enumerate(basins, 1):
        brush.painter.fillPath(basin, mixed(theme.card, theme.accent, 1 - (1 - BASIN_TINT) ** depth))
    brush.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for basin in basins:
        brush.use(colour(theme.accent, 0.4), 1 / theme.weight).drawPath(basin)


def _paint_lowest(brush: Brush, bounds: QRectF, spot: Array, start: Array) -> None:
    x, y = spot.tolist()
    brush.use(brush.theme.ink, 1.5).drawLines([QLineF(x - 8, y, x + 8, y), QLineF(x, y - 8, x, y + 8)])
    label = kept_inside(tag_rect(x, y + (19 if start[1] < y else -19), "lowest"), bounds)
    brush.text(label, "lowest", align=CENTRE)


def _paint_path(brush: Brush, path: Array) -> None:
    path = path[np.append(True, np.diff(path.round(), axis=0).any(axis=1))]  # a long run ends in steps too small to see
    brush.use(brush.theme.alert, 1.8 if len(path) < 80 else 1).drawPolyline(polygon(path))
    for x, y in path[:60].tolist():
        brush.use(None, fill=brush.theme.alert).drawEllipse(QPointF(x, y), 2.4, 2.4)


def _paint_arrow(brush: Brush, tail: Array, along: Array) -> None:
    if length := np.hypot(*along):
        unit = along / length
        tip, side = tail + unit * np.clip(length, SHORTEST_ARROW, 1e4), unit[::-1] * [4.5, -4.5]
        brush.line(tail, tip - 6 * unit, brush.theme.ink, 2)
        head = np.array([tip, tip - 10 * unit + side, tip - 10 * unit - side])
        brush.use(None, fill=brush.theme.ink).drawPolygon(polygon(head))
