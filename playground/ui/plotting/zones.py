"""The parts of a chart that answer to the pointer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QTransform

from playground.core.charts import Pick
from playground.core.marks import Mark
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush

REACH = 4  # how far from a line the pointer may be, in pixels


@dataclass(frozen=True)
class Dial:
    """A number to change in mid-run. The `changes` parameter gets a row of the moment, the `place` and the value."""

    parameter: str
    place: tuple[int, ...]
    value: float
    label: str


class Setting(NamedTuple):
    """New values for some of the algorithm's parameters, and what Undo calls the change."""

    label: str
    values: Mapping[str, Any]


class Zone(NamedTuple):
    """Hovering here shows the text and lights the region on the canvas. It is in pixels from its box's corner.

    With a `line`, the zone is what lies near that line. `close_up` paints a larger picture to go with the text, of
    `aspect` times its height across. Dragging or scrolling turns the `dial`. A click goes to the `step` of that
    index, opens the `pick` or makes the `setting`. The table's `rows` are lit unless there is a region, and any other
    click selects them.
    """

    rect: QRectF
    text: str
    region: Mark | None = None
    line: QLineF | None = None
    close_up: Callable[[Brush, QRectF], None] | None = None
    aspect: float = 1
    dial: Dial | None = None
    step: int | None = None
    pick: Pick | None = None
    rows: Array | None = None
    setting: Setting | None = None

    def mapped(self, transform: QTransform) -> "Zone":
        line = None if self.line is None else transform.map(self.line)
        return self._replace(rect=transform.mapRect(self.rect), line=line)


def around(x: float, y: float) -> QRectF:
    """The zone of a single point."""
    return QRectF(x - 5, y - 5, 10, 10)


def zone_at(zones: Sequence[Zone], spot: QPointF) -> Zone | None:
    """The first rectangle that holds the spot, or else the nearest line within reach."""
    for zone in zones:
        if zone.line is None and zone.rect.contains(spot):
            return zone
    lines = [(_distance(spot, zone.line), zone) for zone in zones if zone.line is not None]
    distance, nearest = min(lines, key=lambda pair: pair[0], default=(math.inf, None))
    return nearest if distance <= REACH else None


def _distance(spot: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(spot - line.p1(), line.p2() - line.p1()) / (line.length() ** 2 or 1)
    return QLineF(spot, line.pointAt(min(max(along, 0), 1))).length()
