"""Finds each of the marks' texts a place on the canvas, clear of other texts and of most points."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.engine.frame import Viewport
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush, kept_inside

MOST_AVOIDED, MANY_TAGS = 2_000, 12
FEW_HIDDEN = 1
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
