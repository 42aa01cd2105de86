"""A hidden Markov model's trellis under its symbols, with the model beside it where there is room."""

from decimal import Decimal
from functools import partial
from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.markov_trellis import MarkovTrellis
from playground.ui.charts import sheet
from playground.ui.charts.cells import read_cells
from playground.ui.charts.state_diagram import FEW_STATES, WIDTH, paint_state_diagram, two_places
from playground.ui.paint.arrays import draw_lines
from playground.ui.paint.arrows import paint_head
from playground.ui.paint.brush import CENTRE, Brush, colour, tag_rect, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import FIGURE, SMALL, TEXT, mixed

WIDE, GAP = 600, 14  # the least width for the model too, and the gap after it
# In pixels from one position to the next: the least for numbers, and for separate nodes.
NUMBERED, SEPARATE = 52, 9
NAMES = 70  # the room for those of the rows
TWO_LINES = 35  # the pixels beside a node for a number with its power of ten on a line of its own
BY_HAND = 4  # the most positions of a table that is written in decimals
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = -0.85  # their row, above state 0


def show_markov_trellis(plot: Plot, chart: MarkovTrellis) -> None:
    """Position t, counted from 0, stands at t + 1."""
    whole = plot.rect()
    if not _has_room_for_model(chart, whole.width()):
        _show_trellis(plot, chart)
    else:
        trellis, model = plot.split([whole.adjusted(WIDTH + GAP, 0, 0, 0), QRectF(0, 0, WIDTH + GAP, whole.height())])
        _show_trellis(trellis, chart)
        sheet.scrolling(model, whole.height())
        model.drawing(partial(_paint_model, trellis, chart))
    plot.rows = lambda: [
        ("position", chart.observed, *chart.states),
        *((t + 1, chart.symbols[chart.x[t]], *np.exp(row).tolist()) for t, row in enumerate(chart.logs)),
    ]


def _has_room_for_model(chart: MarkovTrellis, width: float) -> bool:
    """The long numbers of a forward or Viterbi table come first."""
    filling = bool(chart.measure.letter) and not chart.measure.sums_to_one
    return width >= max(WIDE, filling * (WIDTH + GAP + NAMES + NUMBERED * min(len(chart.x), 10)))


def _paint_model(trellis: Plot, chart: MarkovTrellis, brush: Brush) -> list[Zone]:
    """Each state is level with its row of the trellis."""
    heights = trellis.pixels(0, np.arange(len(chart.states) + 1))[:, 1] + trellis.box.geometry().top()
    return paint_state_diagram(brush, chart, heights[:-1].tolist(), float(heights[1] - heights[0]))


def _show_trellis(plot: Plot, chart: MarkovTrellis) -> None:
    theme, (n, k) = plot.look.theme, chart.logs.shape
    keys = [Key(chart.measure.heading, look="title")]
    if chart.sources is not None:
        keys.append(Key("back-pointer", theme.ink))
    if chart.path is not None:
        keys.append(Key("Viterbi path", theme.accent))
    if chart.sums:
        keys.append(Key("shading: share of its column", look="note"))
    first, last = _in_sight(chart, plot.width() - NAMES)
    names: dict[float, str] = {SYMBOLS: chart.observed, **dict(enumerate(chart.states))}
    up = Axis(SYMBOLS - 0.22, k - 0.5, names=names, fixed=True, downwards=True)
    plot.axes(Axis(first + 0.5, last + 0.5, "position t", whole=True, possible=(1, n)), up, keys)
    if chart.focus is not None:
        plot.bars(chart.focus + 0.52, chart.focus + 1.48, up.low, up.high, colour(theme.accent, 0.1))
    if len(chart.starts) > 1:
        borders = np.array(chart.starts[1:]) + 0.5
        plot.segments(borders, up.low, borders, up.high, theme.neutral, dashed=True)
    plot.drawing(partial(_paint, plot, chart))

    def node_zone(rect: QRectF, position: int, state: int) -> Zone:
        log, symbol = chart.logs[position - 1, state], chart.symbols[chart.x[position - 1]]
        value = "" if np.isnan(log) else f": {chart.measure.letter} = {chart.written(log)}"
        return Zone(rect, f"Position {position:,} (“{symbol}”), {chart.states[state]}{value}")

    read_cells(plot, range(1, n + 1), range(k), node_zone)


def _in_sight(chart: MarkovTrellis, width: float) -> tuple[float, float]:
    """The whole sequence, or of a long one as much around the focus as has room for its numbers."""
    n, tiny = len(chart.x), _least_log(chart) < np.log(1e-9)  # with two digits of exponent or more
    fitting = max(width // (NUMBERED + 26 * tiny), 3)
    if chart.focus is None or n <= fitting:
        return 0, n
    first = float(np.clip(chart.focus + 2 - fitting, 0, n - fitting))
    return first, first + fitting


def _paint(plot: Plot, chart: MarkovTrellis, brush: Brush) -> None:
    left, right = plot.box.viewRange()[0]
    pitch = plot.box.width() / (right - left)
    positions = range(max(int(left) - 2, 0), min(int(right) + 1, len(chart.x)))
    if not positions:
        return
    if pitch < SEPARATE:
        _paint_bands(plot, chart, positions, brush)
        _paint_path(plot, chart, positions, 1.5, brush)
        return
    rows = np.diff(plot.pixels(0, [0, 1])[:, 1])[0]
    radius = min(0.3 * pitch, 0.22 * rows, 22)
    _paint_edges(plot, chart, positions, radius, brush)
    _paint_path(plot, chart, positions, min(pitch / 6, 7), brush)
    for t in positions:
        _paint_column(plot, chart, t, pitch, radius, rows / 2 - radius >= TWO_LINES, brush)


def _paint_edges(plot: Plot, chart: MarkovTrellis, positions: range, radius: float, brush: Brush) -> None:
    theme, k = brush.theme, len(chart.states)
    for t in set(positions) - set(chart.starts):
        before, here = ([QPointF(*xy) for xy in plot.pixels(each, np.arange(k)).tolist()] for each in (t, t + 1))
        summed = chart.sums and chart.focus is not None and t == round(chart.focus)
        for i, j in product(range(k), repeat=2):
            if not chart.A[i, j]:
                continue
            way, weight = here[j] - before[i], float(chart.drawn[0][i, j])
            rim = way * (radius + 1) / float(np.hypot(way.x(), way.y()))
            pointed = chart.sources is not None and chart.sources[t, j] == i
            ink = theme.accent if summed else theme.ink if pointed else colour(theme.neutral, 0.35)
            brush.use(ink, 1.8 if pointed else 1 + 2 * weight * (radius > 8)).drawLine(before[i], here[j])
            if summed:
                paint_head(brush, before[i], here[j] - rim, ink, min(radius, 10))
            elif pointed:
                paint_head(brush, here[j], before[i] + rim, ink, min(radius, 10))
            if summed and k < FEW_STATES and way.x() >= NUMBERED:
                aside = (radius + 3) * (way.x() < 2 * radius + NUMBERED)  # where the edge is too short to hold it
                inwards = QPointF(way.x() / 2, -aside if i else aside)
                spot, text = before[i] + (inwards if i == j else way * 0.62), two_places(float(chart.A[i, j]))
                brush.tag(tag_rect(spot.x(), spot.y(), text).adjusted(2, 2, -2, -2), text, theme.accent)


def _paint_path(plot: Plot, chart: MarkovTrellis, positions: range, width: float, brush: Brush) -> None:
    if chart.path is not None:
        t = np.setdiff1d(positions, chart.starts)
        t = t[chart.path[t - 1] >= 0]
        lines = np.hstack([plot.pixels(t, chart.path[t - 1]), plot.pixels(t + 1, chart.path[t])])
        draw_lines(brush.use(brush.theme.accent, width), lines)


def _paint_column(
    plot: Plot, chart: MarkovTrellis, t: int, pitch: float, radius: float, tall: bool, brush: Brush
) -> None:
    """Its symbol and its nodes. A number goes on the side of its node that has fewer edges."""
    theme, k = brush.theme, len(chart.states)
    (x, y), *nodes = plot.pixels(t + 1, [SYMBOLS, *range(k)]).tolist()
    symbol, tile = chart.symbols[chart.x[t]], QRectF(x - 0.44 * pitch, y - 13, 0.88 * pitch, 26)
    brush.box(tile, colour(theme.neutral, 0.16), radius=4)
    widest = max(chart.symbols, key=text_width)
    size = next((size for size in (FIGURE, TEXT) if text_width(widest, size, True) <= tile.width()), SMALL)
    brush.text(tile, symbol, size=size, bold=True, align=CENTRE)
    for state, (x, y) in enumerate(nodes):
        ink, log = theme.group(state), float(chart.logs[t, state])
        fill = mixed(theme.card, ink, float(chart.shares[t, state]))
        if chart.path is not None and chart.path[t] == state:
            ring = radius + min(radius / 4, 4)
            brush.use(None, fill=theme.accent).drawEllipse(QPointF(x, y), ring, ring)
        brush.use(ink, min(radius / 5, 2), fill=fill).drawEllipse(QPointF(x, y), radius, radius)
        if np.isnan(log):
            continue
        lines = _figure(chart, log, tall)
        if max(map(text_width, lines)) + 2 <= pitch and radius >= 9:
            top = y + radius + 12 if state == k - 1 and k > 1 else y - radius + 3 - 15 * len(lines)
            for index, line in enumerate(lines):
                brush.text(tag_rect(x, top + 15 * index, line), line, theme.muted if index else "", align=CENTRE)


def _figure(chart: MarkovTrellis, log: float, tall: bool) -> list[str]:
    """Three digits at most, to fit between two columns, in one notation for the whole table."""
    if chart.measure.sums_to_one:
        return [two_places(float(np.exp(log))) if log < 0 else "1"]
    if log == -np.inf or (len(chart.x) <= BY_HAND and _least_log(chart) > np.log(1e-4)):
        return [f"{np.exp(log):.3g}"]
    digits, power = f"{Decimal(log).exp():.2e}".split("e")  # a float would underflow
    return [digits, f"×10{str(int(power)).translate(RAISED)}"] if tall else [f"{digits}e{int(power)}".replace("-", "−")]


def _least_log(chart: MarkovTrellis) -> float:
    return float(chart.logs[np.isfinite(chart.logs)].min(initial=0))


def _paint_bands(plot: Plot, chart: MarkovTrellis, positions: range, brush: Brush) -> None:
    """For more positions than nodes would fit: each state's row is shaded by its mean share over a few pixels."""
    blocks = np.array_split(np.array(positions), min(len(positions), int(plot.box.width() // 3) + 1))
    starts = np.array([*(block[0] for block in blocks), positions.stop])
    shares = np.add.reduceat(chart.shares[: positions.stop], starts[:-1]) / np.diff(starts)[:, None]
    edges = plot.pixels(starts + 0.5, 0)[:, 0].tolist()
    for state, row in enumerate(shares.T.tolist()):
        ink, band = brush.theme.group(state), plot.rect_of(0, 0, state - 0.3, state + 0.3)
        for (left, right), share in zip(pairwise(edges), row, strict=True):
            rect = QRectF(left, band.top(), right - left + 0.6, band.height())
            brush.painter.fillRect(rect, mixed(brush.theme.card, ink, 0.08 + 0.8 * share))
    t = np.array(positions[:: len(positions) // 2_000 + 1])
    heights = SYMBOLS + 0.15 - 0.3 * chart.x[t] / max(len(chart.symbols) - 1, 1)
    ticks = np.hstack([plot.pixels(t + 0.6, heights), plot.pixels(t + 1.4, heights)])
    draw_lines(brush.use(brush.theme.ink, 2), ticks)
