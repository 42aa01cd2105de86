"""Arrowheads at the canvas's edges, towards the points that lie off the view."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.engine.frame import Viewport
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush, kept_inside, polygon, tag_rect

INSET, LENGTH = 3, 10


def off_view(xy: Array, viewport: Viewport) -> list[tuple[Array, Array, int]]:
    """For each side or corner with points beyond it: a pixel on the edge, the way out from there, and their number."""
    x, y = xy.T
    outside = (x < viewport.left) | (x > viewport.right) | (y < viewport.bottom) | (y > viewport.top)
    pixels, size = viewport.to_pixels(xy[outside]), np.array([viewport.width, viewport.height])
    pixels = pixels[~np.isnan(pixels).any(axis=1)]
    ways = (pixels > size).astype(int) - (pixels < 0)
    codes = ways @ [3, 1]
    found = []
    for code in np.unique(codes[codes != 0]).tolist():
        beyond = codes == code
        way = ways[beyond.argmax()]
        tip = pixels[beyond].clip(INSET, size - INSET).mean(axis=0)
        found.append((tip, way / np.hypot(*way), int(beyond.sum())))
    return found


def paint_pointers(brush: Brush, xy: Array, viewport: Viewport) -> list[QRectF]:
    """Returns where they are."""
    taken, bounds = [], QRectF(0, 0, viewport.width, viewport.height)
    for tip, way, number in off_view(xy, viewport):
        base, side = tip - LENGTH * way, way[::-1] * [1, -1] * 0.6 * LENGTH
        head = polygon(np.array([tip, base + side, base - side]))
        brush.use(brush.theme.card, fill=brush.theme.accent).drawPolygon(head)
        text = f"{number:,} more"
        half = np.array(tag_rect(0, 0, text).size().toTuple()) / 2
        x, y = (base - np.sign(way) * (half + 1)).tolist()
        taken.append(kept_inside(tag_rect(x, y, text), bounds))
        brush.tag(taken[-1], text, brush.theme.accent)
    return taken
