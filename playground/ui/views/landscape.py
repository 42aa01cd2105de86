"""A surface, its points and a cutting plane, seen from a fixed camera without perspective."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.landscape import Landscape
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, Brush, colour, kept_inside, path_of, polygon, tag_rect, wrapped
from playground.ui.paint.points import radius_for
from playground.ui.views.common import Touchable
from playground.ui.views.strips import paint_class_points

TURN = np.radians(24)
DEPTH = 0.085  # how far up the picture half the floor's depth goes, as a share of the picture's height
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
NOTE = 15


class Camera:
    """Fits the floor, and the heights of the surface, the points and the plane, into `rect`."""

    def __init__(self, rect: QRectF, chart: Landscape) -> None:
        mesh = chart.surface.reshape(-1, 3)
        low, high = mesh.min(axis=0), mesh.max(axis=0)
        self.middle, self.reach = (low + high)[:2] / 2, np.where(high > low, high - low, 1)[:2] / 2
        self.corners = self.middle + SQUARE * self.reach
        heights = np.concatenate([mesh[:, 2], chart.points[:, 2], plane_height(chart, self.corners)])
        self.bottom, self.span = heights.min(), np.ptp(heights) or 1
        cos, sin = np.cos(TURN), np.sin(TURN)
        self.across = np.array([cos, sin]) * rect.width() / 2 / (cos + sin)
        self.away = np.array([-sin, cos]) * rect.height() * DEPTH
        rim = np.abs(self.away).sum()
        self.foot, self.rise = (rect.center().x(), rect.bottom() - rim), rect.height() - 2 * rim

    def __call__(self, places: Array) -> Array:
        floor, up = (places[:, :2] - self.middle) / self.reach, (places[:, 2] - self.bottom) / self.span
        return np.column_stack([self.foot[0] + floor @ self.across, self.foot[1] - floor @ self.away - up * self.rise])


def plane_height(chart: Landscape, xy: Array) -> Array:
    return np.zeros(len(xy)) if chart.plane is None else chart.plane[0] + xy @ chart.plane[1:]


def paint_landscape(brush: Brush, rect: QRectF, chart: Landscape) -> Touchable:
    theme = brush.theme
    lines = [(text, rank) for rank, note in enumerate(chart.notes) for text in wrapped(note, rect.width())]
    notes_top = rect.bottom() - NOTE * len(lines)
    for row, (text, rank) in enumerate(lines):
        line = QRectF(rect.left(), notes_top + row * NOTE, rect.width(), NOTE)
        brush.text(line, text, theme.muted if rank else theme.ink, align=CENTRE)
    picture = QRectF(rect.left(), rect.top(), rect.width(), notes_top - rect.top())
    camera = Camera(picture.adjusted(8, 6, -8, -12), chart)
    floor = camera(np.column_stack([camera.corners, np.full(4, camera.bottom)]))
    brush.use(theme.border, fill=colour(theme.neutral, 0.07)).drawPolygon(polygon(floor))
    wires = [*chart.surface, *chart.surface.transpose(1, 0, 2)[::3]]
    brush.use(colour(theme.neutral, 0.4), 1 / theme.weight).drawPath(path_of(map(camera, wires)))

    # What lies behind the plane is painted first, so that the plane veils it.
    pixels, radius = camera(chart.points), min(0.8 * radius_for(len(chart.points)), 3 if rect.height() < 260 else 5)
    sheet = camera(np.column_stack([camera.corners, plane_height(chart, camera.corners)]))
    (a, b), (c, d) = sheet[1] - sheet[0], sheet[3] - sheet[0]
    behind = (chart.points[:, 2] < plane_height(chart, chart.points[:, :2])) == (a * d < b * c)
    paint_class_points(brush, rect, pixels[behind], chart.groups[behind], radius)
    if chart.plane is not None:
        brush.use(theme.accent, 1.3, fill=colour(theme.accent, 0.16)).drawPolygon(polygon(sheet))
        brush.use(theme.ink, 1.8).drawPath(path_of(map(camera, chart.seam)))
    paint_class_points(brush, rect, pixels[~behind], chart.groups[~behind], radius)
    for x, y in pixels[list(chart.focus)].tolist():
        brush.use(theme.accent, 2).drawEllipse(QPointF(x, y), radius + 5, radius + 5)

    for label, (x, y) in zip(chart.axis_labels, (floor[:2].mean(axis=0), floor[1:3].mean(axis=0)), strict=True):
        place = tag_rect(x, y + 13, label, most=0.42 * rect.width())
        brush.text(kept_inside(place, picture), label, theme.muted, align=CENTRE)
    return Touchable()
