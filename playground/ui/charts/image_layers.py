"""Columns of pictures joined by lines, and the bars of the classes' probabilities."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QLineF, QRectF

from playground.core.charts.image_layers import ImageLayer, ImageLayers
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.pictures import cell_values, frame_of, paint_picture, picture_zone
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import TEXT
from playground.wording import percent

LINE, GAP, JOIN = 16, 5, 26  # the last is the room for the lines between two layers
BARS_WIDTH = 1.8  # as a layer's
MOST_BARS, TALLEST_BAR = 12, 34
MOST_ZOOM = 8
JOINS = 6
ROOMY = 540  # from this width on, a heading may be a little wider than its layer


def show_image_layers(plot: Plot, chart: ImageLayers) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    plot.drawing(partial(_paint, plot, chart))
    plot.rows = partial(_rows, chart)


def _paint(plot: Plot, chart: ImageLayers, brush: Brush) -> list[Zone]:
    to_screen, view = sheet.to_screen(plot), plot.box.rect()
    widths = [layer.width for layer in chart.layers] + [BARS_WIDTH] * (chart.probabilities is not None)
    edges = (np.cumsum([0, *widths]) / sum(widths) * view.width()).tolist()
    top = 2 * LINE + GAP
    slots = [QRectF(left, top, right - left, view.height() - top) for left, right in pairwise(edges)]
    headings = [(layer.heading, layer.note) for layer in chart.layers]
    columns = [_frames(slot, layer) for slot, layer in zip(slots, chart.layers, strict=False)]
    if chart.probabilities is not None:
        headings.append(("softmax", "P(class)"))
        columns.append(_lanes(slots[-1], min(len(chart.classes), MOST_BARS)))
    columns = [list(map(to_screen.mapRect, column)) for column in columns]

    for before, after in pairwise(columns):
        _paint_joins(brush, before, after)
    overhang = GAP if view.width() >= ROOMY else -1
    highest = min(column[0].top() for column in columns)
    for slot, (heading, note) in zip(map(to_screen.mapRect, slots), headings, strict=True):
        line = QRectF(slot.left() - overhang, highest - top, slot.width() + 2 * overhang, LINE)
        brush.text(line, heading, size=TEXT, align=CENTRE)
        brush.text(line.translated(0, LINE), note, brush.theme.muted, align=CENTRE)
    zones = [] if chart.probabilities is None else _paint_bars(brush, chart, chart.probabilities, columns[-1])
    for layer, frames in zip(chart.layers, columns, strict=False):
        for picture, frame in zip(layer.pictures, frames, strict=True):
            if frame.intersects(view):
                paint_picture(brush, frame, picture, numbers=sheet.is_zoomed(plot))
                below = QRectF(frame.left() - JOIN, frame.bottom(), frame.width() + 2 * JOIN, LINE)
                brush.text(below, picture.label, align=CENTRE)
                zones.append(picture_zone(plot, frame, picture, layer.heading))
    return zones


def _frames(slot: QRectF, layer: ImageLayer) -> list[QRectF]:
    pitch = slot.height() / len(layer.pictures)
    below = GAP + LINE * any(picture.label for picture in layer.pictures)
    room = QRectF(slot.left(), slot.top(), slot.width(), max(pitch - below, 1))
    margin = min(JOIN, slot.width() / 3) / 2
    spare = (1 - layer.size) * room.height() / 2
    room.adjust(margin, spare, -margin, -spare)
    return [frame_of(room.translated(0, row * pitch), picture) for row, picture in enumerate(layer.pictures)]


def _lanes(slot: QRectF, number: int) -> list[QRectF]:
    spare = max(slot.height() - number * TALLEST_BAR, 0) / 2
    return tiles(slot.adjusted(JOIN / 2, spare, 0, -spare), number, 1)


def _spread(frames: list[QRectF]) -> list[QRectF]:
    """A tall column of units is joined all along its side."""
    column = frames[0]
    if len(frames) > 1 or column.height() < 4 * column.width():
        return frames
    return tiles(column, JOINS, 1)


def _paint_joins(brush: Brush, before: list[QRectF], after: list[QRectF]) -> None:
    row_by_row = len(before) == len(after)
    pairs = zip(before, after, strict=True) if row_by_row else product(_spread(before), _spread(after))
    lines = [QLineF(start.right(), start.center().y(), end.left(), end.center().y()) for start, end in pairs]
    brush.use(colour(brush.theme.neutral, 0.8 if len(lines) < 16 else 0.4), 1.2).drawLines(lines)


def _paint_bars(brush: Brush, chart: ImageLayers, P: Array, lanes: list[QRectF]) -> list[Zone]:
    """Of many classes, the most probable and the true one."""
    ranks = np.where(np.arange(len(P)) == chart.truth, np.inf, P)
    shown = np.sort(np.argsort(-ranks, kind="stable")[: len(lanes)]).tolist()
    names = min(max(text_width(chart.classes[group], TEXT, True) for group in shown) + GAP, lanes[0].width() / 2)
    figures, zones = text_width("100%", bold=True) + GAP, []
    for group, lane in zip(shown, lanes, strict=True):
        true, best = group == chart.truth, group == P.argmax()
        if true:
            brush.box(lane, brush.theme.accent_wash, radius=4)
        brush.text(QRectF(lane.left(), lane.top(), names, lane.height()), chart.classes[group], "", TEXT, true, RIGHT)
        length = P[group] * max(lane.width() - names - figures - GAP, 1)
        bar = QRectF(lane.left() + names + GAP, lane.top() + 0.18 * lane.height(), length, 0.64 * lane.height())
        brush.box(bar, brush.group(group), radius=0)
        figure = percent(P[group]) if P[group] >= 0.005 else "<1%"
        beside = QRectF(bar.right() + 3, lane.top(), figures, lane.height())
        brush.text(beside, figure, "" if best else brush.theme.muted, bold=bool(best))
        zones.append(Zone(lane, f"{chart.classes[group]}: {percent(P[group])}{', the true class' * true}"))
    return zones


def _rows(chart: ImageLayers) -> Iterator[Sequence[object]]:
    yield "layer", "picture", "row", "column", "value"
    for layer in chart.layers:
        yield from cell_values(layer.heading, layer.pictures)
    if chart.probabilities is not None:
        for name, probability in zip(chart.classes, chart.probabilities.tolist(), strict=True):
            yield "softmax", name, "", "", probability
