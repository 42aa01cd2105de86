"""The look of each mark, on the canvas and as a swatch in the legend."""

from functools import singledispatchmethod

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from playground.core.marks import (
    Boxes,
    Cells,
    Centres,
    Crosses,
    Discs,
    Dots,
    Ellipses,
    Hatching,
    Labels,
    Lens,
    Mark,
    Outline,
    Profile,
    Rings,
    Samples,
    Segments,
    Squares,
)
from playground.engine.frame import Ink, Viewport
from playground.textbook.arrays import Array
from playground.ui.paint.arrays import draw_lines, in_sight
from playground.ui.paint.brush import CENTRE, Brush, colour, polygon, tag_rect, text_width
from playground.ui.paint.labels import Tag, Tags
from playground.ui.paint.points import Glyphs, paint_glyphs
from playground.ui.paint.stamps import repeat
from playground.ui.paint.tiles import tiles
from playground.ui.theme import CAPTION, SMALL, mixed
from playground.wording import num

CENTRE_RADIUS = 12
WIDTHS = {"plain": 1.3, "focus": 2.4, "faint": 1.0, "alert": 2.2, "ghost": 3.0}
GHOST = 0.6  # its opacity
_CROWD = 150  # beyond this many, lines are hairlines, which Qt draws far faster
_MARGIN = 40
_HATCH = 9  # pixels from one stroke to the next
_MOST_RINGS = 5_000
_TURN = np.linspace(0, 2 * np.pi, 73)
UNIT_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
DIAMOND = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])


def lies_over_points(mark: Mark) -> bool:
    """A few lines that the step is about must show through a crowd; many would hide it."""
    if isinstance(mark, Segments) and not isinstance(mark, Squares):
        return mark.role in ("focus", "alert") and len(mark.end) <= _CROWD
    return isinstance(mark, Lens | Rings | Crosses | Dots | Centres | Ink)


class MarkPainter:
    def __init__(self, brush: Brush, viewport: Viewport, point_radius: float, tags: Tags) -> None:
        self.brush, self.viewport, self.point_radius = brush, viewport, point_radius
        self.size = np.array([viewport.width, viewport.height])
        self.bounds = QRectF(0, 0, viewport.width, viewport.height)
        self._tags, self._solid = tags.wanted, tags.solid

    def paint(self, mark: Mark) -> None:
        with self.brush.faded(GHOST if mark.role == "ghost" else 1):
            self._paint(mark)

    @singledispatchmethod
    def _paint(self, mark: Mark) -> None:
        """Each kind registers its own method. Traced lines have none, since they are pyqtgraph's curves."""

    def _pixels(self, xy: Array) -> Array:
        pixels = self.viewport.to_pixels(xy)
        return np.where(np.isinf(pixels), np.where(pixels < 0, -_MARGIN, self.size + _MARGIN), pixels)

    def _on_canvas(self, xy: Array) -> tuple[Array, Array]:
        """Which of the places are, and their pixels."""
        pixels = self._pixels(xy)
        shown = np.flatnonzero(in_sight(pixels, self.bounds, _MARGIN))
        return shown, pixels[shown]

    def _visible(self, xy: Array) -> list[tuple[int, float, float]]:
        shown, pixels = self._on_canvas(xy)
        return list(zip(shown.tolist(), pixels[:, 0].tolist(), pixels[:, 1].tolist(), strict=True))

    def _ink(self, mark: Mark, item: int = 0) -> str:
        return self.brush.theme.of_role(mark.role) if mark.groups is None else self.brush.group(mark.groups[item])

    @_paint.register
    def _rings(self, mark: Rings) -> None:
        shown, pixels = self._on_canvas(mark.at)
        ink, width = self._ink(mark) if len(shown) else "", 1 if len(shown) > _CROWD else WIDTHS[mark.role]
        shown, pixels = shown[:: len(shown) // _MOST_RINGS + 1], pixels[:: len(shown) // _MOST_RINGS + 1]
        if mark.sizes is None:
            radius = self.point_radius * 1.5 + {"focus": 6, "alert": 4}.get(mark.role, 2)

            def ring(brush: Brush) -> None:
                brush.use(ink, width).drawEllipse(QPointF(), radius, radius)

            repeat(self.brush, pixels, radius + width, (ink, width, radius), ring)
        elif len(shown):
            radii = self.point_radius + 2 + 17 * mark.sizes[shown] / (mark.sizes.max(initial=mark.full) or 1)
            painter = self.brush.use(ink, width)
            for (x, y), size in zip(pixels.tolist(), radii.tolist(), strict=True):
                painter.drawEllipse(QPointF(x, y), size, size)

    @_paint.register
    def _dots(self, mark: Dots) -> None:
        count = len(mark.at)
        classes = np.full(count, -1) if mark.groups is None else np.array([*map(self.brush.class_of, mark.groups)])
        glyphs = Glyphs(classes, hollow=np.full(count, not isinstance(mark, Samples)))
        paint_glyphs(self.brush, self._pixels(mark.at), glyphs, self.point_radius * 0.8, self.bounds)

    @_paint.register
    def _crosses(self, mark: Crosses) -> None:
        _, pixels = self._on_canvas(mark.at)
        painter = self.brush.use(self._ink(mark), 1 if len(pixels) > _CROWD else WIDTHS[mark.role])
        for arm in (self.point_radius + 1.5) * np.array([[1, 1], [1, -1]]):
            draw_lines(painter, np.hstack([pixels - arm, pixels + arm]))

    @_paint.register
    def _discs(self, mark: Discs) -> None:
        """Larger discs in full colour under pale ones leave just the rim of their union. The first group is on top."""
        pixels, radii = self._pixels(mark.at), np.minimum(mark.radius / self.viewport.pixel, 2e4)
        groups = np.zeros(len(pixels), int) if mark.groups is None else np.asarray(mark.groups)
        shown = ((pixels > -radii) & (pixels < self.size + radii)).all(axis=1)
        painter, theme = self.brush.painter, self.brush.theme
        for group in np.unique(groups[shown])[::-1]:
            items = np.flatnonzero(shown & (groups == group))
            centres = [QPointF(x, y) for x, y in _outermost(pixels[items], radii).tolist()]
            ink = self._ink(mark, items[0])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(pixels) <= _CROWD)
            for fill, grown in ((ink, 1.4 * theme.weight), (mixed(theme.card, ink, theme.tint), 0)):
                self.brush.use(None, fill=fill)
                across, up = (radii + grown).tolist()
                for centre in centres:
                    if mark.p == 1:
                        painter.drawPolygon(polygon(DIAMOND * [across, up]).translated(centre))
                    else:
                        painter.drawEllipse(centre, across, up)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @_paint.register
    def _ellipses(self, mark: Ellipses) -> None:
        for item, (centre, covariance) in enumerate(zip(mark.at, mark.covariances, strict=True)):
            # In pixels, where the two axes are of one size and the eigenvectors are precise.
            flip = self.viewport.pixel * [1, -1]
            variances, directions = np.linalg.eigh(covariance / np.outer(flip, flip))
            rim, ink = UNIT_CIRCLE * np.sqrt(variances.clip(0)) @ directions.T, self._ink(mark, item)
            for ring, deviations in enumerate(mark.deviations):
                pixels = self._pixels(centre) + deviations * rim
                if np.abs(pixels).max() < 1e5:
                    width = WIDTHS[mark.role] * (1.1 if ring else 2)
                    self.brush.use(ink, width, fill=colour(ink, 0.08)).drawPolygon(polygon(pixels))

    @_paint.register
    def _labels(self, mark: Labels) -> None:
        gap, bold = self.point_radius + 13, mark.role == "focus"
        rise = gap + 7 * (mark.role in ("focus", "alert"))  # clear of the ring that such a point has
        for item, x, y in self._visible(mark.at):
            text = mark.texts[item]
            places = [tag_rect(x + across * gap, y + up * rise, text, bold) for up in (-1, 1) for across in (1, -1)]
            self._tags.append(Tag(places, text, self._ink(mark), bold, about=QPointF(x, y)))

    @_paint.register
    def _centres(self, mark: Centres) -> None:
        theme, radius = self.brush.theme, min(CENTRE_RADIUS, self.viewport.height / 2 - 2)
        for item, x, y in self._visible(mark.at):
            if mark.hollow:
                self.brush.use(colour(self._ink(mark, item), 0.5), 1.3).drawEllipse(QPointF(x, y), radius, radius)
                continue
            self.brush.use(theme.ink, 1, fill=self._ink(mark, item)).drawEllipse(QPointF(x, y), radius, radius)
            self.brush.use(None, fill=theme.card).drawEllipse(QPointF(x, y), radius * 0.66, radius * 0.66)
            if radius == CENTRE_RADIUS:
                self._solid.append(QRectF(x - 7, y - 7, 14, 14))
                text = mark.texts[item] if mark.texts else str(item + 1)
                self.brush.text(QRectF(x - 12, y - 12, 24, 24), text, bold=True, align=CENTRE)

    @_paint.register
    def _segments(self, mark: Segments) -> None:
        start, end = np.broadcast_arrays(self._pixels(mark.start), self._pixels(mark.end))
        items, start, end = _clipped(start, end, self.size)
        coloured = mark.groups is not None
        width = WIDTHS[mark.role] * mark.thickness * (1.5 if coloured and mark.role == "plain" else 1)
        width = 1 if len(items) > _CROWD else width
        groups = np.zeros(len(items), int) if mark.groups is None else np.asarray(mark.groups)[items]
        drawn = np.hypot(*(end - start).T) > 1e-6  # one of no length only holds a text, and would be a speck
        for group in np.unique(groups[drawn]):
            chosen = drawn & (groups == group)
            ink = colour(self._ink(mark, items[chosen][0]), 0.45 if coloured and mark.role == "faint" else 1)
            draw_lines(self.brush.use(ink, width, mark.dashed), np.hstack([start[chosen], end[chosen]]))
        for item, tail, tip in zip(items.tolist(), start, end, strict=True) if mark.arrows or mark.texts else ():
            if mark.arrows and (length := np.hypot(*(tip - tail))) > 4:
                back = (tail - tip) / length * min(12, length / 2)
                side = back[::-1] * [0.45, -0.45]
                head = polygon(np.array([tip - back / 4, tip + back + side, tip + back - side]))
                self.brush.use(None, fill=self._ink(mark, item)).drawPolygon(head)
            if item < len(mark.texts):
                text, bold = mark.texts[item], mark.role == "focus"
                # A level line would read as a minus sign, so the text goes above it.
                level = abs(tip[1] - tail[1]) < 1 < abs(tip[0] - tail[0])
                spots = tail + np.outer(np.linspace(0.8, 0.2, 7), tip - tail) - [0, 11 * level]
                places = [tag_rect(x, y, text, bold) for x, y in spots]
                self._tags.append(Tag(places, text, self._ink(mark), bold))

    @_paint.register
    def _squares(self, mark: Squares) -> None:
        """Those above their ends lie to the left, and the others to the right, clear of a line that rises."""
        start, end = (self._pixels(ends).clip(-1e5, 1e5).tolist() for ends in (mark.start, mark.end))
        ink = self._ink(mark)
        for (x, y), (_, reached) in zip(start, end, strict=True):
            square = QRectF(x, y, y - reached, reached - y).normalized()
            self.brush.use(colour(ink, 0.45), 1, fill=colour(ink, 0.13)).drawRect(square)
            self.brush.line((x, y), (x, reached), ink, 1.8)

    @_paint.register
    def _boxes(self, mark: Boxes) -> None:
        low, high = (self._pixels(corner).clip(1, self.size - 1) for corner in (mark.low, mark.high))
        painter = self.brush.use(self._ink(mark), WIDTHS[mark.role] + 0.6, fill=colour(self._ink(mark), 0.08))
        for corner, opposite in zip(low.tolist(), high.tolist(), strict=True):
            if (rect := QRectF(QPointF(*corner), QPointF(*opposite)).normalized()).isValid():
                painter.drawRect(rect)

    @_paint.register
    def _cells(self, mark: Cells) -> None:
        theme, (rows, columns) = self.brush.theme, mark.values.shape
        (left, bottom), (right, top) = self._pixels(np.vstack([mark.low, mark.high])).tolist()
        cells = tiles(QRectF(left, top, right - left, bottom - top), rows * columns, columns)
        size = int(min(0.42 * (bottom - top) / rows, CAPTION))
        for rect, value in zip(cells, mark.values.flat, strict=True):
            share = 0 if np.isnan(value) else min(abs(value) / (mark.full or 1), 1)
            fill = mixed(theme.card, theme.group(1) if value < 0 else theme.ink, share)
            self.brush.use(colour(theme.neutral, 0.5), fill=fill).drawRect(rect)
            text = "" if np.isnan(value) else num(value)
            if size >= SMALL - 2 and text_width(text, size) <= rect.width():
                ink = theme.card if share > (0.7 if value < 0 else 0.52) else theme.ink if value else theme.neutral
                self.brush.text(rect, text, ink, size, align=CENTRE)

    @_paint.register
    def _profile(self, mark: Profile) -> None:
        if len(mark.values):
            along = self._pixels(np.column_stack([mark.values, mark.values]))[:, mark.feature].clip(-1e5, 1e5)
            along, rise = np.r_[along[0], along, along[-1]], np.r_[0, mark.heights, 0] * 0.2 * self.size.min()
            pixels = np.column_stack([rise, along] if mark.feature else [along, self.size[1] - rise])
            ink = self._ink(mark)
            self.brush.use(ink, WIDTHS[mark.role], fill=colour(ink, 0.25)).drawPolygon(polygon(pixels))

    @_paint.register
    def _hatching(self, mark: Hatching) -> None:
        area, height = QPainterPath(), self.viewport.height
        area.addPolygon(polygon(self._pixels(mark.at)))
        tops = np.outer(np.arange(0, self.size.sum(), _HATCH), [1, 0])
        self.brush.painter.save()
        self.brush.painter.setClipPath(area, Qt.ClipOperation.IntersectClip)
        draw_lines(self.brush.use(colour(self._ink(mark), 0.5), 1), np.hstack([tops, np.add(tops, [-height, height])]))
        self.brush.painter.restore()

    @_paint.register
    def _outline(self, mark: Outline) -> None:
        pixels = self._pixels(mark.at)
        if mark.margin and len(pixels):
            pixels = _widened(pixels, mark.margin)
        if len(pixels) > 1 and np.isfinite(pixels).all() and np.abs(pixels).max() < 1e7:
            ink = self._ink(mark)
            fill = colour(ink, 0.16 if mark.groups is not None else 0.07 if mark.role == "focus" else 0.02)
            width, fill = (WIDTHS["plain"], colour(ink, 0.2)) if mark.shaded else (WIDTHS[mark.role], fill)
            self.brush.use(ink, width, fill=fill).drawPolygon(polygon(pixels))


def _widened(corners: Array, margin: float) -> Array:
    """Each short arc of a circle goes round the corner that lies furthest in its direction."""
    arcs = np.stack([UNIT_CIRCLE[:-1], UNIT_CIRCLE[1:]], axis=1)
    furthest = corners[(corners @ arcs.sum(axis=1).T).argmax(axis=0)]
    return (furthest[:, None] + margin * arcs).reshape(-1, 2)


def _outermost(centres: Array, radii: Array) -> Array:
    """Of a crowd of discs, those that shape their union: in each small cell, the furthest in eight directions."""
    if len(centres) <= _CROWD:
        return centres
    _, cells = np.unique(np.floor(centres / np.maximum(radii / 2, 1)) @ [1, 1e6], return_inverse=True)
    kept = []
    for direction in UNIT_CIRCLE[:-1:9]:
        order = np.lexsort((centres @ direction, cells))
        kept.append(order[np.flatnonzero(np.diff(cells[order], append=-1))])
    return centres[np.unique(np.concatenate(kept))]


def _clipped(start: Array, end: Array, size: Array) -> tuple[Array, Array, Array]:
    """The segments that cross the canvas, and the parts of them that do (Liang and Barsky)."""
    along = np.where(end == start, 1e-12, end - start)
    crossings = np.stack([(-2 - start) / along, (size + 2 - start) / along])
    enters, leaves = crossings.min(axis=0).max(axis=1).clip(0), crossings.max(axis=0).min(axis=1).clip(max=1)
    items = np.flatnonzero(enters <= leaves)
    return items, (start + enters[:, None] * along)[items], (start + leaves[:, None] * along)[items]
