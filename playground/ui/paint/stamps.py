"""Small pictures, drawn once and then copied onto whole device pixels: ten times faster than paths."""

from collections.abc import Callable, Hashable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from playground.textbook.arrays import Array
from playground.ui.paint.arrays import draw_fragments
from playground.ui.paint.brush import Brush

MOST_KEPT = 512
_kept: dict[Hashable, QPixmap] = {}


def blank(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def stamp(painter: QPainter, sheet: QPixmap, pixels: Array, corners: Array, side: int) -> None:
    """Centres a square of the sheet on each of `pixels`, in one call. `corners` are the squares' top left."""
    to_device = painter.deviceTransform()
    centres = (pixels * to_device.m11() + [to_device.dx(), to_device.dy()]).round()
    painter.save()
    painter.setWorldTransform(to_device.inverted()[0] * painter.worldTransform())
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False)
    draw_fragments(painter, sheet, centres, corners, side)
    painter.restore()


def repeat(brush: Brush, pixels: Array, reach: float, look: Hashable, paint: Callable[[Brush], object]) -> None:
    """At each of `pixels`, what `paint` draws within `reach` of the origin. `look` must tell it from other pictures."""
    if brush.is_vector:
        for x, y in pixels.tolist():
            brush.painter.translate(x, y)
            paint(brush)
            brush.painter.translate(-x, -y)
    elif len(pixels):
        scale = brush.painter.deviceTransform().m11()
        key, side = (look, scale, brush.theme.name), 2 * int(np.ceil(reach * scale))
        if key not in _kept:
            if len(_kept) >= MOST_KEPT:
                _kept.clear()
            with QPainter(image := blank(side, side)) as painter:
                painter.translate(side / 2, side / 2)
                painter.scale(scale, scale)
                paint(Brush(painter, brush.theme))
            _kept[key] = QPixmap.fromImage(image)
        stamp(brush.painter, _kept[key], pixels, np.zeros(2), side)
