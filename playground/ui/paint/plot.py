"""The whole canvas for one frame."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from playground.core.marks import Mark
from playground.engine.frame import Explanation, Fit, Frame, Viewport
from playground.engine.training import Note
from playground.errors import Offer
from playground.ui.paint.axes import TICK_ROW, paint_axes, paint_grid, upright_name
from playground.ui.paint.brush import (
    CENTRE,
    Brush,
    colour,
    elided,
    kept_inside,
    paragraph_height,
    polygon,
    text_width,
    wrapped,
)
from playground.ui.paint.fields import paint_field
from playground.ui.paint.legend import paint_legend
from playground.ui.paint.marks import MarkPainter, lies_over_points
from playground.ui.paint.points import paint_points, radius_for
from playground.ui.theme import FIGURE, SMALL, TEXT

Buttons = list[tuple[QRectF, Offer]]


def paint_plot(brush: Brush, frame: Frame, viewport: Viewport, bare: bool = False) -> Buttons:
    """From the origin. Returns where the notes' offers are. A `bare` plot has no text, for a thumbnail."""
    brush, viewport = Brush(brush.painter, brush.theme, frame.colours), frame.seen_through(viewport)
    bounds = QRectF(0, 0, viewport.width, viewport.height)
    brush.painter.fillRect(bounds, QColor(brush.theme.card))
    paint_field(brush, frame.background, viewport)
    paint_grid(brush, frame.points.axes, viewport)

    painter = MarkPainter(brush, viewport, radius_for(len(frame.points.xy)))
    marks: list[Mark] = [*frame.marks, *(frame.probe.marks if frame.probe else ())]
    for mark in (mark for mark in marks if not lies_over_points(mark)):
        painter.paint(mark)
    paint_points(brush, frame.points, viewport)
    if isinstance(frame.background, Fit):
        brush.use(brush.theme.ink, 2.6).drawPolyline(polygon(viewport.to_pixels(frame.background.line).clip(-1e5, 1e5)))
    for mark in (mark for mark in marks if lies_over_points(mark)):
        painter.paint(mark)
    if bare:
        return []

    legend = paint_legend(
        brush, [frame] if frame.own_legend else [], upright_name(frame).right() + 6, bounds.right() - 6
    )
    taken = [legend, *paint_axes(brush, frame, viewport, top=28)]
    buttons = _paint_notes(brush, frame.notes, bounds, taken)
    floor = min(taken[1].top(), taken[-1].top() if frame.notes else bounds.bottom()) - 4
    painter.paint_tags(taken, frame.points.xy)
    if frame.problem:
        buttons += _paint_problem(
            brush,
            frame.problem,
            bounds,
            max(legend.bottom(), 24) + 10 if len(frame.points.xy) else bounds.height() * 0.42,
        )
    if frame.probe:
        _paint_probe(brush, frame.probe, viewport, legend.bottom() + 4, floor)
    return buttons


def _paint_notes(brush: Brush, notes: Sequence[Note], bounds: QRectF, taken: list[QRectF]) -> Buttons:
    """Stacked up from the bottom left, clear of the axes' text."""
    buttons: Buttons = []
    left = max((rect.right() for rect in taken[3:] if rect.left() == 8), default=0) + 8
    cramped = bounds.height() < 280  # then the ticks matter less than the points
    bottom = bounds.bottom() - (2 if cramped else TICK_ROW + 2)
    for note in notes:
        button = text_width(note.offer.label, bold=True) + 12 if note.offer else 0
        room = bounds.width() - left - button - 24
        lines = [elided(note.text, room)] if cramped else wrapped(note.text, room)
        width = max(map(text_width, lines)) + 2
        box = QRectF(left, 0, width + button + 10, paragraph_height(lines) + 4)
        box.moveBottom(bottom)
        if box.intersects(taken[1]) and not cramped:
            box.moveBottom(taken[1].top() - 2)
        brush.box(box, brush.theme.card, brush.theme.border, radius=4)
        brush.paragraph(box.topLeft() + QPointF(5, 2), lines, width)
        if note.offer:
            buttons.append((QRectF(box.right() - button - 2, box.top(), button, box.height()), note.offer))
            brush.text(buttons[-1][0], note.offer.label, brush.theme.accent, bold=True, align=CENTRE)
        taken.append(box)
        bottom = box.top() - 2
    return buttons


def _paint_problem(brush: Brush, problem: Note, bounds: QRectF, top: float) -> Buttons:
    size = FIGURE if bounds.width() > 400 else TEXT
    lines = wrapped(problem.text, min(bounds.width() - 70, 560), size)
    width = max(text_width(line, size) for line in lines) + 2
    box = QRectF(
        bounds.center().x() - width / 2 - 14,
        top,
        width + 28,
        paragraph_height(lines, size) + (52 if problem.offer else 18),
    )
    brush.box(box, colour(brush.theme.accent_wash, 0.92), radius=8)
    brush.paragraph(box.topLeft() + QPointF(14, 9), lines, width, size=size)
    if not problem.offer:
        return []
    button = QRectF(box.left() + 14, box.bottom() - 36, text_width(problem.offer.label, TEXT, bold=True) + 24, 27)
    brush.box(button, brush.theme.accent)
    brush.text(button, problem.offer.label, brush.theme.on_accent, TEXT, bold=True, align=CENTRE)
    return [(button, problem.offer)]


def _paint_probe(brush: Brush, probe: Explanation, viewport: Viewport, ceiling: float, floor: float) -> None:
    x, y = np.nan_to_num(viewport.to_pixels(probe.xy), nan=-100).clip(-100, 1e5).tolist()  # a plane has no place for it
    brush.use(brush.theme.ink, 2, fill=brush.theme.card).drawEllipse(QPointF(x, y), 6, 6)
    brush.line((x - 11, y), (x + 11, y), brush.theme.ink, 1.5)
    brush.line((x, y - 11), (x, y + 11), brush.theme.ink, 1.5)
    # At the far edge, clear of the explanation's own marks and of most points.
    lines, middle = wrapped(probe.text, min(460, viewport.width - 90), TEXT), viewport.width / 2
    paint_card(brush, lines, middle, floor if y < viewport.height / 2 else ceiling, viewport, gap=0, size=TEXT)


def paint_card(
    brush: Brush, lines: list[str], x: float, y: float, viewport: Viewport, gap: float = 14, size: int = SMALL
) -> None:
    """Lines of text above or below a spot, whichever has more room."""
    width = min(max((text_width(line, size) for line in lines), default=0) + 2, viewport.width - 30)
    height = paragraph_height(lines, size) + 12
    box = QRectF(x - width / 2 - 8, y + gap if y < viewport.height / 2 else y - gap - height, width + 16, height)
    box = kept_inside(box, QRectF(4, 4, viewport.width - 8, viewport.height - 8))
    brush.box(box, colour(brush.theme.card, 0.96), brush.theme.neutral)
    brush.paragraph(box.topLeft() + QPointF(8, 6), lines, width, size=size)
