"""The view in three dimensions. It is projected here and painted from back to front, so it needs no OpenGL.

Charts place things in a cube from −1 to 1, which is seen without perspective.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QPainter

from playground.core.charts.surfaces import Spatial
from playground.textbook.arrays import Array
from playground.ui.charts.meshes import SIDES, lines_along, normals_of, quads_of
from playground.ui.charts.points import MOST_RINGS, selected
from playground.ui.paint.arrays import draw_lines, fill_polygons, polygon
from playground.ui.paint.brush import CENTRE, Brush, colour, kept_inside, text_width
from playground.ui.paint.points import Glyphs, paint_glyphs, radius_for
from playground.ui.plotting.axes import NO_AXIS
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.style import Ink

LEFT, RIGHT, ABOVE, BELOW = 30, 16, 5, 27  # pixels round the cube, for its ticks and names
WIDEST, TALLEST = 2.6, 1.2  # how far the picture may be stretched to fill its box
DIAGONAL = 2**0.5
SHORT = 170  # a plot under this height has room for one line of notes
FAR = 1e6  # in the cube's units
HAIRLINE = 0  # the width of pen that is much the fastest


class Space:
    """Lays a plot out for a chart, and projects. `ends` are the cube's lowest and highest corner, in the data's units.

    `labels` name the three axes. `azimuth` is in degrees, before the reader turns it.
    """

    def __init__(
        self, plot: Plot, chart: Spatial, ends: Array, labels: Sequence[str], azimuth: float, keys: Sequence[Key] = ()
    ) -> None:
        self.plot, self.ends, self.labels = plot, ends, labels
        upright = Key(f"↑ {labels[2]}", look="note")
        if plot.height() < SHORT and upright.width + sum(key.width + 10 for key in keys) > plot.width():
            keys = ()
        plot.axes(NO_AXIS, NO_AXIS, [upright, *keys])
        plot.box.turns = True
        azimuth, elevation = np.radians([azimuth - chart.turn[0], chart.elevation + chart.turn[1]])
        self.right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
        self.away = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        self.up = np.sin(elevation) * self.away + [0, 0, np.cos(elevation)]
        self.towards = np.cross(self.right, self.up)  # the eye

        # Room is left for the floor's diagonal, so that the picture keeps its size as it turns.
        size = np.array([plot.box.width(), plot.box.height()]).clip(1)
        room = (size - [LEFT + RIGHT, ABOVE + BELOW]).clip(1)
        across, up = room / 2 / [DIAGONAL, DIAGONAL * np.sin(elevation) + np.cos(elevation)]
        scales = np.array([min(across, WIDEST * up), min(up, TALLEST * across)])
        self._onto_box = np.column_stack([self.right, self.up]) * scales / size
        self._middle = ([LEFT, BELOW] + room / 2) / size

    def in_units(self, places: Array) -> Array:
        """From the data's units to the cube's."""
        low, high = self.ends
        return (2 * (places - low) / (high - low) - 1).clip(-FAR, FAR)

    def in_data(self, units: Array) -> Array:
        low, high = self.ends
        return low + (units + 1) / 2 * (high - low)

    def on_box(self, units: Array) -> tuple[Array, Array]:
        """The plot's x and y for (n, 3) places."""
        x, y = (self._middle + units[:, :3] @ self._onto_box).T
        return x, y

    def pixels(self, units: Array) -> Array:
        """As the box is now panned and zoomed. Any coordinates after the third are ignored."""
        (left, right), (bottom, top) = self.plot.box.viewRange()
        zoom = np.array([self.plot.box.width() / (right - left), self.plot.box.height() / (bottom - top)])
        projection = np.zeros((2, units.shape[-1]))
        projection[:, :3] = (self._onto_box * zoom).T
        pixels = projection @ units.reshape(-1, units.shape[-1]).T
        pixels += ((self._middle - [left, top]) * zoom)[:, None]
        return pixels.T.reshape(*units.shape[:-1], 2)

    def sees_top(self, grid: Array, units: Array) -> Array:
        """Whether the eye is above a surface, where it passes under or over each place."""
        rows, columns = len(grid) - 1, grid.shape[1] - 1
        column, row = ((units[:, :2] + 1) / 2 * [columns, rows]).clip(0, [columns - 1, rows - 1]).astype(int).T
        return (normals_of(quads_of(grid)) @ self.towards > 0)[row * columns + column]

    def place_on(self, grid: Array, spot: QPointF) -> Array | None:
        """The place on a surface that lies under the pointer: on its top if possible, and then the nearest."""
        triangles = quads_of(grid)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)
        spokes = self.pixels(triangles) - [spot.x(), spot.y()]
        first, second = np.roll(spokes, -1, axis=1), np.roll(spokes, -2, axis=1)
        areas = first[..., 1] * second[..., 0] - first[..., 0] * second[..., 1]  # opposite each corner
        totals = areas.sum(axis=1)
        hit = (areas * totals[:, None] >= 0).all(axis=1) & (totals != 0)
        places = np.einsum("nc,ncd->nd", areas[hit] / totals[hit, None], triangles[hit])
        ranks = np.where(np.abs(places[:, 2]) <= 1 + 1e-9, places @ self.towards + 10 * (totals[hit] > 0), -np.inf)
        return places[ranks.argmax()] if np.isfinite(ranks).any() else None

    def point_radius(self, number: int) -> float:
        return round(min(0.8 * radius_for(number), 3 if self.plot.height() < SHORT else 4), 1)

    # Painting

    def paint_lines(self, brush: Brush, lines: Array, ink: Ink, width: float = HAIRLINE) -> None:
        draw_lines(brush.use(ink, width), self.pixels(lines).reshape(-1, 4))

    def paint_faces(self, brush: Brush, faces: Array, ink: str, opacity: float, strength: Array | float = 1) -> None:
        """Lit from the upper left. `strength` is how much of the ink each takes, at most."""
        order = np.argsort((faces[:, 0, :3] + faces[:, 2, :3]) @ self.towards)
        light = 0.62 * self.up - 0.55 * self.right + 0.56 * self.towards
        normals = normals_of(faces)
        lit = (normals @ light * np.sign(normals @ self.towards)).clip(0, 1)
        paper, full = (np.array(QColor(each).getRgb()[:3]) for each in (brush.theme.card, ink))  # type: ignore[index]
        shares = strength * (0.24 + 0.56 * (1 - lit if paper.sum() > full.sum() else lit))
        channels = (paper + (64 * shares[:, None]).round() / 64 * (full - paper)).astype(np.int64)
        colours = channels @ [1 << 16, 1 << 8, 1] | round(255 * opacity) << 24
        painter = brush.use(None)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smooth edges would leave seams
        fill_polygons(painter, self.pixels(faces[order]), map(_fill, colours[order].tolist()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_points(self, brush: Brush, units: Array, classes: Array | None, radius: float) -> None:
        order = np.argsort(units[:, :3] @ self.towards)
        if classes is None:
            glyphs = Glyphs(np.full(len(units), -1), blends=np.full(len(units), QColor(brush.theme.muted).rgba()))
        else:
            glyphs = Glyphs(classes[order])
        paint_glyphs(brush, self.pixels(units[order]), glyphs, radius, self.plot.box.rect())

    def paint_rings(self, brush: Brush, units: Array, ink: Ink, radius: float) -> None:
        painter = brush.use(ink, 2 if len(units) < 30 else 1)
        for x, y in self.pixels(units[:: len(units) // MOST_RINGS + 1]).tolist():
            painter.drawEllipse(QPointF(x, y), radius + 4, radius + 4)

    def paint_selected(self, brush: Brush, units: Array, rows: Array | None, radius: float) -> None:
        self.paint_rings(brush, units[selected(self.plot, rows)], brush.theme.ink, radius)

    def paint_axes(self, brush: Brush) -> None:
        """The floor, the two far walls, and their ticks and names."""
        theme, floor = brush.theme, np.column_stack([SIDES, np.full(4, -1)])
        brush.use(theme.border, fill=colour(theme.neutral, 0.07)).drawPolygon(polygon(self.pixels(floor)))
        farthest = int((floor @ self.away).argmax())
        walls = floor[(farthest + np.arange(-1, 2)) % 4]
        post = np.array([walls[(walls @ self.right).argmin()]] * 2) * [[1, 1, 1], [1, 1, -1]]
        self.paint_lines(brush, post[None], theme.neutral, 1)
        taken = self._paint_names(brush)
        (x, foot), (_, top) = self.pixels(post).tolist()
        heights = self._ticks(2, foot - top)
        scales = np.reshape([(1, 1, -height) for height, _ in heights], (-1, 1, 3))
        self.paint_lines(brush, lines_along(walls * scales), theme.border)
        for height, text in heights:
            y = foot + (height + 1) / 2 * (top - foot)
            place = _text_rect(x - 4 - text_width(text) / 2, y, text)
            place.moveLeft(max(place.left(), min(x, 0)))
            _paint_if_free(brush, place, text, taken)
        for axis in (0, 1):
            start, end, outwards = self._near_edge(axis)
            brush.line(start, end, theme.neutral)
            for at, text in self._ticks(axis, float(np.hypot(*(end - start)))):
                spot = start + (at + 1) / 2 * (end - start)
                brush.line(spot, spot + 3 * outwards, theme.neutral)
                x, y = (spot + outwards * [text_width(text) / 2 + 6, 10]).tolist()
                _paint_if_free(brush, _text_rect(x, y, text), text, taken)

    def _ticks(self, axis: int, length: float) -> list[tuple[float, str]]:
        low, high = self.ends[:, axis].tolist()
        ticks = self.plot.left if axis == 2 else self.plot.bottom
        found = ticks.labelled(low, high, length) if length > 24 else []
        return [(2 * (value - low) / (high - low) - 1, text) for value, text in found]

    def _near_edge(self, axis: int) -> tuple[Array, Array, Array]:
        """In pixels: the ends of the floor's nearer edge along an axis, and the direction away from the floor."""
        ends = np.full((3, 3), -1.0)
        ends[:2, 1 - axis], ends[1, axis], ends[2, :2] = -1 if self.away[1 - axis] > 0 else 1, 1, 0
        start, end, middle = self.pixels(ends)
        normal = (end - start)[::-1] * [1, -1] / (np.hypot(*(end - start)) or 1)
        return start, end, normal if normal @ (start - middle + [0, 1e-3]) > 0 else -normal

    def _paint_names(self, brush: Brush) -> list[QRectF]:
        bounds, names = self.plot.box.rect(), []
        for axis, label in enumerate(self.labels[:2]):
            start, end, outwards = self._near_edge(axis)
            width, middle = min(text_width(label) + 2, 0.47 * bounds.width()), (start + end) / 2
            x, y = (middle + outwards * [width / 2 + 34, 27]).tolist()
            overhang = max(x + width / 2 - bounds.width(), width / 2 - x, 0)
            y += min(overhang * abs(outwards[0]) / max(abs(outwards[1]), 0.1), 40)  # it slides along the edge
            place = QRectF(x - width / 2, y - 7, width, 14)
            names.append((kept_inside(place, bounds) if bounds.contains(*middle) else place, label))
        (left, _), (right, _) = sorted(names, key=lambda name: name[0].center().x())
        if left.adjusted(0, 0, 8, 0).intersects(right):
            left.moveRight(max(right.left() - 8, left.width()))
            right.moveLeft(left.right() + 8)
        for place, label in names:
            brush.text(place, label, align=CENTRE)
        return [place.adjusted(0, 2, 0, -2) for place, _ in names]


def _text_rect(x: float, y: float, text: str) -> QRectF:
    width = text_width(text) + 2
    return QRectF(x - width / 2, y - 5, width, 10)


def _paint_if_free(brush: Brush, place: QRectF, text: str, taken: list[QRectF]) -> None:
    if not any(map(place.intersects, taken)):
        brush.text(place, text, brush.theme.muted, align=CENTRE)
        taken.append(place.adjusted(-2, 0, 2, 0))


@lru_cache(maxsize=1024)
def _fill(argb: int) -> QBrush:
    return QBrush(QColor.fromRgba(argb))


def ends_of(surface: Array, heights: Array) -> Array:
    """Of the cube over a surface's grid."""
    return np.column_stack([[surface[0, 0, :2], surface[-1, -1, :2]], heights])
