"""Rows of the table as points in a chart: their glyphs, the selected ones, and the one under the pointer."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush
from playground.ui.paint.points import Glyph, Glyphs, paint_glyphs
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone, around

REACH = 12  # pixels from a point within which the pointer is on it
MOST_RINGS = 300


def show_glyphs(plot: Plot, x: Array, y: Array, glyphs: Glyphs, radius: float) -> None:
    plot.drawing(lambda brush: paint_glyphs(brush, plot.pixels(x, y), glyphs, radius, plot.box.rect()))


def show_classes(plot: Plot, x: Array, y: Array, groups: Array, radius: float) -> None:
    """With the shapes and colours that the classes have on the canvas."""
    show_glyphs(plot, x, y, Glyphs(table_classes(plot, groups)), radius)


def paint_class_points(brush: Brush, rect: QRectF, pixels: Array, groups: Array, radius: float) -> None:
    """The same, at pixels in the `rect` of a drawing."""
    paint_glyphs(brush, pixels, Glyphs(groups if brush.colours is None else brush.colours[groups]), radius, rect)


def class_keys(plot: Plot, names: Sequence[str]) -> list[Key]:
    classes = table_classes(plot, np.arange(len(names))).tolist()
    return [Key(name, glyph=Glyph(each, each)) for name, each in zip(names, classes, strict=True)]


def table_classes(plot: Plot, groups: Array) -> Array:
    colours = plot.look.colours
    return groups if colours is None else np.where(groups < 0, groups, colours[groups])


def selected(plot: Plot, rows: Array | None) -> Array:
    """The places in `rows` of those that are selected."""
    if rows is None or not len(plot.look.selected):
        return np.empty(0, int)
    return np.flatnonzero(np.isin(rows, plot.look.selected))


def ring_selected(plot: Plot, x: Array, y: Array, rows: Array | None, radius: float = 3) -> None:
    if len(chosen := selected(plot, rows)):
        chosen = chosen[:: len(chosen) // MOST_RINGS + 1]
        plot.dots(x[chosen], y[chosen], None, 2 * radius + 8, plot.look.theme.ink, 2 if len(chosen) < 30 else 1)


def link_points(
    plot: Plot, x: Array, y: Array, rows: Array | None, describe: Callable[[int], str], radius: float = 3
) -> None:
    """Rings those that are selected, and lets the pointer find any."""
    ring_selected(plot, x, y, rows, radius)
    plot.reader = partial(point_at, plot, x, y, rows, describe)


def point_at(
    plot: Plot, x: Array, y: Array, rows: Array | None, describe: Callable[[int], str], spot: QPointF
) -> Zone | None:
    pixels = plot.pixels(x, y)
    gaps = np.nan_to_num(np.hypot(*(pixels - [spot.x(), spot.y()]).T), nan=np.inf)
    if gaps.min(initial=np.inf) > REACH:
        return None
    index = int(gaps.argmin())
    if rows is None:
        return Zone(around(*pixels[index]), describe(index))
    return Zone(around(*pixels[index]), f"Point {rows[index] + 1}: {describe(index)}", rows=rows[[index]])


def numbered(rows: Array | None, header: tuple[str, ...], *columns: object) -> list[tuple[object, ...]]:
    """Columns to copy, after each row's number in the table where that is known."""
    cells = [np.asarray(column).tolist() for column in columns]
    if rows is not None:
        header, cells = ("point", *header), [(rows + 1).tolist(), *cells]
    return [header, *zip(*cells, strict=True)]
