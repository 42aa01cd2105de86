"""A row of members whose weighted arrows meet in a combiner. Where there is room, its result follows."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.ensembles import Combination
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.gallery import GAP, MOST_ZOOM, paint_thumbnail, show_pictures
from playground.ui.paint.arrays import polygon
from playground.ui.paint.brush import CENTRE, Brush, tag_rect, text_width, wrapped
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

LINE, COMBINER, OUTLET = 15, 28, 26  # heights in pixels
SHORTEST_ARROWS, LONGEST_ARROWS = 48, 84
LEAST_RESULT = 70
THICKEST = 7


def show_combination(plot: Plot, chart: Combination) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    members, aspect = chart.members, chart.members.aspect
    pitch = min(plot.width() / members.places, 240)
    names = [*(each.label for each in members.thumbnails), *members.awaited[len(members.thumbnails) :]]
    headings = [wrapped(name, pitch - 2)[:2] for name in names]
    top = LINE * max(map(len, headings)) + 3
    spare = plot.height() - top - COMBINER - 2
    height = max(min((pitch - GAP) / min(aspect, 1.25), spare - SHORTEST_ARROWS), 8)
    width = min(pitch - GAP, 1.35 * aspect * height)
    middles = plot.width() / 2 + (np.arange(members.places) - (members.places - 1) / 2) * pitch
    frames = [QRectF(round(middle - width / 2), top, round(width), round(height)) for middle in middles]

    wide = min(text_width(chart.combiner, bold=True) + 36, plot.width() - 4)
    arrows = min(spare - height, LONGEST_ARROWS)
    combiner = QRectF((plot.width() - wide) / 2, top + height + arrows, wide, COMBINER)
    tall = min(plot.height() - combiner.bottom() - OUTLET - 3, 0.8 * plot.width() / aspect)
    result = QRectF((plot.width() - tall * aspect) / 2, combiner.bottom() + OUTLET, tall * aspect, tall)
    results = [result] if tall >= LEAST_RESULT else []

    show_pictures(plot, members, frames)
    show_pictures(plot, chart.result, results)
    plot.drawing(partial(_paint_members, plot, chart, frames, headings, pitch))
    plot.drawing(partial(_paint_combiner, plot, chart, frames, combiner, results))
    weights = [*chart.weights, *[""] * members.places]
    plot.rows = lambda: [("member", "weight"), *zip(names, weights, strict=False)]


def _paint_members(
    plot: Plot, chart: Combination, frames: list[QRectF], headings: list[list[str]], pitch: float, brush: Brush
) -> list[Zone]:
    theme, to_screen, zones = brush.theme, sheet.to_screen(plot), []
    pitch *= to_screen.m11()
    for index, (frame, lines) in enumerate(zip(map(to_screen.mapRect, frames), headings, strict=True)):
        zones += paint_thumbnail(plot, brush, chart.members, index, frame)
        ink = theme.accent if index == chart.members.focus else theme.ink
        for row, line in enumerate(lines, -len(lines)):
            place = QRectF(frame.center().x() - pitch / 2, frame.top() - 3 + row * LINE, pitch, LINE)
            brush.text(place, line, ink, align=CENTRE)
    return zones


def _paint_combiner(
    plot: Plot, chart: Combination, frames: list[QRectF], combiner: QRectF, results: list[QRectF], brush: Brush
) -> list[Zone]:
    theme, to_screen = brush.theme, sheet.to_screen(plot)
    box, combined = to_screen.mapRect(combiner), bool(chart.result.thumbnails)
    heaviest = max(map(abs, chart.weights), default=0) or 1
    for index, frame in enumerate(map(to_screen.mapRect, frames)):
        start = np.array([frame.center().x(), frame.bottom() + 4])
        end = np.array([box.left() + box.width() * (index + 0.5) / len(frames), box.top() - 2])
        if index >= len(chart.weights):
            _paint_arrow(brush, start, end, theme.border, 1.5)
            continue
        _paint_arrow(brush, start, end, theme.muted, 1 + (THICKEST - 1) * abs(chart.weights[index]) / heaviest)
        text, (x, y) = chart.weight_labels[index], start + 0.4 * (end - start)
        if (label := tag_rect(x, y, text, bold=True)).width() <= frame.width() + GAP:
            brush.box(label, theme.card, radius=4)
            brush.text(label, text, bold=True, align=CENTRE)
    brush.box(box, theme.accent_wash if combined else None, theme.accent if combined else theme.border, 8, 1.5)
    brush.text(box, chart.combiner, theme.ink if combined else theme.muted, bold=combined, align=CENTRE)
    if not results:
        return []
    result = to_screen.mapRect(results[0])
    start, end = np.array([[box.center().x(), box.bottom() + 3], [box.center().x(), result.top() - 2]])
    _paint_arrow(brush, start, end, theme.accent if combined else theme.border, 3)
    return paint_thumbnail(plot, brush, chart.result, 0, result)


def _paint_arrow(brush: Brush, start: Array, end: Array, ink: str, width: float) -> None:
    back = (start - end) / (np.hypot(*(start - end)) or 1) * (7 + width)
    side = back[::-1] * [0.55, -0.55]
    brush.line(start, end + back, ink, width)
    brush.use(None, fill=ink).drawPolygon(polygon(np.array([end, end + back + side, end + back - side])))
