"""The legend, which names everything on the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient

from playground.core.marks import Mark
from playground.engine.fields.blends import Blend
from playground.engine.frame import Fit, Frame, Heat, Lines, Regions, Surface
from playground.ui.paint.brush import RIGHT, Brush, colour, text_width
from playground.ui.paint.fields import DIVERGING, SOFT_BOUNDARY
from playground.ui.paint.pies import paint_pie
from playground.ui.paint.points import Glyph, paint_glyph, paint_query_frame
from playground.ui.paint.swatches import paint_swatch
from playground.ui.theme import Theme, mixed
from playground.wording import num

ROW, SWATCH, GAP = 18, 20, 9
MORE = 56  # the room for counting what does not fit
MOST_CLASSES = 10
Swatch = Callable[[Brush, QRectF], None]
Entry = tuple[str, Swatch | None]
BAR = 72


@dataclass(frozen=True)
class ColourBar:
    """A swatch that follows its label: a scale of colours between its two labelled ends."""

    stops: Sequence[QColor]
    ends: tuple[str, str]

    @property
    def width(self) -> float:
        return BAR + sum(text_width(end) + 5 for end in self.ends)

    def __call__(self, brush: Brush, rect: QRectF) -> None:
        low, high = self.ends
        brush.text(rect, low, brush.theme.muted)
        brush.text(rect, high, brush.theme.muted, align=RIGHT)
        _ramp(self.stops, brush, QRectF(rect.left() + text_width(low) + 5, rect.top(), BAR + 2, rect.height()))


def _ramp(stops: Sequence[QColor], brush: Brush, rect: QRectF) -> None:
    stops = [mixed(brush.theme.card, stop.name(), stop.alphaF()) for stop in stops]  # a PDF's gradient is opaque
    gradient = QLinearGradient(rect.topLeft(), rect.topRight())
    gradient.setStops([(index / (len(stops) - 1), stop) for index, stop in enumerate(stops)])
    brush.use(brush.theme.neutral, 0.8).setBrush(gradient)
    brush.painter.drawRect(rect.adjusted(0, 4, -2, -4))


def _tick(brush: Brush, rect: QRectF) -> None:
    brush.line((rect.center().x(), rect.top() + 5), (rect.center().x(), rect.bottom() - 5), brush.theme.muted)


def _query(brush: Brush, rect: QRectF) -> None:
    paint_glyph(brush, rect.center().x(), rect.center().y(), Glyph(0, -1), 3.5)
    paint_query_frame(brush, rect.center().x(), rect.center().y(), 7)


def _pie(brush: Brush, rect: QRectF) -> None:
    paint_pie(brush, rect.center(), [0.6, 0.4], 7.5)


def legend_entries(theme: Theme, frame: Frame) -> list[Entry]:
    points = frame.points

    def glyph(shown: Glyph) -> Swatch:
        return lambda brush, rect: paint_glyph(brush, rect.center().x(), rect.center().y(), shown, 5.5)

    def colours(brush: Brush, rect: QRectF) -> None:
        for index in range(3):
            paint_glyph(brush, rect.left() + 4 + 6 * index, rect.center().y(), Glyph(0, index), 4)

    def sizes(brush: Brush, rect: QRectF) -> None:
        for left, radius in ((3, 2.5), (13, 6)):
            paint_glyph(brush, rect.left() + left, rect.center().y(), Glyph(0, -1), radius)

    def line(ink: QColor, width: float, brush: Brush, rect: QRectF) -> None:
        brush.line((rect.left() + 2, rect.center().y()), (rect.right() - 3, rect.center().y()), ink, width)

    clustered = points.groups is not None
    soft = isinstance(frame.background, Blend)
    present = np.flatnonzero(np.bincount(points.labels + 1)) - 1
    labelled = present[present >= 0].tolist() if points.classes else []
    entries: list[Entry] = [
        (points.classes[label], glyph(Glyph(label, -1 if clustered else label))) for label in labelled[:MOST_CLASSES]
    ]
    if len(labelled) > MOST_CLASSES:
        entries.append((f"{len(labelled) - MOST_CLASSES} more classes", colours))
    if points.shades is not None and not clustered:
        name, low, high = points.shading
        entries.append((name, ColourBar([theme.shade(share) for share in (0, 0.5, 1)], (num(low), num(high)))))
    if points.sizes is not None:
        entries.append((f"size: {points.size_name}", sizes))
    unlabelled = points.labels < 0
    if points.queries is not None:
        entries.append(("query point", _query))
        unlabelled &= ~points.queries
    if unlabelled.any() and not clustered:
        entries.append(("unlabelled", glyph(Glyph(0, -1))))
    if points.are_pies:
        entries.append((points.membership_name, _pie))
    elif points.memberships is not None or soft:
        label = "blend: in doubt" if points.memberships is None else f"blend: {points.membership_name}"
        entries.append((label, partial(_ramp, [colour(theme.group(0)), colour(theme.group(1))])))
    elif points.groups is not None and (points.groups >= 0).any():
        used = points.groups[points.groups >= 0]
        entries.append((frame.group_name, colours if np.ptp(used) else glyph(Glyph(0, int(used[0])))))
    placed = ~np.isnan(points.xy[:, 0] + points.xy[:, 1])
    faint = Glyph(0, -1 if clustered else int(next(iter(present[present >= 0]), -1)), faint=True)
    for label, flags, shown in (
        ("validation" if points.validating else "test", points.test, Glyph(0, -1, hollow=True)),
        ("misclassified", points.wrong, Glyph(0, -1, wrong=True)),
        ("test set, held out" if points.sealed else "not used", points.unused, faint),
    ):
        if flags is not None and (flags & placed).any():
            entries.append((label, glyph(shown)))
    if (np.isnan(points.xy[:, 0]) != np.isnan(points.xy[:, 1])).any():
        entries.append(("one value missing", _tick))
    if isinstance(frame.background, Fit) or (isinstance(frame.background, Regions) and frame.background.boundary):
        entries.append(
            (
                "prediction" if isinstance(frame.background, Fit) else frame.background.boundary_name,
                partial(line, colour(theme.ink, SOFT_BOUNDARY if soft else 1), 1 if soft else 2.2),
            )
        )
    if isinstance(frame.background, Regions) and frame.background.shading_name:
        first, second = (colour(theme.group(each), DIVERGING) for each in (0, 1))
        entries.append((frame.background.shading_name, partial(_ramp, [first, colour(theme.card), second])))
    elif isinstance(frame.background, Surface):
        entries.append(("shading: prediction", partial(_ramp, [theme.shade(share) for share in (0.25, 0.5, 0.75)])))
    elif isinstance(frame.background, Heat):
        stops = [colour(theme.card), colour(theme.heat)]
        if frame.background.diverging:
            stops = [colour(theme.group(0), DIVERGING), colour(theme.card, 0), colour(theme.group(1), DIVERGING)]
        low, high = frame.background.span
        bar = ColourBar(stops, frame.background.diverging or (num(low), num(high)))
        entries.append((frame.background.label, bar))
    marks = {
        mark.label: mark
        for mark in (*frame.marks, *(frame.probe.marks if frame.probe else ()))
        if mark.label and _shows(mark)
    }
    return entries + [(label, partial(paint_swatch, mark=mark)) for label, mark in marks.items()]


def _shows(mark: Mark) -> bool:
    return bool(mark.lines) if isinstance(mark, Lines) else all(len(getattr(mark, name)) for name in mark.PLACES)


class Legend:
    """Against the right of `room`, on as many rows as fit there. The first row starts `indent` further in."""

    def __init__(self, frames: Sequence[Frame], theme: Theme, room: QRectF, indent: float = 0) -> None:
        entries = list(dict(entry for frame in frames for entry in legend_entries(theme, frame)).items())
        most_rows = int(room.height() // ROW)
        rows: list[list[Entry]] = [[]]
        free = room.width() - indent
        for shown, entry in enumerate(entries):
            last_row = len(rows) == most_rows
            if _width(entry) + MORE * (last_row and shown + 1 < len(entries)) > free and (rows[-1] or len(rows) == 1):
                if last_row:
                    rows[-1].append((f"{len(entries) - shown} more", None))
                    break
                rows.append([])
                free = room.width()
            rows[-1].append(entry)
            free -= _width(entry) + GAP
        self.height = ROW * len(rows) if entries else 0
        self.cells: list[tuple[QRectF, Entry]] = []
        for number, row in enumerate(rows):
            left = room.right() - sum(_width(entry) + GAP for entry in row) + GAP
            for entry in row:
                self.cells.append((QRectF(left, room.top() + number * ROW, _width(entry), ROW), entry))
                left += _width(entry) + GAP

    def paint(self, brush: Brush) -> None:
        for cell, (label, swatch) in self.cells:
            if isinstance(swatch, ColourBar):
                brush.text(cell.adjusted(0, 0, -swatch.width - 5, 0), label)
                swatch(brush, QRectF(cell.right() - swatch.width, cell.top(), swatch.width, ROW))
            elif swatch:
                swatch(brush, QRectF(cell.left(), cell.top(), SWATCH, ROW))
                brush.text(cell.adjusted(SWATCH + 2, 0, 0, 0), label)
            else:
                brush.text(cell, label, brush.theme.muted)


def _width(entry: Entry) -> float:
    label, swatch = entry
    beside = swatch.width + 5 if isinstance(swatch, ColourBar) else SWATCH + 2 if swatch else 0
    return beside + min(text_width(label) + 1, 240)
