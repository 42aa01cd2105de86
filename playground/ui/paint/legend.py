"""The legend, which names everything on the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient

from playground.core.marks import Mark
from playground.engine.blends import Blend
from playground.engine.frame import Fit, Frame, Heat, Lines, Regions, Surface
from playground.ui.paint.brush import RIGHT, Brush, colour, text_width
from playground.ui.paint.fields import SOFT_BOUNDARY
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.paint.swatches import paint_swatch
from playground.wording import num

ROW, SWATCH, GAP, PADDING = 19, 20, 9, 5
MOST_CLASSES = 10
Entry = tuple[str, Callable[[QRectF], None]]
BAR = 72


@dataclass(frozen=True)
class ColourBar:
    """A swatch that follows its label: a scale of colours between its two end values."""

    brush: Brush
    stops: Sequence[QColor]
    span: tuple[float, float]

    @property
    def width(self) -> float:
        return BAR + sum(text_width(num(end)) + 5 for end in self.span)

    def __call__(self, rect: QRectF) -> None:
        low, high = map(num, self.span)
        self.brush.text(rect, low, self.brush.theme.muted)
        self.brush.text(rect, high, self.brush.theme.muted, align=RIGHT)
        _ramp(self.brush, self.stops, QRectF(rect.left() + text_width(low) + 5, rect.top(), BAR + 2, rect.height()))


def _ramp(brush: Brush, stops: Sequence[QColor], rect: QRectF) -> None:
    gradient = QLinearGradient(rect.topLeft(), rect.topRight())
    gradient.setStops([(index / (len(stops) - 1), stop) for index, stop in enumerate(stops)])
    brush.use(brush.theme.neutral, 0.8).setBrush(gradient)
    brush.painter.drawRect(rect.adjusted(0, 4, -2, -4))


def _entries(brush: Brush, frame: Frame) -> list[Entry]:
    points, theme = frame.points, brush.theme

    def glyph(shown: Glyph) -> Callable[[QRectF], None]:
        return lambda rect: paint_glyph(brush, rect.center().x(), rect.center().y(), shown, 5.5)

    def colours(rect: QRectF) -> None:
        for index in range(3):
            paint_glyph(brush, rect.left() + 4 + 6 * index, rect.center().y(), Glyph(0, index), 4)

    def line(ink: QColor, width: float, rect: QRectF) -> None:
        brush.line((rect.left() + 2, rect.center().y()), (rect.right() - 3, rect.center().y()), ink, width)

    clustered = points.groups is not None
    soft = isinstance(frame.background, Blend)
    present = np.flatnonzero(np.bincount(points.labels + 1)) - 1
    labelled = present[present >= 0].tolist() if points.classes else []
    entries = [
        (points.classes[label], glyph(Glyph(label, -1 if clustered else label))) for label in labelled[:MOST_CLASSES]
    ]
    if len(labelled) > MOST_CLASSES:
        entries.append((f"{len(labelled) - MOST_CLASSES} more classes", colours))
    if points.shades is not None and not clustered:
        name, low, high = points.shading
        entries.append((name, ColourBar(brush, [theme.shade(share) for share in (0, 0.5, 1)], (low, high))))
    if points.sizes is not None:
        entries.append((f"size: {points.size_name}", glyph(Glyph(0, -1))))
    if (present < 0).any() and not clustered:
        entries.append(("unlabelled", glyph(Glyph(0, -1))))
    if points.memberships is not None or soft:
        label = "blend: in doubt" if points.memberships is None else "blend: membership"
        entries.append((label, partial(_ramp, brush, [colour(theme.group(0)), colour(theme.group(1))])))
    elif points.groups is not None and (points.groups >= 0).any():
        entries.append((frame.group_name, colours))
    placed = ~np.isnan(points.xy[:, 0] + points.xy[:, 1])
    for label, flags, shown in (
        ("validation" if points.validating else "test", points.test, Glyph(0, -1, hollow=True)),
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
                partial(line, colour(theme.ink, SOFT_BOUNDARY if soft else 1), 1 if soft else 2.2),
            )
        )
    if isinstance(frame.background, Surface):
        entries.append(
            ("shading: prediction", partial(_ramp, brush, [theme.shade(share) for share in (0.25, 0.5, 0.75)]))
        )
    elif isinstance(frame.background, Heat):
        bar = ColourBar(brush, [colour(theme.card), colour(theme.heat)], frame.background.span)
        entries.append((frame.background.label, bar))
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
        width = (swatch.width + 5 if isinstance(swatch, ColourBar) else SWATCH + 2) + min(text_width(label) + 1, 240)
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
        if isinstance(swatch, ColourBar):
            brush.text(cell.adjusted(0, 0, -swatch.width - 5, 0), label)
            swatch(QRectF(cell.right() - swatch.width, cell.top(), swatch.width, ROW))
        else:
            swatch(QRectF(cell.left(), cell.top(), SWATCH, ROW))
            brush.text(cell.adjusted(SWATCH + 2, 0, 0, 0), label)
    return box
