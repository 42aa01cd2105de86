"""Ticks, and the canvas's axes."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from playground.data.dataset import DAY_RANGE, Array, Column
from playground.engine.frame import WIDEST_TICK, Frame, Viewport
from playground.ui.paint.brush import CENTRE, Brush, colour, tag_rect, text_width

TICK_ROW = 22


def ticks(low: float, high: float, most: float, least_step: float = 0) -> list[tuple[float, str]]:
    """Round values from low to high, with just the digits that tell them apart."""
    rough = max((high - low) / max(most, 1), least_step)
    if not rough > 0:
        return [(low, f"{low:.4g}")]
    power = math.floor(math.log10(rough))
    step = next(size for multiple in (1, 2, 5, 10) if (size := multiple * 10.0**power) >= rough * (1 - 1e-9))
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    power = math.floor(math.log10(step) + 1e-9)
    digits = max(math.floor(math.log10(max(abs(low), abs(high), step))) - power, 0)
    style = f".{max(-power, 0)}f" if -5 < power < 6 else f".{digits}e"
    return [(value, f"{value:{style}}".replace("-", "−") if value else "0") for value in values]


def _column_ticks(column: Column, low: float, high: float, most: float) -> list[tuple[float, str]]:
    if column.categorical:
        codes = range(max(0, math.ceil(low)), min(len(column.levels), math.floor(high) + 1))
        return [(code, column.levels[code]) for code in codes[:: len(codes) // max(int(2 * most), 1) + 1]]
    if column.kind == "date":
        days = ticks(low, high, most * 0.7, least_step=1)
        return [(day, column.text(day)) for day, _ in days if DAY_RANGE[0] <= day <= DAY_RANGE[1]]
    return ticks(low, high, most)


def _axis_ticks(frame: Frame, axis: int, viewport: Viewport, most: float) -> list[tuple[float, str]]:
    """A plane has none in its margins, where they could be values that cannot occur."""
    marked = _column_ticks(frame.points.axes[axis], viewport.low[axis], viewport.high[axis], most)
    if frame.plane is None or frame.plane.same_scale:
        return marked
    low, high = frame.plane.bounds[2 * axis : 2 * axis + 2]
    return [
        (value, text) for value, text in marked if low - viewport.pixel[axis] <= value <= high + viewport.pixel[axis]
    ]


def paint_grid(brush: Brush, axes: tuple[Column, Column], viewport: Viewport) -> None:
    """The cells of categories."""
    for axis, column in enumerate(axes):
        borders = (
            np.arange(len(column.levels) + 1) - 0.5 if column.categorical and len(column.levels) <= 40 else np.empty(0)
        )
        for at in _pixels(borders, axis, viewport).clip(-5, 1e5):
            start, end = ((at, 0), (at, viewport.height)) if axis == 0 else ((0, at), (viewport.width, at))
            brush.line(start, end, colour(brush.theme.neutral, 0.5))


def _pixels(values: Array, axis: int, viewport: Viewport) -> Array:
    return viewport.to_pixels(np.column_stack([values, values]))[:, axis]


def paint_axes(brush: Brush, frame: Frame, viewport: Viewport, top: float) -> list[QRectF]:
    """Names and ticks. Returns where they are."""
    across, up = frame.points.axes
    stretch = viewport.pixel[0] / frame.unit[0] / (viewport.pixel[1] / frame.unit[1])
    unequal = not (across.categorical or up.categorical or frame.plane) and abs(math.log(stretch)) > 0.02
    name = f"{across.name} →" + ("  · axes not to the same scale" if unequal else "")
    label = tag_rect(0, viewport.height - TICK_ROW - 9, name, most=viewport.width * 0.6)
    label.moveRight(viewport.width - 6)
    if not across.name:
        label.setLeft(label.right())
    taken = [label, upright_name(frame)]
    for column, rect, text in ((across, taken[0], name), (up, taken[1], f"↑ {up.name}")):
        if column.name:
            brush.tag(rect, text, brush.theme.ink)

    for axis in (0, 1):
        room = (viewport.width / 90, viewport.height / 65)[axis]
        named = frame.plane.ticks[axis] if frame.plane else None
        marked = sorted(named.items()) if named is not None else _axis_ticks(frame, axis, viewport, room)
        places = _pixels(np.array([value for value, _ in marked]), axis, viewport)
        widest = max(24, np.diff(places).min(initial=200) - 4) if axis == 0 else WIDEST_TICK if named else 110
        height = 11 if named else 16  # names cannot be thinned out as numbers can, so they may stand closer
        # A number in the corner would be read as one of the other axis's.
        floor = viewport.height - (TICK_ROW if axis == 1 and not (named or up.categorical) else 0)
        for at, (_, text) in zip(places.tolist(), marked, strict=True):
            width = min(text_width(text) + 2, widest)
            rect = (
                QRectF(at - width / 2, viewport.height - TICK_ROW, width, 16)
                if axis == 0
                else QRectF(8, at - height / 2, width, height)
            )
            inside = rect.left() > 0 and rect.right() < viewport.width and rect.top() > top and rect.bottom() < floor
            if inside and not any(map(rect.intersects, taken)):
                # The patch dims any line that runs through the text.
                brush.box(rect.adjusted(-2, 1, 2, -1), colour(brush.theme.card, 0.75), radius=4)
                brush.text(rect, text, brush.theme.muted if frame.background is None else brush.theme.ink, align=CENTRE)
                taken.append(rect)
    return taken


def upright_name(frame: Frame) -> QRectF:
    rect = tag_rect(0, 18, f"↑ {frame.points.axes[1].name}", most=170)
    rect.moveLeft(6)
    return rect if frame.points.axes[1].name else QRectF(6, rect.top(), 0, 0)
