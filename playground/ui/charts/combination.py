"""A row of members whose weighted arrows meet in a combiner. Its result follows, beside or below them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.ensembles import MARGIN, Combination
from playground.ui.charts import sheet
from playground.ui.charts.gallery import GAP, MOST_ZOOM, paint_thumbnail, show_pictures
from playground.ui.charts.lanes import jitter
from playground.ui.charts.points import paint_class_points
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, at_most, tag_rect, text_width, wrapped
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

LINE, COMBINER, OUTLET = 15, 28, 26  # heights in pixels
SHORTEST_ARROWS, LONGEST_ARROWS = 56, 84
LEAST_RESULT = 70
WIDEST_NOTE = 190  # narrower members get two lines for theirs
THICKEST = 5
CROSSES = "× misclassified"
STRIP, LEAST_FOR_STRIPS = 84, 300
AXIS = 2 * LINE + 4  # the room for the ticks and name of an axis
WIDE, RESULT_SHARE = 1.35, 0.34  # from these proportions on, the result stands beside the members, in this share


class Places(NamedTuple):
    """`under` is the room below each member, for its note and its strip."""

    members: list[QRectF]
    under: float
    combiner: QRectF
    results: list[QRectF]


def show_combination(plot: Plot, chart: Combination) -> None:
    sheet.zooming(plot, MOST_ZOOM)
    members, wide = chart.members, plot.width() > WIDE * plot.height()
    room = plot.width() * (1 - RESULT_SHARE) - OUTLET if wide else plot.width()
    pitch = min(room / members.places, 300)
    names = [*(each.label for each in members.thumbnails), *members.awaited[len(members.thumbnails) :]]
    headings = [at_most(wrapped(name, pitch - 2), 2) for name in names]
    places = _lay_out(plot, chart, room, pitch, LINE * max(map(len, headings)) + 3)
    if chart.result_axes:
        places = places._replace(results=[each.adjusted(AXIS, 0, 0, LINE - AXIS) for each in places.results])
    show_pictures(plot, members, places.members)
    show_pictures(plot, chart.result, places.results)
    plot.drawing(partial(_paint_members, plot, chart, places, headings, pitch))
    plot.drawing(partial(_paint_combiner, plot, chart, places))
    if wide and members.labels is not None:
        plot.drawing(partial(_paint_key, plot, chart, places.combiner))
    weights = [*chart.weights, *[""] * members.places]
    plot.rows = lambda: [("member", "weight"), *zip(names, weights, strict=False)]


def _lay_out(plot: Plot, chart: Combination, room: float, pitch: float, top: float) -> Places:
    """The members and the combiner get the left `room`."""
    n, aspect, beside = chart.members.places, chart.members.aspect, room < plot.width()
    strips = chart.input_label and chart.members.labels is not None and plot.height() >= LEAST_FOR_STRIPS
    under = LINE * _note_lines(pitch) + 3 + (STRIP if strips else 0)
    spare = plot.height() - top - under - COMBINER - 2
    height = max(min((pitch - GAP) / (0.85 if beside else min(aspect, 1.25)), spare - SHORTEST_ARROWS), 8)
    width = min(pitch - 2 * GAP, 1.35 * max(aspect, 1) * height)
    middles = room / 2 + (np.arange(n) - (n - 1) / 2) * pitch
    frames = [QRectF(round(middle - width / 2), top, round(width), round(height)) for middle in middles]

    wide = min(text_width(chart.combiner, bold=True) + 60, room - 4)
    combiner = QRectF((room - wide) / 2, top + height + under + min(spare - height, LONGEST_ARROWS), wide, COMBINER)
    if beside:
        bottom = min(combiner.bottom() + LINE, plot.height() - LINE - 3)
        across = plot.width() - room - OUTLET - 2
        tall = min(bottom - top, 1.2 * across * height / width)
        return Places(frames, under, combiner, [QRectF(room + OUTLET, bottom - tall, across, tall)])
    tall = min(plot.height() - combiner.bottom() - OUTLET - LINE - 3, 0.8 * plot.width() / min(aspect, 1.25))
    across = tall * min(aspect, 1.25)
    result = QRectF((plot.width() - across) / 2, combiner.bottom() + OUTLET, across, tall)
    return Places(frames, under, combiner, [result] if tall >= LEAST_RESULT else [])


def _note_lines(pitch: float) -> int:
    return 1 if pitch >= WIDEST_NOTE else 2


def _paint_members(
    plot: Plot, chart: Combination, places: Places, headings: list[list[str]], pitch: float, brush: Brush
) -> list[Zone]:
    theme, to_screen, zones = brush.theme, sheet.to_screen(plot), []
    pitch *= to_screen.m11()
    for index, (frame, lines) in enumerate(zip(map(to_screen.mapRect, places.members), headings, strict=True)):
        zones += paint_thumbnail(plot, brush, chart.members, index, frame)
        ink = theme.accent if index == chart.members.focus else theme.ink
        for row, line in enumerate(lines, -len(lines)):
            place = QRectF(frame.center().x() - pitch / 2, frame.top() - 3 + row * LINE, pitch, LINE)
            brush.text(place, line, ink, align=CENTRE)
        if index < len(chart.members.thumbnails):
            _paint_note(brush, frame, chart.members.thumbnails[index].note, pitch - GAP, _note_lines(pitch))
        if places.under > STRIP:
            top = frame.bottom() + places.under - STRIP + 5
            _paint_strip(brush, chart, index, QRectF(frame.left(), top, frame.width(), STRIP - 6))
    return zones


def _paint_note(brush: Brush, frame: QRectF, note: str, width: float, most_lines: int = 1) -> None:
    clauses = note.replace(", ", ",\n").splitlines()  # a break there keeps a number with its noun
    lines = clauses if 1 < len(clauses) <= most_lines else at_most(wrapped(note, width, bold=True), most_lines)
    for row, line in enumerate(lines):
        place = QRectF(frame.center().x() - width / 2, frame.bottom() + 3 + row * LINE, width, LINE)
        brush.text(place, line, bold=True, align=CENTRE)


def _paint_strip(brush: Brush, chart: Combination, index: int, rect: QRectF) -> None:
    """A member's probabilities from 0 to 1, with a lane for each class."""
    theme, labels, box = brush.theme, chart.members.labels, rect.adjusted(0, 0, 0, -LINE)
    assert labels is not None
    brush.box(box, None, theme.border, 3)
    axis = QRectF(box.left() + 3, box.bottom(), box.width() - 6, LINE)
    brush.text(axis, "0", theme.muted)
    brush.text(axis, "1", theme.muted, align=RIGHT)
    fits = text_width(chart.input_label) <= axis.width() - 24
    name = chart.input_label if fits else chart.input_label.partition(" ")[2]
    brush.text(axis.adjusted(8, 0, -8, 0), name, theme.muted, align=CENTRE)
    if index < len(chart.inputs):
        box, known = box.adjusted(6, 3, -6, -3), np.isfinite(chart.inputs[index])
        lanes = (labels + 0.5 + 0.7 * jitter(len(labels))) / (labels.max() + 1)
        pixels = np.column_stack([box.left() + chart.inputs[index] * box.width(), box.bottom() - lanes * box.height()])
        paint_class_points(brush, rect, pixels[known], labels[known], 3)


def _paint_combiner(plot: Plot, chart: Combination, places: Places, brush: Brush) -> list[Zone]:
    theme, to_screen = brush.theme, sheet.to_screen(plot)
    box, combined = to_screen.mapRect(places.combiner), any(each.groups is not None for each in chart.result.thumbnails)
    heaviest = max(map(abs, chart.weights), default=0) or 1
    for index, frame in enumerate(map(to_screen.mapRect, places.members)):
        start = np.array([frame.center().x(), frame.bottom() + places.under + 2])
        end = np.array([box.left() + box.width() * (index + 0.5) / len(places.members), box.top() - 2])
        text = chart.weight_labels[index] if index < len(chart.weight_labels) else ""
        if text and (label := tag_rect(start[0], start[1] + 7, text, bold=True)).width() <= frame.width() + 2 * GAP:
            brush.text(label, text, theme.accent, bold=True, align=CENTRE)
            start[1] += LINE + 2
        if index < len(chart.weights):
            width = 1 + (THICKEST - 1) * abs(chart.weights[index]) / heaviest
            paint_arrow(brush, start, end, theme.muted, width, 8.5 + width)
        else:
            paint_arrow(brush, start, end, theme.border, 1.5, 10)
    brush.box(box, theme.accent_wash if combined else None, theme.accent if combined else theme.border, 8, 1.5)
    brush.text(box, chart.combiner, theme.ink if combined else theme.muted, bold=combined, align=CENTRE)
    if not places.results:
        return []
    result = to_screen.mapRect(places.results[0])
    beside = result.left() > box.right()
    if beside:
        start, end = np.array([[box.right() + 3, box.center().y()], [result.left() - 2, box.center().y()]])
    else:
        start, end = np.array([[box.center().x(), box.bottom() + 3], [box.center().x(), result.top() - 2]])
    if chart.result_axes:
        _paint_axes(brush, result, *chart.result_axes)
    elif combined:  # until then the picture is of what goes in
        paint_arrow(brush, start, end, theme.accent, 3, 11.5)
    for thumbnail in chart.result.thumbnails:
        _paint_note(brush, result, thumbnail.note, result.width())
        if beside:
            above = QRectF(result.left(), result.top() - LINE - 3, result.width(), LINE)
            brush.text(above, thumbnail.label, align=CENTRE)
    return paint_thumbnail(plot, brush, chart.result, 0, result)


def _paint_axes(brush: Brush, frame: QRectF, across: str, up: str) -> None:
    """Each runs from 0 to 1."""
    for tick in (0, 0.5, 1):
        share = (tick + MARGIN) / (1 + 2 * MARGIN)
        x, y = frame.left() + share * frame.width(), frame.bottom() - share * frame.height()
        brush.text(QRectF(x - LINE, frame.bottom() + 2, 2 * LINE, LINE), num(tick), brush.theme.muted, align=CENTRE)
        brush.text(QRectF(frame.left() - AXIS, y - LINE, AXIS - 3, 2 * LINE), num(tick), brush.theme.muted, align=RIGHT)
    brush.text(QRectF(frame.left(), frame.bottom() + LINE + 3, frame.width(), LINE), across, align=CENTRE)
    brush.upright_text(QRectF(frame.left() - AXIS - LINE / 2, frame.top(), LINE, frame.height()), up)


def _paint_key(plot: Plot, chart: Combination, combiner: QRectF, brush: Brush) -> None:
    """Left of the combiner, if all the classes fit."""
    box, classes = sheet.to_screen(plot).mapRect(combiner), chart.classes
    lefts = np.cumsum([12, *(text_width(name) + 26 for name in classes)])
    if lefts[-1] <= box.left():
        pixels = np.column_stack([lefts[:-1], np.full(len(classes), box.center().y())])
        paint_class_points(brush, plot.box.rect(), pixels, np.arange(len(classes)), 5)
        for name, left in zip(classes, lefts.tolist(), strict=False):
            brush.text(QRectF(left + 9, box.top(), box.left(), box.height()), name)
        crossed = any(each.wrong is not None for each in (*chart.members.thumbnails, *chart.result.thumbnails))
        if crossed and lefts[-1] + text_width(CROSSES) <= box.left():
            brush.text(QRectF(lefts[-1] - 5, box.top(), box.left(), box.height()), CROSSES)
