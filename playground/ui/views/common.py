"""What the charts share: scales, axes, and the parts that answer to the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from playground.ui.paint.axes import ticks
from playground.ui.paint.brush import CENTRE, Brush, kept_inside, tag_rect
from playground.ui.plotting.zones import Zone as Zone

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


@dataclass
class Touchable:
    zones: list[Zone] = field(default_factory=list)
    finders: list[tuple[QRectF, Callable[[QPointF], Zone]]] = field(default_factory=list)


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
