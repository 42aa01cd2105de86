"""What the charts share: scales, axes, and the parts that answer to the mouse."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF

from playground.core.charts import Pick, Threshold
from playground.core.marks import Mark
from playground.ui.paint.axes import ticks
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, kept_inside, tag_rect, text_width
from playground.wording import num

REACH = 4  # how far from a line the mouse may be, in pixels
Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Scale:
    """Values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> Any:
        return self.start + (values - self.low) / ((self.high - self.low) or 1) * (self.end - self.start)

    def value(self, pixel: float) -> float:
        share = min(max((pixel - self.start) / ((self.end - self.start) or 1), 0), 1)
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class Slider:
    """A threshold line as drawn."""

    threshold: Threshold
    scale: Scale
    horizontal: bool

    def value_at(self, spot: QPointF) -> float:
        return float(f"{self.scale.value(spot.y() if self.horizontal else spot.x()):.4g}")


@dataclass(frozen=True)
class Dial:
    """A number to change in mid-run. The `changes` parameter gets a row of the moment, the `place` and the value."""

    parameter: str
    place: tuple[int, ...]
    value: float
    label: str


class Zone(NamedTuple):
    """Hovering here shows the text and lights the region on the canvas.

    With a `line`, the zone is what lies near that line. `close_up` paints a larger picture to go with the text, of
    `aspect` times its height across. Dragging or scrolling turns the `dial`. A click goes to the `step` of that
    index, or opens the `pick`. A zone with too many parts to list has `nearest`, which finds the one for a spot.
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
    nearest: "Callable[[QPointF], Zone] | None" = None


@dataclass
class Touchable:
    slider: Slider | None = None
    zones: list[Zone] = field(default_factory=list)

    def box_at(self, spot: QPointF) -> Zone | None:
        return next((zone for zone in self.zones if zone.line is None and zone.rect.contains(spot)), None)

    def zone_at(self, spot: QPointF) -> Zone | None:
        """The first box that holds the spot, or else the nearest line within reach."""
        box = self.box_at(spot)
        if box and box.nearest:
            return box.nearest(spot)
        lines = [(_distance(spot, zone.line), zone) for zone in self.zones if zone.line is not None and not box]
        distance, nearest = min(lines, key=lambda pair: pair[0], default=(math.inf, None))
        return nearest if distance <= REACH else box


def _distance(spot: QPointF, line: QLineF) -> float:
    along = QPointF.dotProduct(spot - line.p1(), line.p2() - line.p1()) / (line.length() ** 2 or 1)
    return QLineF(spot, line.pointAt(min(max(along, 0), 1))).length()


def paint_value_axis(
    brush: Brush, rect: QRectF, low: float, high: float, suffix: str = "", whole: bool = False
) -> tuple[Scale, QRectF]:
    """Ticks at the left and lines across. Returns the scale and the room that is left."""
    marked = ticks(low, high, max(rect.height() / 34, 3), least_step=whole)
    gutter = max((text_width(text + suffix) for _, text in marked), default=0) + 7
    scale, plot = Scale(low, high, rect.bottom(), rect.top()), rect.adjusted(gutter, 0, 0, 0)
    for value, text in marked:
        y = round(scale(value)) + 0.5
        brush.line((plot.left(), y), (plot.right(), y), brush.theme.border, 1 / brush.theme.weight)
        brush.text(QRectF(rect.left(), y - 8, gutter - 5, 16), text + suffix, brush.theme.muted, align=RIGHT)
    return scale, plot


def paint_base_axis(
    brush: Brush, plot: QRectF, low: float, high: float, label: str, whole: bool = False, named: Ticks = ()
) -> Scale:
    """Ticks and a label in the 35 pixels under `plot`. The ticks are round numbers, unless some are `named`."""
    scale, right = Scale(low, high, plot.left(), plot.right()), -1.0
    for value, text in named or ticks(low, high, plot.width() / 55, least_step=whole):
        rect = kept_inside(tag_rect(scale(value), plot.bottom() + 10, text), plot.adjusted(-14, 0, 8, 40))
        if rect.left() > right:
            brush.text(rect, text, brush.theme.muted, align=CENTRE)
            right = rect.right()
    brush.text(QRectF(plot.left(), plot.bottom() + 19, plot.width(), 15), label, brush.theme.muted, align=CENTRE)
    return scale


def paint_slider(brush: Brush, plot: QRectF, slider: Slider) -> None:
    scale, threshold, theme = slider.scale, slider.threshold, brush.theme
    at = scale(min(max(threshold.value, scale.low), scale.high))
    start, end = (
        ((plot.left(), at), (plot.right(), at)) if slider.horizontal else ((at, plot.top()), (at, plot.bottom()))
    )
    brush.line(start, end, theme.alert, 2)
    text = f"{'↕' if slider.horizontal else '↔'} {threshold.label} {num(threshold.value)}"
    x, y = end if slider.horizontal else start
    grip = tag_rect(x, y, text, bold=True).adjusted(-3, -1, 3, 1)
    grip = kept_inside(grip, plot.adjusted(0, -8, 0, 8))
    brush.box(grip, theme.alert, radius=9)
    brush.text(grip, text, theme.on_accent, bold=True, align=CENTRE)


def paint_upright(brush: Brush, left: float, middle: float, label: str) -> None:
    """An axis's label, reading upwards."""
    brush.painter.save()
    brush.painter.translate(left, middle)
    brush.painter.rotate(-90)
    brush.text(QRectF(-40, 0, 80, 15), label, brush.theme.muted, align=CENTRE)
    brush.painter.restore()


def paint_nothing_yet(brush: Brush, rect: QRectF, text: str) -> Touchable:
    brush.text(rect, text, brush.theme.muted, align=CENTRE)
    return Touchable()
