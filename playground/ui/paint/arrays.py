"""Hands numpy arrays to Qt without a Python object for each element."""

from collections.abc import Iterable

import numpy as np
import shiboken6
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QBrush, QPainter, QPixmap, QPolygonF

from playground.textbook.arrays import Array


def polygon(pixels: Array) -> QPolygonF:
    """A QPointF is two doubles, so a polygon's memory is an (n, 2) array."""
    made = QPolygonF()
    if len(pixels):
        made.resize(len(pixels))
        memory = shiboken6.VoidPtr(made.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory).reshape(-1, 2)[:] = pixels  # type: ignore[call-overload]
    return made


def in_sight(pixels: Array, bounds: QRectF, margin: float = 10) -> Array:
    """For each of (n, 2) pixels, whether it is in the bounds or within the margin of them."""
    x, y = pixels.T
    near = bounds.adjusted(-margin, -margin, margin, margin)
    return (x > near.left()) & (y > near.top()) & (x < near.right()) & (y < near.bottom())


def sharp(pixels: Array) -> Array:
    """With each pixel as a block of them, for SVG and PDF, whose viewers blur an image that they enlarge."""
    times = int(np.clip(1024 // max(pixels.shape[:2]), 1, 16))
    return pixels.repeat(times, axis=0).repeat(times, axis=1)


def fill_polygons(painter: QPainter, corners: Array, fills: Iterable[QBrush]) -> None:
    """`corners` is (polygon, corner, 2). One QPolygonF takes each in turn."""
    shape = polygon(np.zeros(corners.shape[1:]))
    memory = memoryview(shiboken6.VoidPtr(shape.data(), 16 * len(shape), True))  # type: ignore[call-arg, arg-type]
    every, size, last = np.asarray(corners, float).tobytes(), len(memory), None
    for start, fill in zip(range(0, len(every), size), fills, strict=True):
        memory[:] = every[start : start + size]
        if fill is not last:
            painter.setBrush(last := fill)
        painter.drawPolygon(shape)


def draw_lines(painter: QPainter, ends: Array) -> None:
    """Each row of `ends` is x₁, y₁, x₂, y₂, which is also what a QLineF is in memory."""
    if len(ends):
        table = np.ascontiguousarray(ends, float)
        painter.drawLines(shiboken6.wrapInstance(table.ctypes.data, QLineF), len(table))  # type: ignore[call-overload]


def draw_fragments(painter: QPainter, sheet: QPixmap, centres: Array, sources: Array, side: int) -> None:
    """Copies a square from `sheet` to each centre. `sources` are the squares' top left corners."""
    table = np.empty((len(centres), 10))  # a PixmapFragment is ten doubles
    table[:, :2], table[:, 2:4] = centres, sources
    table[:, 4:] = side, side, 1, 1, 0, 1  # width, height, scale x and y, rotation, opacity
    first = shiboken6.wrapInstance(table.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(table), sheet)  # type: ignore[arg-type]
