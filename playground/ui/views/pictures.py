"""Rows of small images, as large as the space allows."""

from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.theme import FIGURE, SMALL
from playground.ui.views.common import Touchable, Zone, paint_nothing_yet

LINE, GAP, LARGEST = 20, 4, 150
SIGNED_INK = 0.85
UNBROKEN = 3  # so many pictures always stay side by side
WRAPPING_COST = 0.8  # rows are easier to compare unbroken, so another line must make the pictures a good deal larger


def paint_pictures(brush: Brush, rect: QRectF, chart: Pictures) -> Touchable:
    rows, theme, touchable = [row for row in chart.rows if row.pictures], brush.theme, Touchable()
    if not rows:
        return paint_nothing_yet(brush, rect, "None yet")
    longest = max(len(row.pictures) for row in rows)
    choices = range(1, ceil(longest / UNBROKEN) + 1)
    lines = max(choices, key=lambda n: _side(rect, rows, ceil(longest / n)) * WRAPPING_COST**n)
    across = ceil(longest / lines)
    side, top = max(_side(rect, rows, across), 4), rect.top()
    pitch = min(
        rect.width() / across, max(side + 3 * GAP, *(text_width(p.label) + 8 for r in rows for p in r.pictures))
    )
    left = rect.center().x() - pitch * across / 2
    for row in rows:
        if row.heading:
            start = max(min(left + (pitch - side) / 2, rect.right() - text_width(row.heading) - 2), rect.left())
            brush.text(QRectF(start, top, rect.right() - start, LINE - 2), row.heading, theme.muted)
            top += LINE
        height = side + GAP + LINE * _labelled(row)
        for index, picture in enumerate(row.pictures):
            cell = QRectF(left + index % across * pitch, top + index // across * height, pitch, side)
            frame = paint_picture(brush, cell, picture)
            label = QRectF(cell.left(), cell.bottom() + 1, pitch, LINE)
            brush.text(label, picture.label, theme.alert if picture.alert else "", bold=picture.alert, align=CENTRE)
            text = picture.description or picture.label or row.heading
            touchable.zones.append(Zone(frame, text, close_up=partial(_paint_close_up, picture)))
        top += ceil(len(row.pictures) / across) * height
    return touchable


def _labelled(row: PictureRow) -> bool:
    return any(picture.label for picture in row.pictures)


def _side(rect: QRectF, rows: list[PictureRow], across: int) -> int:
    lines = [ceil(len(row.pictures) / across) for row in rows]
    words = sum(bool(row.heading) + count * _labelled(row) for row, count in zip(rows, lines, strict=True))
    return int(min(rect.width() / across - GAP, (rect.height() - LINE * words) / sum(lines) - GAP, LARGEST))


def _paint_close_up(picture: Picture, brush: Brush, rect: QRectF) -> None:
    paint_picture(brush, rect, picture, numbers=True)


def paint_picture(brush: Brush, rect: QRectF, picture: Picture, numbers: bool = False) -> QRectF:
    """With square cells, in the middle of `rect`. Returns where it is."""
    theme, (rows, columns) = brush.theme, picture.values.shape
    cell = min(rect.width() / columns, rect.height() / rows)
    frame = QRectF(0, 0, columns * cell, rows * cell)
    frame.moveTo(round(rect.center().x() - frame.width() / 2), round(rect.center().y() - frame.height() / 2))
    values = np.nan_to_num(picture.values.astype(float))
    shares = (values / (picture.full or np.abs(values).max() or 1)).clip(-1 if picture.signed else 0, 1)
    _paint_cells(brush, frame, shares, picture.signed)
    brush.box(frame, None, theme.alert if picture.alert else theme.neutral, 0, 2 if picture.alert else 1)
    if picture.marked is not None:
        _paint_outline(brush, frame, picture.marked, cell)
    if (numbers or picture.numbers) and cell >= 13:
        texts = [f"{round(value, 1 if abs(value) < 10 else 0) + 0.0:g}".replace("-", "−") for value in values.flat]
        size = FIGURE if cell >= 2.2 * FIGURE else SMALL
        if max(text_width(text, size) for text in texts) <= cell - 1:
            for (row, column), text in zip(np.ndindex(rows, columns), texts, strict=True):
                place = QRectF(frame.left() + column * cell, frame.top() + row * cell, cell, cell)
                dark = abs(shares[row, column]) > (0.85 if picture.signed else 0.5)
                brush.text(place, text, theme.card if dark else theme.ink, size, align=CENTRE)
    return frame


def _paint_cells(brush: Brush, frame: QRectF, shares: Array, signed: bool) -> None:
    theme = brush.theme
    paper, plain, above, below = (
        np.array(QColor(name).getRgb()) for name in (theme.card, theme.ink, theme.accent, theme.alert)
    )
    ink = np.where(shares[..., None] > 0, above, below) if signed else plain
    pixels = (paper + np.abs(shares)[..., None] * (SIGNED_INK if signed else 1) * (ink - paper)).astype(np.uint8)
    if brush.is_vector:  # viewers blur an image that they enlarge
        pixels = pixels.repeat(16, axis=0).repeat(16, axis=1)
    pixels = np.ascontiguousarray(pixels)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
    brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    brush.painter.drawImage(frame, image.copy())


def _paint_outline(brush: Brush, frame: QRectF, marked: Array, cell: float) -> None:
    """Around each patch of marked cells."""
    padded = np.pad(marked.astype(bool), 1)
    lines = [
        QLineF(column * cell, row * cell, (column + across) * cell, (row + down) * cell).translated(frame.topLeft())
        for across, down, edges in ((1, 0, np.diff(padded[:, 1:-1], axis=0)), (0, 1, np.diff(padded[1:-1], axis=1)))
        for row, column in np.argwhere(edges).tolist()
    ]
    brush.use(brush.theme.group(1), 2 if cell > 6 else 1.4).drawLines(lines)
