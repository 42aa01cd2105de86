"""The legend, which names everything on the canvas."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient

from playground.core.marks import Mark
from playground.engine.frame import Fit, Frame, Heat, Lines, Regions, Surface
from playground.ui.paint.brush import Brush, colour, text_width
from playground.ui.paint.marks import paint_swatch
from playground.ui.paint.points import Glyph, paint_glyph
from playground.wording import num

ROW, SWATCH, GAP, PADDING = 19, 20, 9, 5
MOST_CLASSES = 10
Entry = tuple[str, Callable[[QRectF], None]]


def _entries(brush: Brush, frame: Frame) -> list[Entry]:
    points, theme = frame.points, brush.theme

    def glyph(shown: Glyph) -> Callable[[QRectF], None]:
        return lambda rect: paint_glyph(brush, rect.center().x(), rect.center().y(), shown, 5.5)

    def colours(rect: QRectF) -> None:
        for index in range(3):
            paint_glyph(brush, rect.left() + 4 + 6 * index, rect.center().y(), Glyph(0, index), 4)

    def ramp(stops: list[QColor], rect: QRectF) -> None:
        gradient = QLinearGradient(rect.topLeft(), rect.topRight())
        gradient.setStops([(index / (len(stops) - 1), stop) for index, stop in enumerate(stops)])
        brush.use(theme.border).setBrush(gradient)
        brush.painter.drawRect(rect.adjusted(0, 4, -2, -4))

    clustered = points.groups is not None
    present = np.flatnonzero(np.bincount(points.labels + 1)) - 1
    labelled = present[present >= 0].tolist() if points.classes else []
    entries = [
        (points.classes[label], glyph(Glyph(label, -1 if clustered else label))) for label in labelled[:MOST_CLASSES]
    ]
    if len(labelled) > MOST_CLASSES:
        entries.append((f"{len(labelled) - MOST_CLASSES} more classes", colours))
    if points.shades is not None and not clustered:
        name, low, high = points.shading
        entries.append(
            (f"{name}, {num(low)} to {num(high)}", partial(ramp, [theme.shade(share) for share in (0, 0.5, 1)]))
        )
    if points.sizes is not None:
        entries.append((f"size: {points.size_name}", glyph(Glyph(0, -1))))
    if (present < 0).any() and not clustered:
        entries.append(("unlabelled", glyph(Glyph(0, -1))))
    if points.groups is not None and (points.groups >= 0).any():
        entries.append((frame.group_name, colours))
    placed = ~np.isnan(points.xy[:, 0] + points.xy[:, 1])
    for label, flags, shown in (
        ("test", points.test, Glyph(0, -1, hollow=True)),
        ("misclassified", points.wrong, Glyph(0, -1, wrong=True)),
        ("not used", points.unused, Glyph(0, -1, faint=True)),
    ):
        if flags is not None and (flags & placed).any():
            entries.append((label, glyph(shown)))
    if (np.isnan(points.xy[:, 0]) != np.isnan(points.xy[:, 1])).any():
        entries.append(
            (
                "one value missing",
                lambda r: brush.line((r.center().x(), r.top() + 5), (r.center().x(), r.bottom() - 5), theme.muted),
            )
        )
    if isinstance(frame.background, Fit) or (isinstance(frame.background, Regions) and frame.background.boundary):
        entries.append(
            (
                "prediction" if isinstance(frame.background, Fit) else "boundary",
                lambda r: brush.line((r.left() + 2, r.center().y()), (r.right() - 3, r.center().y()), theme.ink, 2.2),
            )
        )
    if isinstance(frame.background, Surface):
        entries.append(("shading: prediction", partial(ramp, [theme.shade(share) for share in (0.25, 0.5, 0.75)])))
    elif isinstance(frame.background, Heat):
        low, high = frame.background.span
        entries.append(
            (
                f"{frame.background.label}, {num(low)} to {num(high)}",
                partial(ramp, [colour(theme.card), colour(theme.heat)]),
            )
        )
    marks = {
        mark.label: mark
        for mark in (*frame.marks, *(frame.probe.marks if frame.probe else ()))
        if mark.label and _shows(mark)
    }
    return entries + [(label, partial(paint_swatch, brush, mark=mark)) for label, mark in marks.items()]


def _shows(mark: Mark) -> bool:
    return bool(mark.lines) if isinstance(mark, Lines) else all(len(getattr(mark, name)) for name in mark.PLACES)


def paint_legend(brush: Brush, frames: Sequence[Frame], left: float, right: float, top: float = 6) -> QRectF:
    """Against the right, on as many rows as it takes. Returns where it is."""
    cells, x, row = [], 0.0, 0
    for label, swatch in dict(entry for frame in frames for entry in _entries(brush, frame)).items():
        width = SWATCH + 2 + min(text_width(label) + 1, 240)
        if x and x + width > right - left - 2 * PADDING:
            x, row = 0, row + 1
        cells.append((QRectF(x, row * ROW, width, ROW), label, swatch))
        x += width + GAP
    if not cells:
        return QRectF()
    width = max(cell.right() for cell, _, _ in cells) + 2 * PADDING + 2
    box = QRectF(right - width, top, width, (row + 1) * ROW + PADDING)
    brush.box(box, colour(brush.theme.card, 0.92), brush.theme.border)
    for cell, label, swatch in cells:
        cell.translate(box.left() + PADDING, box.top() + PADDING / 2)
        swatch(QRectF(cell.left(), cell.top(), SWATCH, ROW))
        brush.text(cell.adjusted(SWATCH + 2, 0, 0, 0), label)
    return box
