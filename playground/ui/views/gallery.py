"""Small multiples, in the rows and columns that make them largest."""

from functools import cache
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts.gallery import MOST_PANELS, Gallery, Thumbnail
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, polygon, text_width
from playground.ui.theme import Theme, mixed
from playground.ui.views.common import Touchable, Zone, paint_nothing_yet

LABEL, GAP = 15, 5
TINT = 0.6
STRETCH = 1.35  # how far a picture's proportions may stray from the canvas's, to fill its cell


def paint_gallery(brush: Brush, rect: QRectF, chart: Gallery) -> Touchable:
    theme, shown, touchable = brush.theme, chart.thumbnails, Touchable()
    places = min(max(len(shown), chart.places), MOST_PANELS)
    if not places:
        return paint_nothing_yet(brush, rect, "None yet")
    if max(chart.total, chart.places) > MOST_PANELS:
        rect = rect.adjusted(0, 0, 0, -LABEL)
        if chart.total > len(shown):
            footer = QRectF(rect.left(), rect.bottom(), rect.width() - GAP, LABEL)
            brush.text(footer, f"{len(shown)} of {chart.total} shown", theme.muted, align=RIGHT)
    widest = max((text_width(each.label, bold=True) for each in shown), default=0)
    for index, cell in enumerate(_cells(rect, places, chart.aspect, widest)):
        width, height = _size(cell.width(), cell.height(), chart.aspect)
        frame = QRectF(round(cell.center().x() - width / 2), round(cell.top() + 2), round(width), round(height))
        if index >= len(shown):
            brush.use(theme.border, dashed=True).drawRect(frame)
            brush.text(frame, chart.awaited[index] if chart.awaited else str(index + 1), theme.muted, align=CENTRE)
            continue
        thumbnail, focus = shown[index], index == chart.focus
        _paint_picture(brush, frame, thumbnail, chart.centred)
        brush.box(frame, None, theme.accent if focus else theme.neutral, 1, 3 if focus else 1)
        label = QRectF(cell.left(), frame.bottom() + 1, cell.width(), LABEL)
        brush.text(label, thumbnail.label, theme.accent if focus else theme.ink, bold=focus, align=CENTRE)
        touchable.zones.append(Zone(frame, thumbnail.description or thumbnail.label, thumbnail.region))
    return touchable


def _size(cell_width: float, cell_height: float, aspect: float) -> tuple[float, float]:
    width, height = max(cell_width - GAP, 1), max(cell_height - LABEL - GAP, 1)
    return min(width, height * aspect * STRETCH), min(height, width / aspect * STRETCH)


def _cells(rect: QRectF, places: int, aspect: float, widest_label: float) -> list[QRectF]:
    def merit(columns: int) -> float:
        cell_width = rect.width() / columns
        width, height = _size(cell_width, rect.height() / ceil(places / columns), aspect)
        return width * height * (1 if cell_width >= widest_label else 0.6)

    columns = max(range(1, places + 1), key=merit)
    width = rect.width() / columns
    height = _size(width, rect.height() / ceil(places / columns), aspect)[1] + LABEL + GAP
    return [
        QRectF(rect.left() + index % columns * width, rect.top() + index // columns * height, width, height)
        for index in range(places)
    ]


def _paint_picture(brush: Brush, frame: QRectF, thumbnail: Thumbnail, centred: bool) -> None:
    theme, shares = brush.theme, thumbnail.shares
    if thumbnail.groups is not None:
        inks = np.array(
            [mixed(theme.card, brush.group(each), TINT).rgb() for each in range(thumbnail.groups.max() + 1)]
        )
        argb = inks.astype(np.uint32)[thumbnail.groups]
        if thumbnail.emphasis is not None:
            argb = argb & 0xFFFFFF | (30 + 225 * thumbnail.emphasis).astype(np.uint32) << 24
        _paint_image(brush, frame, argb)
    elif shares is not None and shares.ndim == 2:
        _paint_image(brush, frame, _shades(theme)[(shares.clip(0, 1) * 63).round().astype(int)])
    elif shares is not None:
        with brush.within(frame) as inside:
            if centred:
                brush.line((0, inside.center().y()), (inside.width(), inside.center().y()), theme.border)
            pixels = np.column_stack([np.linspace(0, inside.width(), len(shares)), (1 - shares) * inside.height()])
            brush.use(theme.ink, 1.6).drawPolyline(polygon(pixels))


@cache
def _shades(theme: Theme) -> Array:
    return np.array([mixed(theme.card, theme.shade(level / 63), 0.8).rgb() for level in range(64)], np.uint32)


def _paint_image(brush: Brush, frame: QRectF, argb: Array) -> None:
    pixels = np.ascontiguousarray(argb[::-1])
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
    brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    brush.painter.drawImage(frame, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
