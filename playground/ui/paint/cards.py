"""Cards that lie over a picture: a problem, the probe's answer, and what is under the pointer."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.engine.frame import Explanation, Viewport
from playground.engine.timeline.training import Note
from playground.errors import Offer
from playground.ui.paint.brush import (
    CENTRE,
    Brush,
    colour,
    kept_inside,
    paragraph_height,
    text_width,
    wrapped,
)
from playground.ui.theme import FIGURE, SMALL, TEXT

Buttons = list[tuple[QRectF, Offer]]


def paint_problem(brush: Brush, problem: Note, room: float, top: float) -> Buttons:
    size = FIGURE if room > 400 else TEXT
    lines = wrapped(problem.text, min(room - 70, 560), size)
    width = max(text_width(line, size) for line in lines) + 2
    box = QRectF(
        room / 2 - width / 2 - 14,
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


def paint_probe(brush: Brush, probe: Explanation, viewport: Viewport) -> None:
    x, y = np.nan_to_num(viewport.to_pixels(probe.xy), nan=-100).clip(-100, 1e5).tolist()  # a plane has no place for it
    brush.use(brush.theme.ink, 2, fill=brush.theme.card).drawEllipse(QPointF(x, y), 6, 6)
    brush.line((x - 11, y), (x + 11, y), brush.theme.ink, 1.5)
    brush.line((x, y - 11), (x, y + 11), brush.theme.ink, 1.5)
    # At the far edge, clear of the explanation's own marks and of most points.
    lines, middle = wrapped(probe.text, min(460, viewport.width - 90), TEXT), viewport.width / 2
    paint_card(brush, lines, middle, viewport.height if y < viewport.height / 2 else 0, viewport, gap=0, size=TEXT)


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
