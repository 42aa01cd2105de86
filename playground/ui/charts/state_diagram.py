"""A hidden Markov model's states one above another, with their transitions as arrows and their emissions as bars."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from playground.core.charts.markov_trellis import MarkovTrellis
from playground.ui.paint.arrows import paint_head
from playground.ui.paint.brush import CENTRE, Brush, colour, tag_rect
from playground.ui.plotting.zones import Zone
from playground.ui.theme import SMALL, TEXT, mixed
from playground.wording import num

WIDTH, BARS = 250, 118  # of the whole, and of the emissions
LARGEST = 28  # a state's radius
FEW_STATES = 3  # with more, only hovering and the table give the transitions
NUMBERED = 27  # the least width of a bar that has its probability written


def two_places(p: float) -> str:
    """It says 0 or 1 only of what is."""
    return "<0.01" if 0 < p < 0.005 else ">0.99" if 0.995 <= p < 1 else f"{round(p, 2):g}"


def paint_state_diagram(brush: Brush, chart: MarkovTrellis, heights: Sequence[float], pitch: float) -> list[Zone]:
    """`heights` are the states' places down the sheet, `pitch` apart."""
    theme, k = brush.theme, len(heights)
    middle, radius = (BARS + WIDTH) / 2 + 4, min(LARGEST, 0.3 * pitch)
    tall = min(pitch - 6, 104)  # of a state's emissions
    top = max(heights[0] - max(1.8 * radius + 20, tall / 2) - 20, 2)
    brush.text(QRectF(0, top, BARS, 18), "emissions B", theme.muted, align=CENTRE)
    brush.text(QRectF(BARS + 8, top, WIDTH - BARS, 18), "transitions A", theme.muted, align=CENTRE)
    zones = []
    for i, y in enumerate(heights):
        for j in range(k):
            if chart.A[i, j] and (k <= FEW_STATES or abs(i - j) == 1 or chart.A[i, j] > 0.05):
                _paint_transition(brush, chart, i, j, QPointF(middle, y), pitch, radius)
    for i, y in enumerate(heights):
        ink = theme.group(i)
        brush.use(ink, 2, fill=mixed(theme.card, ink, 0.2)).drawEllipse(QPointF(middle, y), radius, radius)
        disc = QRectF(middle - radius, y - radius, 2 * radius, 2 * radius)
        name = chart.states[i].removeprefix("state ")
        brush.text(disc, name, size=TEXT, bold=True, align=CENTRE)
        onwards = ", ".join(f"to {state} {num(p)}" for state, p in zip(chart.states, chart.A[i].tolist(), strict=True))
        zones.append(Zone(disc, f"From {chart.states[i]}: {onwards}"))
        zones += _paint_emissions(brush, chart, i, QRectF(0, y - tall / 2, BARS, tall))
    return zones


def _paint_transition(brush: Brush, chart: MarkovTrellis, i: int, j: int, at: QPointF, pitch: float, r: float) -> None:
    """Down on the right and up on the left. The outer states' loops point outwards, and the others' to the right."""
    if i == j:
        out = QPointF(0, -1) if i == 0 else QPointF(0, 1) if i == len(chart.A) - 1 else QPointF(1, 0)
        side = QPointF(out.y(), -out.x())
        start, end = (at + (out * 0.87 + side * sign * 0.5) * r for sign in (1, -1))
        first, second = (at + (out * 2.1 + side * sign) * r for sign in (1, -1))
    else:
        sign, goal = 1 if j > i else -1, at + QPointF(0, (j - i) * pitch)
        aside, along = (0.5, 0.87) if abs(i - j) == 1 else (0.87, 0.5)
        start, end = at + QPointF(aside, along) * sign * r, goal + QPointF(aside, -along) * sign * r
        bow = QPointF(sign * (10 if abs(i - j) == 1 else 42), 0)
        first, second = start + (end - start) * 0.3 + bow, start + (end - start) * 0.7 + bow
    path = QPainterPath(start)
    path.cubicTo(first, second, end)
    ink, width = brush.theme.neutral, 1 + 3 * float(chart.drawn[0][i, j])
    brush.use(ink, width).drawPath(path)
    paint_head(brush, path.pointAtPercent(0.9), end, ink, 7 + width)
    if len(chart.A) <= FEW_STATES:
        spot = path.pointAtPercent(0.5 if abs(i - j) < 2 else 0.06)
        spot += QPointF(0, 11 * out.y()) if i == j else QPointF(14 * sign, -6 * sign) * (abs(i - j) - 1)
        text = two_places(float(chart.A[i, j]))
        brush.tag(tag_rect(spot.x(), spot.y(), text, bold=True), text, bold=True)


def _paint_emissions(brush: Brush, chart: MarkovTrellis, state: int, room: QRectF) -> list[Zone]:
    theme, width = brush.theme, room.width() / len(chart.symbols)
    line = 16 * (room.height() > 45)
    floor, reach = room.bottom() - line, room.height() - 2 * line
    emitted = None if chart.focus is None else chart.x[round(chart.focus)]
    zones = []
    for index, (symbol, p) in enumerate(zip(chart.symbols, chart.B[state].tolist(), strict=True)):
        left, height = room.left() + index * width, reach * float(chart.drawn[1][state, index])
        ink = colour(theme.group(state), 1 if emitted in (None, index) else 0.35)
        brush.box(QRectF(left + 0.15 * width, floor - height, 0.7 * width, height), ink, radius=1)
        if line and width >= SMALL:
            brush.text(QRectF(left, floor, width, line), symbol, bold=emitted == index, align=CENTRE)
        if line and width >= NUMBERED:
            brush.text(QRectF(left - 6, floor - height - line, width + 12, line), two_places(p), align=CENTRE)
        zones.append(
            Zone(QRectF(left, room.top(), width, room.height()), f"P({symbol} | {chart.states[state]}) = {num(p)}")
        )
    brush.line((room.left(), floor), (room.right(), floor), theme.neutral)
    return zones
