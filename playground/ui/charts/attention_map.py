"""Every query's attention weights, as a grid."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.attention import AttentionMap
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.state_diagram import two_places
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Setting, Zone
from playground.ui.theme import SMALL, mixed
from playground.wording import num

LINE, WIDEST_WORD, LARGEST_CELL = 17, 56, 64
NUMBERED = 38  # the least width of a cell that holds its number


def show_attention_map(plot: Plot, chart: AttentionMap) -> None:
    least = 3 * LINE + (SMALL + 1) * len(chart.words)
    sheet.scaled(plot, partial(paint_map, chart), least, least + LINE)
    plot.rows = lambda: [
        ("query", *chart.words),
        *((word, *weights) for word, weights in zip(chart.words, chart.weights.tolist(), strict=True)),
    ]


def word_zone(chart: AttentionMap, place: int, rect: QRectF) -> Zone:
    setting = Setting("Follow a word", {chart.parameter: place + 1})
    return Zone(rect, f"Click to follow “{chart.words[place]}”.", setting=setting)


def drawn_weights(chart: AttentionMap) -> Array:
    return np.nan_to_num(chart.weights if chart.drawn is None else chart.drawn)


def weight_text(weight: float) -> str:
    return two_places(weight).ljust(4 * (0 < weight < 1), "0")


def cells_of(chart: AttentionMap, room: QRectF) -> QRectF:
    """What the heading and the words leave of the room."""
    size = len(chart.words)
    label = min(max(text_width(word, bold=True) for word in chart.words) + 6, WIDEST_WORD)
    wide = min((room.width() - label - 2) / size, LARGEST_CELL)
    top = LINE + (label if label > wide + 4 else LINE)
    tall = min((room.height() - top - 2) / size, max(wide, LINE))
    return QRectF(room.left() + label, room.top() + top, size * wide, size * tall)


def paint_map(chart: AttentionMap, brush: Brush, room: QRectF, numbered: bool = True) -> list[Zone]:
    theme, words, shades, cells = brush.theme, chart.words, drawn_weights(chart), cells_of(chart, room)
    (left, top), wide, tall = (cells.left(), cells.top()), cells.width() / len(words), cells.height() / len(words)
    brush.text(QRectF(room.left(), room.top(), room.width(), LINE), "attention map: ↓ queries, → keys", theme.muted)
    zones, headings = [], top - room.top() - LINE
    for row, word in enumerate(words):
        followed, name = row == chart.followed, QRectF(room.left(), top + row * tall, left - room.left() - 4, tall)
        brush.text(name, word, theme.accent if followed else "", bold=followed, align=RIGHT)
        zones.append(word_zone(chart, row, name))
        heading = QRectF(left + row * wide, top - headings, wide, headings)
        if headings > LINE + 1:
            brush.upright_text(heading.adjusted(0, 0, 0, -3), word, align=LEFT)
        else:
            brush.text(heading, word, align=CENTRE)
        for column, key in enumerate(words):
            cell, weight = QRectF(left + column * wide, name.top(), wide, tall), chart.weights[row, column]
            if not chart.allowed[row, column]:
                zones.append(Zone(cell, f"The causal mask hides “{key}” from “{word}”."))
                continue
            patch = cell.adjusted(0.5, 0.5, -0.5, -0.5)
            if np.isnan(weight):
                brush.box(patch, colour(theme.neutral, 0.12), radius=2)
                continue
            shade = float(shades[row, column]) ** 0.75  # the small weights of a long sentence still differ
            brush.box(patch, mixed(theme.card, theme.accent, 0.06 + 0.94 * shade), radius=2)
            zones.append(Zone(cell, f"“{word}” gives “{key}” a weight of {num(weight)}."))
            if numbered and wide >= NUMBERED and tall >= SMALL + 2:
                brush.text(cell, weight_text(weight), theme.on_accent if shade > 0.55 else "", align=CENTRE)
    brush.box(QRectF(left, top + chart.followed * tall, wide * len(words), tall), None, theme.ink, 2, 1.5)
    return zones
