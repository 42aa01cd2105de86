"""The whole canvas for one frame."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.marks import Mark
from playground.data.dataset import Array
from playground.engine.frame import Explanation, Fit, Frame, Heat, Regions, Surface, Viewport
from playground.engine.training import Note
from playground.errors import Offer
from playground.ui.paint.axes import TICK_ROW, paint_axes, paint_grid, upright_name
from playground.ui.paint.brush import (
    CENTRE,
    Brush,
    colour,
    kept_inside,
    paragraph_height,
    path_of,
    polygon,
    text_width,
    wrapped,
)
from playground.ui.paint.legend import paint_legend
from playground.ui.paint.marks import OVER_POINTS, MarkPainter
from playground.ui.paint.points import paint_points, radius_for
from playground.ui.theme import FIGURE, SMALL, TEXT, mixed

Buttons = list[tuple[QRectF, Offer]]


def paint_plot(brush: Brush, frame: Frame, viewport: Viewport, bare: bool = False) -> Buttons:
    """From the origin. Returns where the notes' offers are. A `bare` plot has no text, for a thumbnail."""
    brush = Brush(brush.painter, brush.theme, frame.colours)
    bounds = QRectF(0, 0, viewport.width, viewport.height)
    brush.painter.fillRect(bounds, QColor(brush.theme.card))
    if isinstance(frame.background, Regions):
        _paint_regions(brush, frame.background, viewport)
    elif isinstance(frame.background, Surface):
        _paint_surface(brush, frame.background, viewport)
    elif isinstance(frame.background, Heat):
        _paint_veil(brush, frame.background.image, brush.theme.heat, frame.background.viewport, viewport)
    paint_grid(brush, frame.points.axes, viewport)

    painter = MarkPainter(brush, viewport, radius_for(len(frame.points.xy)))
    marks: list[Mark] = [*frame.marks, *(frame.probe.marks if frame.probe else ())]
    for mark in (mark for mark in marks if not isinstance(mark, OVER_POINTS)):
        painter.paint(mark)
    if isinstance(frame.background, Fit):
        brush.use(brush.theme.ink, 2.6).drawPolyline(polygon(viewport.to_pixels(frame.background.line).clip(-1e5, 1e5)))
    paint_points(brush, frame.points, viewport)
    for mark in (mark for mark in marks if isinstance(mark, OVER_POINTS)):
        painter.paint(mark)
    if bare:
        return []

    legend = paint_legend(brush, frame, upright_name(frame).right() + 6, bounds.right() - 6)
    taken = [legend, *paint_axes(brush, frame, viewport, top=28)]
    buttons = _paint_notes(brush, frame.notes, bounds, taken)
    floor = min(taken[1].top(), taken[-1].top() if frame.notes else bounds.bottom()) - 4
    painter.paint_tags(taken)
    if frame.problem:
        buttons += _paint_problem(
            brush, frame.problem, bounds, legend.bottom() + 10 if len(frame.points.xy) else bounds.height() * 0.42
        )
    if frame.probe:
        _paint_probe(brush, frame.probe, viewport, legend.bottom() + 4, floor)
    return buttons


def _paint_regions(brush: Brush, field: Regions, viewport: Viewport) -> None:
    painter = brush.painter
    if (field.viewport.pixel / viewport.pixel).max() > 1000:  # left over from a far wider view
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the boundary covers the edge
    for group, rings in field.regions:
        # Mixed beforehand, because an opaque fill is much the faster.
        tint = mixed(brush.theme.card, brush.group(group), brush.theme.tint)
        painter.fillPath(path_of(map(viewport.to_pixels, rings)), tint)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if field.doubt is not None:
        _paint_veil(brush, field.doubt, brush.theme.card, field.viewport, viewport)
    intricate = sum(map(len, field.boundary)) > 4000
    brush.use(brush.theme.ink, 1 if intricate else 2.2).drawPath(path_of(map(viewport.to_pixels, field.boundary)))


def _paint_surface(brush: Brush, field: Surface, viewport: Viewport) -> None:
    theme = brush.theme
    table = np.array([mixed(theme.card, theme.shade(level / 255), 0.55).rgb() for level in range(256)], np.uint32)
    _paint_image(brush, table[field.image], field.viewport, viewport)
    brush.use(colour(theme.ink, 0.35)).drawPath(path_of(map(viewport.to_pixels, field.contours)))


def _paint_veil(brush: Brush, opacity: Array, ink: str, covers: Viewport, viewport: Viewport) -> None:
    """One colour, with an opacity of 0–255 that varies smoothly over the part of the plane in `covers`."""
    _paint_image(brush, opacity.astype(np.uint32) << 24 | QColor(ink).rgb() & 0xFFFFFF, covers, viewport)


def _paint_image(brush: Brush, argb: Array, covers: Viewport, viewport: Viewport) -> None:
    pixels = np.ascontiguousarray(argb[::-1])
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
    corner, opposite = viewport.to_pixels(np.array([[covers.left, covers.top], [covers.right, covers.bottom]])).tolist()
    if brush.is_vector:  # viewers differ in how they enlarge an image
        image = image.smoothScaled(pixels.shape[1] * 6, pixels.shape[0] * 6)
    brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    brush.painter.drawImage(
        QRectF(QPointF(*corner), QPointF(*opposite)), image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    )


def _paint_notes(brush: Brush, notes: Sequence[Note], bounds: QRectF, taken: list[QRectF]) -> Buttons:
    """Stacked up from the bottom left, clear of the axes' text."""
    buttons: Buttons = []
    left = max((rect.right() for rect in taken[3:] if rect.left() == 8), default=0) + 8
    bottom = bounds.bottom() - TICK_ROW - 2
    for note in notes:
        button = text_width(note.offer.label, bold=True) + 12 if note.offer else 0
        lines = wrapped(note.text, bounds.width() - left - button - 24)
        width = max(map(text_width, lines)) + 2
        box = QRectF(left, 0, width + button + 10, paragraph_height(lines) + 4)
        box.moveBottom(bottom)
        if box.intersects(taken[1]):
            box.moveBottom(taken[1].top() - 2)
        brush.box(box, colour(brush.theme.card, 0.9), brush.theme.border, radius=4)
        brush.paragraph(box.topLeft() + QPointF(5, 2), lines, width)
        if note.offer:
            buttons.append((QRectF(box.right() - button - 2, box.top(), button, box.height()), note.offer))
            brush.text(buttons[-1][0], note.offer.label, brush.theme.accent, bold=True, align=CENTRE)
        taken.append(box)
        bottom = box.top() - 2
    return buttons


def _paint_problem(brush: Brush, problem: Note, bounds: QRectF, top: float) -> Buttons:
    lines = wrapped(problem.text, min(bounds.width() - 70, 560), FIGURE)
    width = max(text_width(line, FIGURE) for line in lines) + 2
    box = QRectF(
        bounds.center().x() - width / 2 - 14,
        top,
        width + 28,
        paragraph_height(lines, FIGURE) + (52 if problem.offer else 18),
    )
    brush.box(box, colour(brush.theme.accent_wash, 0.92), radius=8)
    brush.paragraph(box.topLeft() + QPointF(14, 9), lines, width, size=FIGURE)
    if not problem.offer:
        return []
    button = QRectF(box.left() + 14, box.bottom() - 36, text_width(problem.offer.label, TEXT, bold=True) + 24, 27)
    brush.box(button, brush.theme.accent)
    brush.text(button, problem.offer.label, brush.theme.on_accent, TEXT, bold=True, align=CENTRE)
    return [(button, problem.offer)]


def _paint_probe(brush: Brush, probe: Explanation, viewport: Viewport, ceiling: float, floor: float) -> None:
    x, y = viewport.to_pixels(probe.xy).clip(-100, 1e5).tolist()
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
