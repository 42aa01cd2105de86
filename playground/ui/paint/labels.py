"""Places texts and the points' names on the canvas, clear of other texts and of most points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.engine.frame import Points, Viewport
from playground.textbook.arrays import Array
from playground.ui.paint.brush import CENTRE, Brush, kept_inside, text_width
from playground.ui.paint.points import query_reach, radius_on

MOST_AVOIDED, MANY_TAGS = 2_000, 12
FEW_HIDDEN = 1
LONGEST_NAME = 130  # pixels
AROUND = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))  # a name's places, the best first
CLEAR = 20  # pixels from any other point
FURTHER = (0, 9, 22, 38)  # pixels out from its point
LEADERS = (-45, 45, -75, 75, -105, 105)  # how far above or below its spot a text may go, to get out of a crowd


class Tag(NamedTuple):
    """`places` are in order of preference. A text that is `about` a spot may stand further off, with a line to it."""

    places: list[QRectF]
    text: str
    ink: str
    bold: bool
    about: QPointF | None = None


@dataclass
class Tags:
    """Gathered from the marks and painted last, so that each can take a place that nothing else has."""

    wanted: list[Tag] = field(default_factory=list)
    solid: list[QRectF] = field(default_factory=list)  # what no text may cover

    def paint(self, brush: Brush, taken: list[QRectF], points: Array, viewport: Viewport) -> list[QRectF]:
        """Returns where they are."""
        covered = [*self.solid, *taken]
        before = len(covered)
        _paint_tags(brush, self.wanted, covered, points, viewport)
        for gathered in (self.wanted, self.solid):  # the marks ask again each time they are painted
            gathered.clear()
        return covered[before:]


def paint_names(brush: Brush, points: Points, taken: list[QRectF], viewport: Viewport) -> None:
    """Each beside its point, over no point and nothing that is `taken`, or else left out."""
    if not points.names:
        return
    bounds, pixels = QRectF(0, 0, viewport.width, viewport.height), viewport.to_pixels(points.xy)
    asked = np.zeros(len(pixels), bool) if points.queries is None else points.queries
    radius = radius_on(viewport, len(pixels))
    radii = radius * (1 if points.sizes is None else np.sqrt(points.sizes))
    reaches = np.where(asked, query_reach(radius), radii) + 1
    shown = [row for row in np.argsort(~asked, kind="stable").tolist() if bounds.contains(*pixels[row])]
    glyphs = [QRectF(QPointF(*pixels[row] - reaches[row]), QPointF(*pixels[row] + reaches[row])) for row in shown]
    placed: list[QRectF] = []
    for row, glyph in zip(shown, glyphs, strict=True):
        if not (name := points.names[row]):
            continue
        if points.predicted is not None and points.predicted[row] >= 0 and points.classes:
            name = f"{name}: {points.classes[points.predicted[row]]}"
        bold, obstacles = bool(asked[row]), [*glyphs, *taken, *placed]
        others = pixels[[other for other in shown if (pixels[other] != pixels[row]).any()]]
        for rect, distance in _places(glyph, name, bold, others):
            if bounds.contains(rect) and not any(map(rect.intersects, obstacles)):
                if distance > FURTHER[1]:
                    nearest = np.clip(pixels[row], rect.topLeft().toTuple(), rect.bottomRight().toTuple())
                    brush.line(pixels[row] + (nearest - pixels[row]) * 0.25, nearest, brush.theme.muted, 0.8)
                brush.text(rect, name, bold=bold, align=CENTRE)
                placed.append(rect)
                break


def _places(glyph: QRectF, name: str, bold: bool, others: Array) -> Iterator[tuple[QRectF, int]]:
    """With how far out each is. One that could be taken for another point's comes after those that could not."""
    size = np.array([min(text_width(name, bold=bold) + 3, LONGEST_NAME), 13])
    reach = (glyph.width() + size) / 2 + 0.5 - np.abs(AROUND)[:, 1:] * [4, 0]
    for distance in FURTHER:
        centres = glyph.center().toTuple() + AROUND * (reach + distance)
        gaps = np.hypot(*(np.abs(centres[:, None] - others) - size / 2).clip(0).T).min(axis=0, initial=np.inf)
        for centre in centres[np.argsort(gaps < distance + CLEAR, kind="stable")]:
            yield QRectF(*(centre - size / 2), *size), distance


def _paint_tags(brush: Brush, tags: list[Tag], taken: list[QRectF], points: Array, viewport: Viewport) -> None:
    """Bold ones choose first. Each adds its place to `taken`, and one that finds none is left out."""
    theme, few = brush.theme, len(tags) <= MANY_TAGS
    x, y = viewport.to_pixels(points[:: len(points) // MOST_AVOIDED + 1]).T
    bounds = QRectF(2, 2, viewport.width - 4, viewport.height - 4)

    def hidden(place: QRectF) -> int:
        between = (x > place.left()) & (x < place.right())
        return int(np.count_nonzero(between & (y > place.top() - 3) & (y < place.bottom() + 3)))

    def free(places: list[QRectF]) -> list[QRectF]:
        inside = (kept_inside(place, bounds) for place in places)
        return [place for place in inside if not any(map(place.intersects, taken))]

    for tag in sorted(tags, key=lambda tag: not tag.bold):
        rect = min(free(tag.places)[: None if few else 1], key=hidden, default=None)
        if rect is None:
            continue
        ink = tag.ink if tag.ink in (theme.accent, theme.alert) else theme.ink  # a class's colour is too pale for text
        if few and tag.about is not None and (covered := hidden(rect)) > FEW_HIDDEN:
            further = free([rect.translated(tag.about - rect.center() + QPointF(0, down)) for down in LEADERS])
            clearest = min(further, key=hidden, default=rect)
            if 2 * hidden(clearest) < covered:
                rect = clearest
                edge = rect.bottom() if rect.bottom() < tag.about.y() else rect.top()
                brush.use(ink).drawLine(tag.about, QPointF(rect.center().x(), edge))
        taken.append(rect)
        brush.tag(rect, tag.text, ink, tag.bold)
