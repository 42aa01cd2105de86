"""One word's query against every key, the softmax, ribbons that carry the values into their sum, and the prediction."""

from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from playground.core.charts import Bars
from playground.core.charts.attention import AttentionRow, Stage
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.attention_map import cells_of, drawn_weights, paint_map, weight_text, word_zone
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour, text_width
from playground.ui.paint.tiles import tiles
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import CAPTION, FIGURE, SMALL, TEXT, mixed
from playground.wording import num, percent, vector

# The columns' widths. Either of the first two comes first; they are equally wide, so that the rest hold still.
SCORING = {"query": 70, "fan": 34, "word": 60, "key": 70, "score": 72}
MAPPING = {"map": 220, "fan": 26, "word": 60}
SUMMING = {"weight": 74, "value": 58, "ribbon": 58, "sum": 56}
PREDICTING = {"arrow": 44, "bars": 118}
WIDE = 520  # the least width for the prediction too
HEADING, HEADER, FOOTER, LEAST_LANE, TALLEST_LANE, STRIP, BAR = 30, 34, 18, 16, 80, 24, 38


def show_attention_row(plot: Plot, chart: AttentionRow) -> None:
    widths = (MAPPING if chart.stage == Stage.MAP else SCORING) | SUMMING
    widths |= PREDICTING if chart.prediction and plot.width() >= WIDE else {}
    height = HEADING + HEADER + FOOTER + LEAST_LANE * max(len(chart.keys), 8)
    sheet.scaled(plot, partial(_paint_row, chart, widths), sum(widths.values()), height)
    columns = chart.scores, chart.scaled, chart.map.weights[chart.map.followed]
    plot.rows = lambda: [
        ("word", "score", "scaled score", "weight"),
        *zip(chart.map.words, *(column.tolist() for column in columns), strict=True),
    ]


@dataclass(frozen=True)
class _Layout:
    lefts: dict[str, float]
    widths: dict[str, int]
    stretch: float
    lane: float
    words: int

    @property
    def size(self) -> int:
        return FIGURE if self.lane >= 26 and self.stretch >= 1 else TEXT

    def cell(self, column: str, row: float, height: float = 0) -> QRectF:
        height = min(height or self.lane, self.lane - 2)
        middle = HEADING + HEADER + (row + 0.5) * self.lane
        return QRectF(self.lefts[column], middle - height / 2, self.widths[column] * self.stretch, height)

    def strip(self, column: str, row: float | None = None) -> QRectF:
        """Without a row, half way down."""
        return self.cell(column, (self.words - 1) / 2 if row is None else row, STRIP)


def _paint_row(chart: AttentionRow, widths: dict[str, int], brush: Brush, room: QRectF) -> list[Zone]:
    stretch, words = (room.width() - 2) / sum(widths.values()), len(chart.keys)
    lefts = dict(zip(widths, accumulate((stretch * each for each in widths.values()), initial=1), strict=False))
    lane = min((room.height() - HEADING - HEADER - FOOTER) / words, TALLEST_LANE)
    layout, heading = _Layout(lefts, widths, stretch, lane, words), QRectF(0, 0, room.width() - 2, HEADING - 4)
    brush.text(heading, chart.progress, brush.theme.muted, FIGURE, align=RIGHT)
    heading.setWidth(heading.width() - text_width(chart.progress, FIGURE) - 8)
    size = CAPTION if text_width(chart.heading, CAPTION, True) <= heading.width() else TEXT
    brush.text(heading, chart.heading, size=size, bold=True)
    _paint_headers(chart, layout, brush)
    _paint_key(brush, QRectF(0, room.bottom() - FOOTER, room.width(), FOOTER))
    zones = _paint_map(chart, layout, brush, room) if "map" in widths else _paint_query(chart, layout, brush)
    for row in range(words):
        zones += _paint_lane(chart, layout, row, brush) + _paint_figures(chart, layout, row, brush)
    zones += _paint_sum(chart, layout, brush)
    if chart.prediction and "bars" in widths:
        zones += _paint_prediction(chart.prediction, layout, brush)
    return zones


def _paint_headers(chart: AttentionRow, layout: _Layout, brush: Brush) -> None:
    scaled = chart.stage >= Stage.SCALED
    headers = {
        "query": ("query", "q", Stage.QUERY),
        "key": ("keys", "k", Stage.VECTORS),
        "score": ("score", f"q·k / √{len(chart.query)}", Stage.SCALED) if scaled else ("score", "q·k", Stage.SCORES),
        "weight": ("weight", "softmax", Stage.WEIGHTS),
        "value": ("values", "v", Stage.VECTORS),
        "sum": ("weighted", "sum", Stage.SUM),
        "bars": ("prediction", chart.prediction.measure if chart.prediction else "", Stage.PREDICTION),
    }
    theme = brush.theme
    for column in headers.keys() & layout.widths:
        *lines, stage = headers[column]
        rect = QRectF(layout.lefts[column] - 2, HEADING, layout.widths[column] * layout.stretch + 4, HEADER - 2)
        if lit := stage == chart.stage:
            brush.box(rect, theme.accent_wash, radius=5)
        for index, line in enumerate(lines):
            place = QRectF(rect.left() - 8, rect.top() + 1 + 15 * index, rect.width() + 16, 15)
            brush.text(place, str(line), theme.accent if lit else theme.muted, TEXT, lit and not index, CENTRE)


def _paint_key(brush: Brush, room: QRectF) -> None:
    text = "a stripe is one number of a vector:  negative"
    scale = QRectF(room.left() + text_width(text) + 5, room.top() + 4, 56, room.height() - 7)
    brush.text(room, text, brush.theme.muted)
    _paint_vector(brush, scale, np.linspace(-1, 1, 7), 1)
    brush.text(room.adjusted(scale.right() + 5, 0, 0, 0), "positive", brush.theme.muted)


def _paint_map(chart: AttentionRow, layout: _Layout, brush: Brush, room: QRectF) -> list[Zone]:
    """The followed row fans out into the lanes. Only given vectors, which are worked by hand, get its numbers."""
    place = QRectF(0, HEADING, layout.lefts["fan"], room.height() - HEADING - FOOTER)
    place.translate(0, max(layout.cell("word", layout.words - 1).bottom() - cells_of(chart.map, place).bottom(), 0) / 2)
    place.setBottom(room.bottom() - FOOTER)
    cells = cells_of(chart.map, place)
    middle = cells.top() + (chart.map.followed + 0.5) * cells.height() / layout.words
    _paint_fan(chart, layout, brush, QPointF(cells.right(), middle))
    return paint_map(chart.map, brush, place, numbered=not chart.prediction)


def _paint_query(chart: AttentionRow, layout: _Layout, brush: Brush) -> list[Zone]:
    theme, strip, word = brush.theme, layout.strip("query"), chart.map.words[chart.map.followed]
    _paint_fan(chart, layout, brush, QPointF(strip.right(), strip.center().y()))
    name = QRectF(strip.left(), strip.top() - 28, strip.width(), 25)
    brush.box(name, theme.accent, radius=5)
    brush.text(name, word, theme.on_accent, _fitting(word, name, layout.size), True, CENTRE)
    _paint_vector(brush, strip, chart.query, np.abs(chart.query).max())
    return [Zone(strip, f"The query of “{word}”: {vector(chart.query)}")]


def _paint_fan(chart: AttentionRow, layout: _Layout, brush: Brush, start: QPointF) -> None:
    for row in np.flatnonzero(chart.map.allowed[chart.map.followed]).tolist():
        end, curve = layout.cell("word", row), QPainterPath(start)
        _bend(curve, QPointF(end.left(), end.center().y()))
        lit = chart.stage in (Stage.QUERY, Stage.SCORES) and chart.key in (None, row)
        brush.use(brush.theme.accent if lit else colour(brush.theme.neutral, 0.7), 2 if lit else 1).drawPath(curve)


def _paint_lane(chart: AttentionRow, layout: _Layout, row: int, brush: Brush) -> list[Zone]:
    theme, followed, word = brush.theme, chart.map.followed, chart.map.words[row]
    name, seen = layout.cell("word", row), chart.map.allowed[followed, row]
    if seen or row == chart.key:
        share = float(drawn_weights(chart.map)[followed, row]) * (chart.stage >= Stage.WEIGHTS)
        band = layout.cell("word", row, STRIP + 8).united(layout.cell("value", row, STRIP + 8))
        brush.box(band, colour(theme.accent, 0.15 if row == chart.key else 0.04 + 0.16 * share), radius=5)
    ink = theme.accent if row == followed else theme.ink if seen else theme.neutral
    size = _fitting(max(chart.map.words, key=text_width), name, layout.size)
    brush.text(name.adjusted(0, 0, -4, 0), word, ink, size, row == followed, RIGHT)
    zones = [word_zone(chart.map, row, name)]
    for column, vectors in (("key", chart.keys), ("value", chart.values)):
        if column in layout.widths:
            strip = layout.strip(column, row)
            with brush.faded(0.2 if chart.stage == Stage.QUERY else 1 if seen else 0.35):
                _paint_vector(brush, strip, vectors[row], np.abs(vectors).max())
            zones.append(Zone(strip, f"The {column} of “{word}”: {vector(vectors[row])}"))
    return zones


def _paint_figures(chart: AttentionRow, layout: _Layout, row: int, brush: Brush) -> list[Zone]:
    """The score, which scaling overwrites, and the weight."""
    theme, followed, word, zones = brush.theme, chart.map.followed, chart.map.words[row], []
    if Stage.SCORES <= chart.stage < Stage.MAP and (chart.key is None or row <= chart.key):
        cell, score = layout.strip("score", row), (chart.scores if chart.stage == Stage.SCORES else chart.scaled)[row]
        ink = "" if chart.stage < Stage.WEIGHTS else theme.muted
        brush.text(cell.adjusted(0, 0, -14, 0), _short(score), ink, TEXT if ink else layout.size, align=RIGHT)
        zones.append(Zone(cell, f"The score of “{word}”: {num(score)}"))
    cell, weight = layout.strip("weight", row).adjusted(4, 0, -6, 0), chart.map.weights[followed, row]
    if not chart.map.allowed[followed, row]:
        brush.text(cell, "masked", theme.muted, TEXT, align=CENTRE)
    elif chart.stage < Stage.WEIGHTS:
        brush.text(cell, "?", theme.muted, layout.size, True, CENTRE)
    else:
        share = float(drawn_weights(chart.map)[followed, row])
        brush.box(cell.adjusted(0, 0, (share - 1) * cell.width(), 0), theme.heat, radius=3)
        small = weight < 0.05
        brush.text(cell, weight_text(weight), "", TEXT if small else layout.size, not small, RIGHT)
        zones.append(Zone(cell, f"The weight of “{word}”: {num(weight)}"))
    return zones


def _paint_sum(chart: AttentionRow, layout: _Layout, brush: Brush) -> list[Zone]:
    """The ribbons' widths add up to the height of the sum, as the weights add up to 1."""
    theme, total, full = brush.theme, layout.strip("sum"), min(max(1.3 * layout.lane, 3.5 * layout.words), 56)
    total = QRectF(total.left(), total.center().y() - full / 2, total.width(), full)
    if chart.stage < Stage.SUM:
        for row in np.flatnonzero(chart.map.allowed[chart.map.followed]).tolist():
            wire = QPainterPath(QPointF(layout.lefts["ribbon"], layout.cell("ribbon", row).center().y()))
            _bend(wire, QPointF(total.left(), total.center().y()))
            brush.use(colour(theme.neutral, 0.7)).drawPath(wire)
        brush.box(total, None, theme.neutral, 2)
        brush.text(total, "?", theme.muted, layout.size, True, CENTRE)
        return []
    top = total.top()
    for row, share in enumerate(drawn_weights(chart.map)[chart.map.followed].tolist()):
        start, width = layout.cell("ribbon", row), share * full
        ribbon = QPainterPath(QPointF(start.left(), start.center().y() - width / 2))
        _bend(ribbon, QPointF(total.left(), top))
        top += width
        ribbon.lineTo(total.left(), top)
        _bend(ribbon, QPointF(start.left(), start.center().y() + width / 2))
        brush.use(None, fill=colour(theme.accent, 0.4 + 0.35 * share)).drawPath(ribbon)
    _paint_vector(brush, total, chart.output, np.abs(chart.values).max())
    brush.box(total, None, theme.accent, 2, 1.5)
    return [Zone(total, f"The weighted sum: {vector(chart.output)}")]


def _paint_prediction(bars: Bars, layout: _Layout, brush: Brush) -> list[Zone]:
    theme, arrow, values = brush.theme, layout.cell("arrow", (layout.words - 1) / 2), np.asarray(bars.values)
    tail, tip = (QPointF(x, arrow.center().y()) for x in (arrow.left() + 4, arrow.right() - 5))
    ink = theme.neutral if np.isnan(values).any() else theme.accent
    paint_arrow(brush, tail, tip, ink, 3, 13)
    pitch = min(BAR, layout.lane * layout.words / len(values))
    lengths = values if bars.lengths is None else bars.lengths
    zones = []
    for index, (label, p) in enumerate(zip(bars.labels, values.tolist(), strict=True)):
        top, marked = tip.y() + (index - len(values) / 2) * pitch + 3, index in bars.focus
        track = QRectF(arrow.right(), top, layout.strip("bars").width(), pitch - 6)
        brush.box(track, colour(theme.neutral, 0.14), radius=3)
        brush.box(track.adjusted(0, 0, (np.nan_to_num(lengths[index]) - 1) * track.width(), 0), theme.heat, radius=3)
        figure = "?" if np.isnan(p) else "<1%" if 0 < p < 0.005 else ">99%" if 0.995 <= p < 1 else percent(p)
        inside = track.adjusted(4, 0, -4, 0)
        brush.text(inside, figure, size=TEXT, bold=marked, align=RIGHT)
        brush.text(inside.adjusted(0, 0, -text_width(figure, TEXT, marked) - 3, 0), label, size=TEXT, bold=marked)
        zones.append(Zone(track, f"{label}: {num(p)}"))
    return zones


def _paint_vector(brush: Brush, rect: QRectF, numbers: Array, largest: float) -> None:
    """A cell for each number, as strong as it is large. They are written in if there is room."""
    theme, width = brush.theme, rect.width() / len(numbers)
    texts = [_short(number) for number in numbers.tolist()] if width >= SMALL else []
    written = bool(texts) and max(map(text_width, texts)) <= width
    for index, (cell, number) in enumerate(zip(tiles(rect, len(numbers), len(numbers)), numbers.tolist(), strict=True)):
        strength = min(abs(number) / (largest or 1), 1) * (0.35 if written else 1)
        brush.painter.fillRect(cell, mixed(theme.card, theme.group(0 if number > 0 else 1), strength))
        if written:
            size = FIGURE if max(text_width(text, FIGURE) for text in texts) <= width else SMALL
            brush.text(cell, texts[index], size=size, align=CENTRE)
    brush.box(rect, None, theme.border, 2)


def _bend(path: QPainterPath, end: QPointF) -> None:
    start = path.currentPosition()
    middle = (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)


def _fitting(text: str, rect: QRectF, size: int) -> int:
    return size if text_width(text, size, True) <= rect.width() - 4 else SMALL


def _short(value: float) -> str:
    if abs(value) >= 1000 or value == round(value):
        return num(value)
    return f"{value:z.{2 if abs(value) < 10 else 1}f}".replace("-", "−")
