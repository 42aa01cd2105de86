"""Small multiples, in the rows and columns that make them largest."""

from functools import cache, partial
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from playground.core.charts.gallery import MOST_PANELS, Gallery, Thumbnail
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.points import table_classes
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, path_of, text_width
from playground.ui.paint.points import Glyphs, paint_glyphs
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import Theme, mixed

MOST_ZOOM = 6
MOST_DRAWN = 400  # points in one picture; of more, an even sample
LABEL, GAP = 15, 5
PLUS = 12  # the room for the sign between two terms of a sum
TINT, TINT_UNDER_POINTS = 0.6, 0.3
STRETCH = 1.35  # how far a picture's proportions may stray from the canvas's, to fill its cell


def show_gallery(plot: Plot, chart: Gallery) -> None:
    shown = chart.thumbnails
    places = min(max(len(shown), chart.places), MOST_PANELS)
    if not places:
        plot.say("None yet")
        return
    sheet.zooming(plot, MOST_ZOOM)
    room = plot.rect().adjusted(0, 0, 0, -LABEL if max(chart.total, chart.places) > MOST_PANELS else 0)
    widest = max((text_width(each.label, bold=True) for each in shown), default=0)
    cells = _cells(room, places, chart.aspect, widest)
    width, height = _size(cells[0].width() - PLUS * chart.summed, cells[0].height(), chart.aspect)
    frames = [
        QRectF(round(cell.center().x() - width / 2), round(cell.top() + 2), round(width), round(height))
        for cell in cells
    ]
    show_pictures(plot, chart, frames)
    plot.drawing(partial(_paint_frames, plot, chart, frames, cells[0].width()))
    plot.rows = lambda: [("model", "description"), *((each.label, each.description) for each in shown)]


def show_pictures(plot: Plot, chart: Gallery, frames: list[QRectF]) -> None:
    """Each thumbnail's regions, field or curve, in its frame on the sheet."""
    curves, tint = [], TINT if chart.points is None else TINT_UNDER_POINTS
    for thumbnail, frame in zip(chart.thumbnails, frames, strict=False):
        if thumbnail.shares is not None and thumbnail.shares.ndim == 1:
            curves.append(_curve(thumbnail.shares, frame))
            if chart.centred:
                middle = frame.center().y()
                plot.segments(frame.left(), middle, frame.right(), middle, plot.look.theme.border)
        elif thumbnail.shares is not None or thumbnail.groups is not None:
            plot.image(_rgba(plot, thumbnail, tint)[::-1], frame, smooth=True)
    if curves:
        x, y = np.hstack(curves)
        plot.curve(x, y, plot.look.theme.ink, 1.6)


def paint_thumbnail(plot: Plot, brush: Brush, chart: Gallery, index: int, frame: QRectF) -> list[Zone]:
    """What lies over a picture: its boundary, points and frame. One still to come is dashed, with faint points."""
    theme = brush.theme
    if index >= len(chart.thumbnails):
        with brush.faded(0.45):
            _paint_points(plot, brush, chart, Thumbnail("", "", None), frame)
        brush.use(colour(theme.neutral, 0.6), dashed=True).drawRect(frame)
        return []
    thumbnail, focus = chart.thumbnails[index], index == chart.focus
    if thumbnail.boundary:
        with brush.within(frame) as inner:
            brush.use(theme.ink, 1.4).drawPath(path_of([_within(inner, line) for line in thumbnail.boundary]))
    _paint_points(plot, brush, chart, thumbnail, frame)
    brush.box(frame, None, theme.accent if focus else theme.neutral, 1, 3 if focus else 1)
    return [Zone(frame & plot.box.rect(), thumbnail.description or thumbnail.label, thumbnail.region)]


def _within(frame: QRectF, fractions: Array) -> Array:
    return fractions * [frame.width(), -frame.height()] + [frame.left(), frame.bottom()]


def _paint_points(plot: Plot, brush: Brush, chart: Gallery, thumbnail: Thumbnail, frame: QRectF) -> None:
    if chart.points is None or chart.labels is None:
        return
    rows, pixels = np.arange(len(chart.points)), _within(frame, chart.points)
    sizes = np.ones(len(rows)) if thumbnail.sizes is None else thumbnail.sizes / (thumbnail.sizes.mean() or 1)
    seen = ((chart.points >= 0) & (chart.points <= 1)).all(axis=1) & (sizes > 0)
    seen &= (rows % (len(rows) // MOST_DRAWN + 1) == 0) | (rows == chart.ringed)
    wrong = None if thumbnail.wrong is None else np.isin(rows[seen], thumbnail.wrong)
    glyphs = Glyphs(table_classes(plot, chart.labels[seen]), wrong=wrong)
    usual = np.clip(frame.width() / 6.5 / len(rows) ** 0.5, 1.5, 5)
    radii = (2 * usual * np.sqrt(sizes[seen])).round().clip(3, 20) / 2
    paint_glyphs(brush, pixels[seen], glyphs, radii, plot.box.rect())
    if chart.ringed is not None and seen[chart.ringed]:
        brush.use(brush.theme.accent, 2.5).drawEllipse(QPointF(*pixels[chart.ringed]), usual + 5, usual + 5)


def _paint_frames(plot: Plot, chart: Gallery, frames: list[QRectF], pitch: float, brush: Brush) -> list[Zone]:
    theme, shown, to_screen, zones = brush.theme, chart.thumbnails, sheet.to_screen(plot), []
    pitch *= to_screen.m11()
    for index, frame in enumerate(map(to_screen.mapRect, frames)):
        zones += paint_thumbnail(plot, brush, chart, index, frame)
        label = QRectF(frame.center().x() - pitch / 2, frame.bottom() + 1, pitch, LABEL)
        if index >= len(shown):
            name = chart.awaited[index] if chart.awaited else str(index + 1)
            brush.text(frame if chart.points is None else label, name, theme.muted, align=CENTRE)
            continue
        focus, name = index == chart.focus, shown[index].label
        if (note := shown[index].note) and text_width(f"{name}: {note}", bold=True) <= pitch:
            name = f"{name}: {note}"
        brush.text(label, name, theme.accent if focus else theme.ink, bold=focus, align=CENTRE)
        if chart.summed and index + 1 < len(shown) and frames[index + 1].top() == frames[index].top():
            sign = QRectF(frame.center().x() + (pitch - PLUS) / 2 - 2, frame.top(), PLUS, frame.height())
            brush.text(sign, "+", bold=True, align=CENTRE)
    if max(chart.total, chart.places) > MOST_PANELS and chart.total > len(shown):
        footer = to_screen.mapRect(QRectF(0, plot.height() - LABEL, plot.width() - GAP, LABEL))
        brush.text(footer, f"{len(shown)} of {chart.total} shown", theme.muted, align=RIGHT)
    return zones


def _size(cell_width: float, cell_height: float, aspect: float) -> tuple[float, float]:
    width, height = max(cell_width - GAP, 1), max(cell_height - LABEL - GAP, 1)
    return min(width, height * aspect * STRETCH), min(height, width / aspect * STRETCH)


def _cells(rect: QRectF, places: int, aspect: float, widest_label: float) -> list[QRectF]:
    def merit(columns: int) -> float:
        cell_width = rect.width() / columns
        width, height = _size(cell_width, rect.height() / ceil(places / columns), aspect)
        return width * height * (1 if cell_width >= widest_label else 0.6)

    columns = max(range(1, places + 1), key=merit)
    rows = ceil(places / columns)
    height = _size(rect.width() / columns, rect.height() / rows, aspect)[1] + LABEL + GAP
    return tiles(QRectF(rect.left(), rect.top(), rect.width(), rows * height), places, columns)


def _curve(shares: Array, frame: QRectF) -> Array:
    """Its x and its y, with gaps where it runs outside the frame and at its end."""
    beyond = np.pad((shares > 1) * 1 - (shares < 0), 1, "edge")
    hidden = np.abs(beyond[:-2] + beyond[1:-1] + beyond[2:]) == 3
    y = np.where(hidden, np.nan, frame.bottom() - shares.clip(0, 1) * frame.height())
    x = np.linspace(frame.left(), frame.right(), len(shares))
    return np.array([np.append(x, x[-1]), np.append(y, np.nan)])


def _rgba(plot: Plot, thumbnail: Thumbnail, tint: float) -> Array:
    theme = plot.look.theme
    if thumbnail.groups is None:
        assert thumbnail.shares is not None
        return _shades(theme).take((thumbnail.shares.clip(0, 1) * 63).round().astype(int), axis=0)
    inks = [mixed(theme.card, plot.look.group(each), tint) for each in range(thumbnail.groups.max() + 1)]
    unused = mixed(theme.card, theme.neutral, 0.3)  # last, where -1 finds it
    return _bytes([*inks, unused]).take(thumbnail.groups, axis=0)


@cache
def _shades(theme: Theme) -> Array:
    return _bytes([mixed(theme.card, theme.shade(level / 63), 0.8) for level in range(64)])


def _bytes(inks: list[QColor]) -> Array:
    return np.array([ink.getRgb() for ink in inks], np.uint8)
