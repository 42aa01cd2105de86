"""Named rows down the side of a plot: lanes that share its height, or a list that scrolls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.textbook.arrays import Array
from playground.ui.paint.brush import LEFT, RIGHT, Brush, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

ROW, TALLEST_ROW = 17, 40
GOLDEN = 0.6180339887


def lanes(names: Sequence[str], downwards: bool = True) -> Axis:
    """Lane i has its middle at i."""
    return Axis(-0.5, len(names) - 0.5, names=dict(enumerate(names)), fixed=True, downwards=downwards)


def jitter(number: int) -> Array:
    """From −0.5 to 0.5. Multiples of the golden ratio spread evenly, and keep each point's place from step to step."""
    return np.arange(number) * GOLDEN % 1 - 0.5


def rows_that_fit(plot: Plot, across: Axis, keys: Sequence[Key] = ()) -> int:
    return max(int(plot.room_under(keys, across) // ROW), 1)


def list_axes(plot: Plot, across: Axis, names: Sequence[str], keys: Sequence[Key] = (), focus: int = 0) -> None:
    """If they do not all fit, the rows scroll, starting from where the `focus` is in sight."""
    up = replace(lanes(names), longest=TALLEST_ROW * len(names))
    fitting = max(plot.room_under(keys, across) / ROW, 1)
    if len(names) > fitting:
        top = min(max(focus + 2 - fitting, 0), len(names) - fitting, focus) - 0.5
        up = replace(up, low=top, high=top + fitting, fixed=False, scrolls=(up.low, up.high))
    plot.axes(across, up, keys)


def lane_at(plot: Plot, spot: QPointF, number: int) -> int | None:
    lane = round(plot.values_at(spot)[1])
    return lane if 0 <= lane < number else None


def read_lanes(plot: Plot, number: int, zone_of: Callable[[QRectF, int], Zone]) -> None:
    """The pointer finds a whole lane. `zone_of` is given its rectangle and its index."""

    def read(spot: QPointF) -> Zone | None:
        lane = lane_at(plot, spot, number)
        return None if lane is None else zone_of(lane_rect(plot, lane), lane)

    plot.reader = read


def lane_rect(plot: Plot, lane: int) -> QRectF:
    rect = plot.rect_of(plot.across.low, plot.across.low, lane - 0.5, lane + 0.5)
    return QRectF(0, rect.top(), plot.box.width(), rect.height())


def longest(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1


def drawn_lengths(values: Array) -> Array:
    """An endless bar is half as long again as the longest other, and one without a value has no length."""
    endless = 1.5 * longest(values)
    return np.nan_to_num(values, nan=0, posinf=endless, neginf=-endless)


def show_figures(plot: Plot, ends: Array, texts: Sequence[str]) -> None:
    """Each lane's text, beside the end of its bar, and kept in sight while the values are zoomed."""

    def paint(brush: Brush) -> None:
        pixels = plot.pixels(ends, np.arange(len(ends)))
        for lane in np.flatnonzero((pixels[:, 1] > -ROW) & (pixels[:, 1] < plot.box.height() + ROW)).tolist():
            (x, y), width = pixels[lane].tolist(), text_width(texts[lane]) + 2
            left = x - 4 - width if ends[lane] < 0 else x + 4
            place = QRectF(min(max(left, 0), plot.box.width() - width - 4), y - 8, width, 16)
            if abs(place.left() - left) > 4:
                brush.tag(place, texts[lane])
            else:
                brush.text(place, texts[lane], align=RIGHT if ends[lane] < 0 else LEFT)

    plot.drawing(paint)


def share_for_figures(plot: Plot, names: Sequence[str], texts: Sequence[str]) -> float:
    """The part of the box's width that the widest text needs."""
    width = plot.width() - min(max(map(text_width, names)) + 9, 0.45 * plot.width()) - 10
    return min((max(map(text_width, texts)) + 12) / max(width, 1), 0.4)
