"""Each recurrent network as a chain of states over its words, under the gradient that reaches each state."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from playground.core.charts.unrolled import Lane, Unrolled
from playground.ui.charts import sheet
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import FIGURE, SMALL, TEXT, mixed
from playground.wording import num, percent, vector

LOWEST, HIGHEST = -4, 0.5  # the gradient's axis, in powers of ten
TICKS = {0: "1", -2: "10⁻²", -4: "10⁻⁴"}
LINE, MARGIN, OUTPUT = 17, 50, 150  # a line of text; left and right of the chain
WIDE = 520  # the least width for the key
ROOMY = 130  # the least height of a lane with all of its labels


def show_unrolled(plot: Plot, chart: Unrolled) -> None:
    sheet.zooming(plot, 6)
    plot.drawing(partial(_paint, plot, chart))
    units = [f"unit {unit + 1}" for unit in range(chart.lanes[0].states.shape[1])]
    plot.rows = lambda: [
        ("network", "word", "gradient", *units),
        *(
            (lane.name, word, gradient, *state)
            for lane in chart.lanes
            for word, gradient, state in zip(chart.words, lane.gradients.tolist(), lane.states.tolist(), strict=True)
        ),
    ]


def _paint(plot: Plot, chart: Unrolled, brush: Brush) -> list[Zone]:
    """A zoom makes more room, and text keeps its size."""
    whole = sheet.to_screen(plot).mapRect(plot.rect())
    rooms, zones = tiles(whole.adjusted(0, 0, 0, -6), len(chart.lanes), 1, gap=6), []
    for index, (lane, room) in enumerate(zip(chart.lanes, rooms, strict=True)):
        if index:
            brush.line((room.left(), room.top() - 3), (room.right(), room.top() - 3), brush.theme.border)
        zones += _paint_lane(brush, chart, lane, brush.theme.group(index), room)
    return zones


def _paint_lane(brush: Brush, chart: Unrolled, lane: Lane, ink: str, room: QRectF) -> list[Zone]:
    theme, output = brush.theme, min(OUTPUT, 0.24 * room.width())
    left, pitch = room.left() + MARGIN, max(room.width() - MARGIN - output, 1) / len(chart.words)
    lines = min(int((max(map(text_width, chart.words)) + 3) // max(pitch, 1)) + 1, 3)
    link = min(0.07 * room.height(), 20)
    spare = max(room.height() - (1 + lines) * LINE - link - 10, 10)
    bars = QRectF(left, room.top() + LINE + 2, pitch * len(chart.words), 0.52 * spare * chart.opened)
    chain = QRectF(left, bars.bottom() + 8, bars.width(), spare - bars.height())
    words = QRectF(left, chain.bottom() + link, bars.width(), lines * LINE)

    if chart.focus is not None:
        column = QRectF(left + chart.focus * pitch, bars.top(), pitch, words.bottom() - bars.top())
        brush.box(column, colour(theme.accent, 0.12), radius=4)
    name = f"{lane.name}, {chart.progress}"
    brush.text(QRectF(room.left(), room.top(), room.width(), LINE), name, ink, TEXT, bold=True)
    note = QRectF(room.topLeft(), QPointF(room.right(), room.top() + LINE))
    note.setLeft(room.left() + text_width(name, TEXT, True) + 14)
    if room.width() > WIDE and lane is chart.lanes[0]:
        note.setRight(room.right() - output)
        _paint_key(brush, QRectF(note.right() + 8, note.top(), output - 8, LINE))
    if np.isnan(lane.gradients[-1]):
        brush.text(note, f"one cell, unrolled; a stripe for each of its {lane.states.shape[1]} units", theme.muted)
    else:
        middle = note.center().y()
        _paint_arrow(brush, QPointF(note.left() + 18, middle), QPointF(note.left(), middle), ink, 2)
        note.adjust(22, 0, 0, 0)
        long = "gradient flowing back; bars: its size, relative to the last (log scale)"
        short = "gradient; bars: its size (log scale)"
        brush.text(note, long if text_width(long) <= note.width() else short, theme.muted)
        _paint_gradients(brush, lane, ink, bars)
    brush.text(QRectF(room.left(), chain.top(), MARGIN, chain.height()), "state h", theme.muted)
    brush.text(QRectF(room.left(), words.top(), MARGIN, LINE), "input x", theme.muted)
    _paint_chain(brush, lane, ink, chain, link)
    for t, word in enumerate(chart.words):
        place = QRectF(left + (t + 0.5 - lines / 2) * pitch, words.top() + t % lines * LINE, lines * pitch, LINE)
        size = TEXT if text_width(word, TEXT, True) + 3 <= place.width() else SMALL
        bold = size == TEXT and t == (0 if chart.focus is None else round(chart.focus))
        brush.text(place, word, size=size, bold=bold, align=CENTRE)
    _paint_output(brush, chart, lane, ink, QRectF(chain.right() + 8, chain.center().y(), output - 8, room.height()))
    return [
        Zone(QRectF(left + t * pitch, room.top(), pitch, room.height()), _reading(chart, lane, t))
        for t in range(len(chart.words))
    ]


def _shade(brush: Brush, value: float) -> QColor:
    return mixed(brush.theme.card, brush.theme.sign(value > 0), min(abs(value), 1) ** 0.7)


def _paint_key(brush: Brush, room: QRectF) -> None:
    brush.text(room, "state −1", brush.theme.muted)
    brush.text(room, "1", brush.theme.muted, align=RIGHT)
    scale, values = room.adjusted(text_width("state −1 "), 3, -text_width(" 1"), -3), np.linspace(-1, 1, 7).tolist()
    for stripe, value in zip(tiles(scale, len(values), len(values)), values, strict=True):
        brush.painter.fillRect(stripe, _shade(brush, value))


def _reading(chart: Unrolled, lane: Lane, t: int) -> str:
    state = "not read yet" if np.isnan(lane.states[t, 0]) else f"state {vector(lane.states[t])}"
    gradient = "" if np.isnan(lane.gradients[t]) else f", gradient {num(lane.gradients[t])} times the last"
    return f"{t + 1}. “{chart.words[t]}”: {state}{gradient}"


def _paint_gradients(brush: Brush, lane: Lane, ink: str, room: QRectF) -> None:
    def level(power: float) -> float:
        return room.bottom() - room.height() * float(np.clip((power - LOWEST) / (HIGHEST - LOWEST), 0, 1))

    for power, label in TICKS.items():
        brush.line((room.left(), level(power)), (room.right(), level(power)), brush.theme.border)
        if room.height() > 2.2 * LINE or power == 0:
            place = QRectF(room.left() - MARGIN, level(power) - LINE / 2, MARGIN - 6, LINE)
            brush.text(place, label, brush.theme.muted, align=RIGHT)
    pitch = room.width() / len(lane.heights)
    for t in np.flatnonzero(~np.isnan(lane.gradients)).tolist():
        top, width = min(level(lane.heights[t]), room.bottom() - 1), min(0.56 * pitch, 44)
        brush.box(QRectF(room.left() + (t + 0.5) * pitch - width / 2, top, width, room.bottom() - top), ink, radius=1)


def _paint_chain(brush: Brush, lane: Lane, ink: str, room: QRectF, link: float) -> None:
    """A state has a stripe for each unit. An arrow points back where the gradient has passed."""
    theme, (length, units) = brush.theme, lane.states.shape
    pitch = room.width() / length
    width, stripe, y = min(0.56 * pitch, 44), room.height() / units, room.center().y()
    for t, state in enumerate(lane.states.tolist()):
        cell = QRectF(room.left() + (t + 0.5) * pitch - width / 2, room.top(), width, room.height())
        read, x = not np.isnan(state[0]), cell.center().x()
        brush.box(cell, theme.card, radius=2)
        for unit, value in enumerate(state if read else ()):
            fill = _shade(brush, value)
            brush.painter.fillRect(QRectF(cell.left(), cell.top() + unit * stripe, width, stripe), fill)
        stroke = theme.ink if read else theme.neutral
        brush.box(cell, None, stroke, radius=2)
        _paint_arrow(brush, QPointF(x, cell.bottom() + link), QPointF(x, cell.bottom() + 1), stroke)
        onwards = cell.left() + pitch - 1 if t < length - 1 else room.right() + 6
        _paint_arrow(brush, QPointF(cell.right(), y - 5), QPointF(onwards, y - 5), stroke)
        if not np.isnan(lane.gradients[t]):
            strength = float(np.clip(1 - lane.heights[t] / LOWEST, 0.12, 1))
            _paint_arrow(brush, QPointF(onwards, y + 7), QPointF(cell.right() + 1, y + 7), colour(ink, strength), 2)


def _paint_arrow(brush: Brush, tail: QPointF, tip: QPointF, ink: str | QColor, width: float = 1.2) -> None:
    length = max((tip - tail).manhattanLength(), 1)
    paint_arrow(brush, tail, tip, ink, width, head=min(5 + 1.5 * width, 0.7 * length))


def _paint_output(brush: Brush, chart: Unrolled, lane: Lane, ink: str, room: QRectF) -> None:
    """Around the top of `room`, which is level with the chain."""
    theme, row = brush.theme, min(0.55 * room.height() / len(lane.endings), 30)
    top = room.top() - row * len(lane.endings) / 2
    if room.height() >= ROOMY:
        brush.text(QRectF(room.left(), top - LINE - 2, room.width(), LINE), "prediction", theme.muted)
        if not np.isnan(lane.probabilities).any():
            below = QRectF(room.left(), top + row * len(lane.endings), room.width(), LINE)
            brush.text(below, "✓ correct", theme.muted)
    for index, (ending, p) in enumerate(zip(lane.endings, lane.probabilities.tolist(), strict=True)):
        track = QRectF(room.left(), top + index * row, room.width(), row - 3)
        brush.box(track, colour(theme.neutral, 0.14), radius=3)
        brush.box(track.adjusted(0, 0, (lane.lengths[index] - 1) * track.width(), 0), colour(ink, 0.4), radius=3)
        right, size = ending == chart.answer and not np.isnan(p), FIGURE if row >= 28 and room.width() > 130 else SMALL
        figure, inside = "?" if np.isnan(p) else percent(p), track.adjusted(4, 0, -4, 0)
        brush.text(inside, figure, size=size, bold=right, align=RIGHT)
        inside.setRight(inside.right() - text_width(figure, size, right) - 3)
        brush.text(inside, ending + " ✓" * right, size=size, bold=right)
