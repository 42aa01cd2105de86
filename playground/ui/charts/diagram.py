"""Units in layers: each a heat map or a curve, joined by lines whose width and colour are their weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts.diagram import Diagram, Layer, Picture, Unit
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.paint.arrows import paint_head
from playground.ui.paint.brush import (
    CENTRE,
    RIGHT,
    Brush,
    colour,
    first_free,
    kept_inside,
    polygon,
    tag_rect,
    text_width,
)
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Dial, Zone
from playground.ui.theme import mixed
from playground.wording import num

ROW = 16  # of text
LEAST_PITCH, MOST_UNITS, TALLEST_TILE = 15, 16, 80
FEW_WEIGHTS = 7  # up to this many lines, each has its weight written on it
HEAVY = 3  # a weight of this size has the widest line
SHADES = 10  # lines are drawn in this many widths, a batch for each
GLYPH = 13
MOST_ZOOM = 10
CLOSE = 2  # from this zoom on, the weights and biases in view are written too
MOST_WRITTEN = 40


@dataclass(frozen=True)
class Link:
    place: tuple[int, int, int]
    line: QLineF
    weight: float


def show_diagram(plot: Plot, chart: Diagram) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    plot.drawing(partial(_paint, plot, chart))
    plot.rows = partial(_rows, chart)


def _rows(chart: Diagram) -> Iterator[Sequence[object]]:
    yield "layer", "from", "to", "weight"
    for layer, weights in enumerate(_weights(chart)):
        sources = ["bias", *(unit.name for unit in chart.layers[layer].units)]
        for unit, column in zip(chart.layers[layer + 1].units, weights.T.tolist(), strict=True):
            for source, weight in zip(sources, column, strict=True):
                yield layer + 1, source, unit.name, weight


def _paint(plot: Plot, chart: Diagram, brush: Brush) -> list[Zone]:
    rect, to_screen = plot.box.rect(), sheet.to_screen(plot)
    keyed, zoom = rect.height() >= 260, round(to_screen.m11(), 6)
    body = rect.adjusted(2, ROW + 1, -2, -ROW - 6 if keyed else -2)
    tiles = [{unit: to_screen.mapRect(tile) for unit, tile in layer.items()} for layer in _tiles(body, chart, zoom)]
    links = [
        Link((layer, 1 + source, unit), QLineF(_right(start), _left(end)), float(weights[1 + source, unit]))
        for layer, weights in enumerate(_weights(chart))
        for source, start in tiles[layer].items()
        for unit, end in tiles[layer + 1].items()
    ]
    _paint_links(brush, chart, links)
    zones = _paint_biases(brush, chart, tiles)
    for index in range(len(tiles)):
        zones += _paint_layer(brush, plot, chart, index, tiles[index])
    _paint_numbers(brush, rect, chart, tiles, links, all_of_them=_is_tiny(chart) or zoom >= CLOSE)
    if sheet.is_zoomed(plot):  # the titles and the key stay, and the network passes under them
        brush.box(QRectF(0, 0, rect.width(), ROW), brush.theme.card, radius=0)
        brush.box(QRectF(0, body.bottom() + 2, rect.width(), ROW + 4), brush.theme.card, radius=0)
    for layer, units in zip(chart.layers, tiles, strict=True):
        _paint_title(brush, rect, layer, units, zoom * rect.width() / len(tiles))
    if keyed:
        foot = QRectF(rect.left() + 4, rect.bottom() - ROW - 1, rect.width() - 8, ROW)
        _paint_key(brush, foot, editable=plot.look.live and bool(chart.parameter))
    for link in links:
        layer_index, row, unit = link.place
        ends = f"{chart.layers[layer_index].units[row - 1].name} → {chart.layers[layer_index + 1].units[unit].name}"
        bounds = QRectF(link.line.p1(), link.line.p2()).normalized().adjusted(0, -0.5, 0, 0.5)
        if bounds.intersects(rect):
            zones.append(_weight_zone(chart, link.place, link.weight, f"Weight {ends}", bounds & rect, link.line))
    return zones


def _weights(chart: Diagram) -> list[Array]:
    return [layer.weights for layer in chart.layers if layer.weights is not None]


def _is_tiny(chart: Diagram) -> bool:
    return sum(weights[1:].size for weights in _weights(chart)) <= FEW_WEIGHTS


def _has_one_class(unit: Unit) -> bool:
    return unit.groups is not None and unit.groups[0] == unit.groups[1]


def _left(tile: QRectF) -> QPointF:
    return QPointF(tile.left(), tile.center().y())


def _right(tile: QRectF) -> QPointF:
    return QPointF(tile.right(), tile.center().y())


def _aspect(chart: Diagram) -> float:
    return min(max(chart.aspect, 0.8), 1.5)


def _tiles(body: QRectF, chart: Diagram, zoom: float) -> list[dict[int, QRectF]]:
    """For each layer, the place of each unit that the zoom has made room for. The one in focus always has room."""
    room, aspect = int(np.clip(zoom * body.height() // LEAST_PITCH, 1, MOST_UNITS)), _aspect(chart)
    shown = [list(range(min(len(layer.units), room))) for layer in chart.layers]
    if chart.focus and chart.focus[1] not in shown[chart.focus[0]]:
        shown[chart.focus[0]][-1] = chart.focus[1]
    left, right = (max(text_width(chart.layers[end].units[unit].name) for unit in shown[end]) + 5 for end in (0, -1))
    across = body.width() - left - right - GLYPH * any(map(_has_one_class, chart.layers[-1].units))
    gaps = 1.7 if _is_tiny(chart) or body.height() < 240 else 1.1  # in tile widths, to make room for numbers
    tallest = min(TALLEST_TILE, across / (len(shown) + gaps * (len(shown) - 1)) / aspect)
    pitches = [min(body.height() / len(units), 3.6 * tallest) for units in shown]
    heights = [min(tallest, pitch - 3 / zoom if pitch < 48 else pitch - ROW - 2) for pitch in pitches]
    heights = [min(height, max(1.6 * min(heights), 26)) for height in heights]
    gap = (across - aspect * sum(heights)) / max(len(shown) - 1, 1)
    tiles, x = [], body.left() + left
    for units, pitch, height in zip(shown, pitches, heights, strict=True):
        top = body.center().y() - pitch * (len(units) - 1) / 2 - height / 2 - (ROW / 2 if pitch >= 48 else 0)
        tiles.append({unit: QRectF(x, top + row * pitch, aspect * height, height) for row, unit in enumerate(units)})
        x += aspect * height + gap
    return tiles


def _sign_colour(brush: Brush, weight: float) -> str:
    return brush.theme.sign(weight > 0) if weight else brush.theme.neutral


def _strength(weight: float, heavy: float = HEAVY) -> float:
    return min(abs(weight) / heavy, 1) ** 0.7


def _paint_links(brush: Brush, chart: Diagram, links: list[Link]) -> None:
    lit, widest = set(chart.lit), 6 if len(links) <= 24 else 4.5 if len(links) <= 100 else 2.5
    # Among many lines, only the very heaviest may be wide, or they would merge.
    heavy = max(HEAVY, *(abs(link.weight) for link in links)) if len(links) > 24 else HEAVY
    batches = defaultdict(list)
    for link in links:
        batches[round(_strength(link.weight, heavy) * SHADES), _sign_colour(brush, link.weight)].append(link.line)
    fade = 0.3 if chart.backwards is not None else 1
    for (shade, ink), lines in sorted(batches.items()):
        strength = shade / SHADES
        brush.use(colour(ink, fade * (0.45 + 0.5 * strength)), max(widest * strength, 0.8)).drawLines(lines)
    for link in (link for link in links if link.place in lit):
        ink, width = _sign_colour(brush, link.weight), max(widest * _strength(link.weight, heavy), 1.5)
        if chart.backwards is None:
            brush.use(brush.theme.ink, width + 2.5).drawLine(link.line)
        brush.use(ink, width).drawLine(link.line)
        if chart.backwards is not None:
            way = QLineF(link.line.p2(), link.line.p1()) if chart.backwards else link.line
            share = (0.38 if chart.backwards else 0.55) + (5 + width / 2) / (way.length() or 1)
            paint_head(brush, way.p1(), way.pointAt(share), ink, 11 + width)


def _paint_biases(brush: Brush, chart: Diagram, tiles: list[dict[int, QRectF]]) -> list[Zone]:
    """A small square at the foot of each unit."""
    zones = []
    for layer, weights in enumerate(_weights(chart)):
        for unit, tile in tiles[layer + 1].items():
            size, bias, place = min(max(tile.height() / 4.5, 5), 9), float(weights[0, unit]), (layer, 0, unit)
            square = QRectF(tile.left() - size - 1.5, tile.bottom() - size, size, size)
            fill = mixed(brush.theme.card, _sign_colour(brush, bias), min(1.5 * _strength(bias), 1))
            lit = place in chart.lit
            brush.box(square, fill, brush.theme.ink if lit else brush.theme.neutral, 1, 1.8 if lit else 0.8)
            name = f"Bias of {chart.layers[layer + 1].units[unit].name}"
            zones.append(_weight_zone(chart, place, bias, name, square.adjusted(-1, -1, 1, 1)))
    return zones


def _weight_zone(
    chart: Diagram, place: tuple[int, int, int], weight: float, name: str, rect: QRectF, line: QLineF | None = None
) -> Zone:
    dial = Dial(chart.parameter, place, weight, "weight" if place[1] else "bias") if chart.parameter else None
    return Zone(rect, f"{name} = {num(weight)}.", line=line, dial=dial)


def _paint_layer(brush: Brush, plot: Plot, chart: Diagram, index: int, tiles: dict[int, QRectF]) -> list[Zone]:
    layer, theme, zones = chart.layers[index], brush.theme, []
    for number, tile in tiles.items():
        unit, picture = layer.units[number], layer.pictures[number] if layer.pictures else None
        if tile.bottom() < 0 or tile.top() > plot.box.height():
            continue
        with brush.faded(0.25 if unit.off else 1):
            if picture:
                _paint_picture(brush, tile, unit, picture)
            else:
                brush.box(tile, theme.window, theme.muted, tile.height() / 2, 1.4)
        if unit.off:
            brush.use(theme.alert, 1.6).drawLines(
                [QLineF(tile.topLeft(), tile.bottomRight()), QLineF(tile.bottomLeft(), tile.topRight())]
            )
        if chart.focus == (index, number):
            brush.box(tile.adjusted(-1, -1, 1, 1), None, theme.accent, 2, 2.6)
        beside = QRectF(0, tile.center().y() - ROW / 2, text_width(unit.name) + 1, ROW)
        if index == 0:
            beside.moveRight(tile.left() - 3)
            brush.text(beside, unit.name, align=RIGHT)
        elif index == len(chart.layers) - 1:
            if unit.groups and _has_one_class(unit):
                group = brush.class_of(unit.groups[0])
                paint_glyph(brush, tile.right() + 9, tile.center().y(), Glyph(group, group), 4.5)
            beside.moveLeft(tile.right() + 4 + GLYPH * _has_one_class(unit))
            brush.text(beside, unit.name)
        elif tile.height() >= (28 if _is_tiny(chart) else 34):
            brush.tag(QRectF(tile.left() + 1, tile.top() + 1, beside.width() + 4, ROW - 1), unit.name)
        if picture is None:
            zones.append(Zone(tile & plot.box.rect(), unit.text))
            continue
        now = f" Now {unit.note}." if unit.note else ""
        text = f"{unit.text} From {num(picture.least)} to {num(picture.most)}.{now}"
        enlarges = sheet.leaves_room_for_close_up(plot, tile)
        close_up = partial(_paint_picture, unit=unit, picture=picture) if enlarges else None
        zones.append(Zone(tile & plot.box.rect(), text, close_up=close_up, aspect=chart.aspect))
    return zones


def _paint_title(brush: Brush, rect: QRectF, layer: Layer, tiles: dict[int, QRectF], width: float) -> None:
    title = layer.title if len(tiles) == len(layer.units) else f"{len(tiles)} of {len(layer.units)}"
    tile = next(iter(tiles.values()))
    place = tag_rect(tile.center().x(), rect.top() + ROW / 2, title, most=width)
    if tile.right() > rect.left() and tile.left() < rect.right():
        brush.text(kept_inside(place, rect), title, brush.theme.muted, align=CENTRE)


@cache
def _ramp(low: str, middle: str, high: str) -> Array:
    shares = np.linspace(-1, 1, 256).tolist()
    return np.array([mixed(middle, high if share > 0 else low, 0.9 * abs(share)).rgb() for share in shares], np.uint32)


def _paint_picture(brush: Brush, tile: QRectF, unit: Unit, picture: Picture) -> None:
    theme, shares = brush.theme, picture.shares
    if shares.ndim == 1:
        brush.box(tile, theme.card, radius=0)
        with brush.within(tile):
            zero = tile.height() * picture.high / ((picture.high - picture.low) or 1)
            brush.line((0, zero), (tile.width(), zero), theme.border)
            curve = np.column_stack([np.linspace(0, tile.width(), len(shares)), tile.height() * (1 - shares)])
            ink = theme.ink if unit.is_target else theme.accent
            small = tile.width() < 70
            brush.use(ink, 1.6 if small else 2.4).drawPolyline(polygon(curve[:: 4 if small else 1]))
    else:
        low, high = map(brush.group, unit.groups) if unit.groups else map(theme.sign, (False, True))
        pixels = np.ascontiguousarray(_ramp(low, theme.card, high)[(shares[::-1].clip(0, 1) * 255).round().astype(int)])
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()
        brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        brush.painter.drawImage(tile, image)
    brush.box(tile, None, theme.muted, radius=1)


def _paint_numbers(
    brush: Brush, rect: QRectF, chart: Diagram, tiles: list[dict[int, QRectF]], links: list[Link], all_of_them: bool
) -> None:
    """Notes and weights, each in the first of its places that is free, and the most important first."""
    taken = [tile.adjusted(1, 1, -1, -1) for layer in tiles for tile in layer.values() if tile.intersects(rect)]
    near, most = rect.adjusted(-ROW, -ROW, ROW, ROW), len(taken) + MOST_WRITTEN

    def put(text: str, spots: list[QPointF], ink: str = "", must: bool = False) -> None:
        tags = (tag_rect(spot.x(), spot.y(), text, must) for spot in spots if near.contains(spot))
        places = [kept_inside(tag.adjusted(1, 1, -1, -1), rect) for tag in tags]
        if free := first_free(places, taken) or (places[0] if must and places else None):
            taken.append(free)
            brush.tag(free, text, ink, must)

    noted = [(layer, unit) for layer, units in enumerate(tiles) for unit in units]
    for layer, unit in sorted(noted, key=lambda place: place != chart.focus):
        if note := chart.layers[layer].units[unit].note:
            tile, focus = tiles[layer][unit], (layer, unit) == chart.focus
            reach = QPointF(tag_rect(0, 0, note, focus).width() / 2 + 1, 0)
            below, beside = QPointF(tile.center().x(), tile.bottom() + 9), [_right(tile) + reach, _left(tile) - reach]
            first, *others = tiles[layer].values()
            roomy = not others or others[0].top() - first.bottom() >= ROW
            spots = [below] if roomy else beside[:: -1 if chart.backwards else 1][: 1 + focus]
            put(note, spots, brush.theme.accent if focus or note.startswith("δ") else "", focus)
    lit = set(chart.lit)
    for link in sorted(links, key=lambda link: link.place not in lit):
        if (all_of_them and len(taken) < most) or (link.place in lit and chart.backwards is None):
            shares = (0.3, 0.72, 0.5) if abs(link.line.dy()) > 1 else (0.5, 0.3, 0.72)
            put(num(link.weight), [link.line.pointAt(share) for share in shares])
    for layer, weights in enumerate(_weights(chart) if all_of_them else ()):
        for unit, tile in tiles[layer + 1].items():
            spot = QPointF(tile.center().x(), tile.top() - 9)
            if spot.y() > rect.top() + ROW + 6:
                put(f"b {num(weights[0, unit])}", [spot])


def _paint_key(brush: Brush, row: QRectF, editable: bool) -> None:
    left = row.left()
    for weight, text in ((1, "positive weight"), (-1, "negative")):
        brush.line((left, row.center().y()), (left + 14, row.center().y()), _sign_colour(brush, weight), 3)
        brush.text(QRectF(left + 19, row.top(), text_width(text) + 2, ROW), text, brush.theme.muted)
        left += text_width(text) + 30
    if left + 14 + text_width("bias") <= row.right():
        brush.box(QRectF(left, row.center().y() - 4, 8, 8), None, brush.theme.neutral, 1)
        brush.text(QRectF(left + 13, row.top(), text_width("bias") + 2, ROW), "bias", brush.theme.muted)
        left += text_width("bias") + 24
    hint = "drag a line to edit it"
    if editable and left + text_width(hint) <= row.right():
        brush.text(row, hint, brush.theme.muted, align=RIGHT)
