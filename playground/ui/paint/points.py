"""Points. A class has a shape and a colour; clusters take over the colour."""

from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPixmap, QTransform

from playground.engine.frame import Points, Viewport
from playground.textbook.arrays import Array
from playground.ui.paint.arrays import in_sight
from playground.ui.paint.brush import Brush, path_of, polygon
from playground.ui.paint.pies import paint_pies, pie_size
from playground.ui.paint.stamps import blank, repeat, stamp
from playground.ui.theme import Theme

# Corners, turn in degrees, outer and inner radius. The first class is a circle.
_POLYGONS = (
    (3, 0, 1.3, 0),
    (4, 45, 1.25, 0),
    (4, 0, 1.3, 0),
    (3, 180, 1.3, 0),
    (5, 0, 1.45, 0.72),
    (5, 0, 1.15, 0),
    (4, 0, 1.5, 0.62),
    (3, 90, 1.3, 0),
)
SHAPES = len(_POLYGONS) + 1
SHADES = 12
BLEND_STEP = 14  # of 255: blended colours are rounded to this, so that many points share one stamp
SHEET_COLUMNS = 64


class Glyph(NamedTuple):
    shape: int
    colour: int
    hollow: bool = False
    wrong: bool = False
    faint: bool = False
    shade: int = 0  # from 1 to SHADES, it takes over the colour
    blend: int = 0  # an ARGB value, which takes over the colour


class Glyphs(NamedTuple):
    """A `Glyph` for each of many points. Colours that are left out follow the shapes, and other fields are 0."""

    shapes: Array
    colours: Array | None = None
    hollow: Array | None = None
    wrong: Array | None = None
    faint: Array | None = None
    shades: Array | None = None
    blends: Array | None = None

    def only(self, rows: Array | slice) -> "Glyphs":
        return Glyphs(self.shapes[rows], *(None if field is None else field[rows] for field in self[1:]))


def shades_of(shares: Array) -> Array:
    """From shares of a quantity's range. NaN has no shade."""
    return np.nan_to_num(1 + shares.clip(0, 1) * (SHADES - 1)).round()


@cache
def _outline(shape: int) -> QPainterPath:
    if shape % SHAPES == 0 or shape < 0:
        circle = QPainterPath()
        circle.addEllipse(QPointF(), 1, 1)
        return circle
    corners, turn, outer, inner = _POLYGONS[shape % SHAPES - 1]
    radii = np.resize([outer, inner] if inner else [outer], corners * (2 if inner else 1))
    angles = np.radians(turn) + np.arange(len(radii)) * 2 * np.pi / len(radii)
    path = path_of([np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)])])
    path.closeSubpath()
    return path


def radius_for(count: int) -> float:
    """Smaller in a crowd."""
    return float(np.interp(np.log10(max(count, 1)), [2.3, 3.3, 4], [5.5, 3.5, 2]).round(1))


def radius_on(viewport: Viewport, count: int) -> float:
    """Smaller on a small canvas too."""
    return round(radius_for(count) * float(np.interp(min(viewport.width, viewport.height), [150, 330], [0.7, 1])), 1)


def paint_glyph(brush: Brush, x: float, y: float, glyph: Glyph, radius: float) -> None:
    theme, ink = brush.theme, brush.theme.group(glyph.colour)
    if glyph.shade:
        ink = theme.shade((glyph.shade - 1) / (SHADES - 1)).name()
    if glyph.blend:
        ink = QColor(glyph.blend & 0xFFFFFF).name()
    with brush.faded(0.3 if glyph.faint else 1):
        if glyph.shade and glyph.hollow:  # a pale ring needs an edge
            brush.use(theme.ink, 0.8).drawEllipse(QPointF(x, y), radius + 0.8, radius + 0.8)
        if glyph.hollow:
            radius *= 0.9
            brush.use(ink, min(1.8, radius / 2.2), fill=theme.card)
        else:
            brush.use((theme.ink if glyph.shade else theme.card) if radius > 2.5 else None, 0.9, fill=ink)
        brush.painter.drawPath(QTransform(radius, 0, 0, radius, x, y).map(_outline(glyph.shape)))
        if glyph.wrong:
            for arm in (radius * 0.95, -radius * 0.95):
                brush.line((x - arm, y - abs(arm)), (x + arm, y + abs(arm)), theme.ink, min(1.3, radius / 4))


def paint_points(brush: Brush, points: Points, viewport: Viewport) -> None:
    pixels, bounds = viewport.to_pixels(points.xy), QRectF(0, 0, viewport.width, viewport.height)
    labels = points.labels if points.predicted is None else np.maximum(points.labels, points.predicted)
    colours, shades = labels if points.groups is None else points.groups, None
    if points.shades is not None and points.groups is None:
        colours, shades = np.full(len(pixels), -1), shades_of(points.shades)
    blends = None if points.memberships is None else blended(brush, points.memberships)
    glyphs = Glyphs(labels, colours, points.test, points.wrong, points.unused, shades, blends)
    usual = radius_on(viewport, len(pixels))
    radii = usual if points.sizes is None else (2 * usual * np.sqrt(points.sizes)).round().clip(4, 44) / 2
    if points.are_pies and points.memberships is not None:
        paint_pies(brush, pixels, points.memberships, radii * pie_size(len(pixels)), bounds)
    else:
        paint_glyphs(brush, pixels, glyphs, radii, bounds)
    _paint_half_known(brush, pixels, colours, viewport)
    if points.queries is not None:
        asked, side = pixels[points.queries], query_reach(usual)
        frame = partial(paint_query_frame, x=0, y=0, reach=side)
        repeat(brush, asked[in_sight(asked, bounds, 20)], side + 2, ("query", side, brush.theme.ink), frame)


def query_reach(radius: float) -> float:
    return 1.5 * radius + 2


def paint_query_frame(brush: Brush, x: float, y: float, reach: float) -> None:
    """Four corners, as in a viewfinder: rings, hollows and crosses all have other meanings."""
    for across, down in product((-reach, reach), repeat=2):
        corner = np.array([[0.4 * across, down], [across, down], [across, 0.4 * down]]) + np.array([x, y])
        brush.use(brush.theme.ink, min(1.6, reach / 6)).drawPolyline(polygon(corner))


def blended(brush: Brush, memberships: Array) -> Array:
    """Each row's mix of the groups' colours as ARGB, or 0 if it has none. A sure point has exactly its group's."""
    inks = [QColor(brush.group(group)) for group in range(memberships.shape[1])]
    palette = np.array([(ink.red(), ink.green(), ink.blue()) for ink in inks])
    pure = palette[memberships.argmax(axis=1)]
    channels = (pure + ((memberships @ palette - pure) / BLEND_STEP).round() * BLEND_STEP).clip(0, 255).astype(np.int64)
    return np.where(memberships.any(axis=1), channels @ [1 << 16, 1 << 8, 1] | 0xFF000000, 0)


def paint_glyphs(brush: Brush, pixels: Array, points: Glyphs, radii: float | Array, bounds: QRectF) -> None:
    """Smaller glyphs go on top."""
    visible = np.flatnonzero(in_sight(pixels, bounds))
    visible = visible[np.argsort(points.shapes[visible] >= 0, kind="stable")]  # the few with a label go on top
    if not len(visible):
        return
    zeros = np.zeros(len(visible), np.int64)
    shape, hue, *flags, blends = (zeros if field is None else field.astype(np.int64) for field in points.only(visible))
    hue = shape if points.colours is None else hue
    sizes = (SHAPES, len(brush.theme.groups) + 1, 2, 2, 2, SHADES + 1)
    codes = np.ravel_multi_index(
        (np.maximum(shape, 0) % SHAPES, np.where(hue < 0, 0, hue % (sizes[1] - 1) + 1), *flags), sizes
    )
    mixes, mix = np.unique(blends, return_inverse=True) if blends.any() else (blends[:1], blends)
    codes = codes + mix * np.prod(sizes)
    used, which = np.unique(codes, return_inverse=True) if len(mixes) > 1 else _distinct(codes)
    glyphs = tuple(
        Glyph(shape, hue - 1, bool(hollow), bool(wrong), bool(faint), shade, int(mixes[mix]))
        for mix, shape, hue, hollow, wrong, faint, shade in np.transpose(
            np.unravel_index(used, (len(mixes), *sizes))
        ).tolist()
    )
    if not isinstance(radii, np.ndarray):
        _paint_alike(brush, pixels.take(visible, axis=0), glyphs, which, radii)
        return
    for radius in np.unique(radii[visible])[::-1].tolist():
        chosen = radii[visible] == radius
        needed, among = _distinct(which[chosen])  # blends make many glyphs, and each size has few of them
        _paint_alike(brush, pixels[visible[chosen]], tuple(glyphs[index] for index in needed.tolist()), among, radius)


def _distinct(codes: Array) -> tuple[Array, Array]:
    """Like `np.unique` with its inverse, but for small numbers and without a sort."""
    used = np.bincount(codes) > 0
    return np.flatnonzero(used), (used.cumsum() - 1)[codes]


def _paint_alike(brush: Brush, pixels: Array, glyphs: tuple[Glyph, ...], which: Array, radius: float) -> None:
    """All of one size. `which` picks each one's glyph."""
    if brush.is_vector:
        for (x, y), index in zip(pixels.tolist(), which.tolist(), strict=True):
            paint_glyph(brush, x, y, glyphs[index], radius)
        return
    scale = brush.painter.deviceTransform().m11()
    side = _side(radius, scale)
    corners = side * np.column_stack(np.divmod(np.arange(len(glyphs)), SHEET_COLUMNS)[::-1])
    stamp(brush.painter, _sheet(glyphs, radius, scale, brush.theme), pixels, corners.take(which, axis=0), side)


def _side(radius: float, scale: float) -> int:
    return 2 * int(np.ceil((1.5 * radius + 0.6) * scale))


@lru_cache(maxsize=32)
def _sheet(glyphs: tuple[Glyph, ...], radius: float, scale: float, theme: Theme) -> QPixmap:
    side = _side(radius, scale)
    image = blank(side * min(len(glyphs), SHEET_COLUMNS), side * -(-len(glyphs) // SHEET_COLUMNS))
    with QPainter(image) as painter:
        for index, glyph in enumerate(glyphs):
            row, column = divmod(index, SHEET_COLUMNS)
            painter.drawImage(column * side, row * side, _tile(glyph, radius, scale, theme))
    return QPixmap.fromImage(image)


@lru_cache(maxsize=4096)
def _tile(glyph: Glyph, radius: float, scale: float, theme: Theme) -> QImage:
    """Kept apart from the sheet, because blended points need a new sheet at every step."""
    side = _side(radius, scale)
    image = blank(side, side)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_glyph(Brush(painter, theme), side / scale / 2, side / scale / 2, glyph, radius)
    return image


def _paint_half_known(brush: Brush, pixels: Array, colours: Array, viewport: Viewport) -> None:
    """A row with a value on one axis only is a tick on that axis."""
    absent = np.isnan(pixels)
    for axis in (0, 1):
        rows = np.flatnonzero(absent[:, 1 - axis] & ~absent[:, axis])[:500]
        for at, group in zip(pixels[rows, axis].clip(-5, 1e5).tolist(), colours[rows].tolist(), strict=True):
            start, end = ((at, viewport.height), (at, viewport.height - 6)) if axis == 0 else ((0, at), (6, at))
            brush.line(start, end, brush.theme.group(group))
