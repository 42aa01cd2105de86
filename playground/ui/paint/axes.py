"""Ticks, and the canvas's axes."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from playground.data.dataset import DAY_RANGE, Array, Column
from playground.engine.frame import Frame, Viewport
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
    taken = [label, upright_name(frame)]
    brush.tag(taken[0], name, brush.theme.ink)
    brush.tag(taken[1], f"↑ {up.name}", brush.theme.ink)

    for axis, column in enumerate((across, up)):
        room = (viewport.width / 90, viewport.height / 65)[axis]
        marked = _column_ticks(column, viewport.low[axis], viewport.high[axis], room)
        places = _pixels(np.array([value for value, _ in marked]), axis, viewport)
        widest = max(24, np.diff(places).min(initial=200) - 4) if axis == 0 else 110
        for at, (_, text) in zip(places.tolist(), marked, strict=True):
            width = min(text_width(text) + 2, widest)
            rect = (
                QRectF(at - width / 2, viewport.height - TICK_ROW, width, 16)
                if axis == 0
                else QRectF(8, at - 8, width, 16)
            )
            inside = (
                rect.left() > 0
                and rect.right() < viewport.width
                and rect.top() > top
                and rect.bottom() < viewport.height
            )
            if inside and not any(map(rect.intersects, taken)):
                brush.text(rect, text, brush.theme.muted if frame.background is None else brush.theme.ink, align=CENTRE)
                taken.append(rect)
    return taken


def upright_name(frame: Frame) -> QRectF:
    rect = tag_rect(0, 18, f"↑ {frame.points.axes[1].name}", most=170)
    rect.moveLeft(6)
    return rect
