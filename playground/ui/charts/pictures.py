"""Rows of small images, as large as the space allows."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.paint.arrays import sharp
from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import FIGURE, SMALL, TEXT, Theme

LINE, GAP, LARGEST = 20, 4, 150
LARGEST_CELL = 48  # the zoom stops when a picture's cells are this large
SIGNED_INK = 0.85
UNBROKEN = 3  # so many pictures always stay side by side
WRAPPING_COST = 0.8  # rows are easier to compare unbroken, so another line must make the pictures a good deal larger


def show_pictures(plot: Plot, chart: Pictures) -> None:
    rows = [row for row in chart.rows if row.pictures]
    if not rows:
        plot.say("None yet")
        return
    cells = _cells(plot.rect(), rows)
    finest = max(max(picture.values.shape) for row in rows for picture in row.pictures)
    sheet.zooming(plot, max(LARGEST_CELL * finest / cells[0][0].height(), 2))
    for row, places in zip(rows, cells, strict=True):
        for picture, cell in zip(row.pictures, places, strict=True):
            plot.image(_rgba(plot.look.theme, picture), frame_of(cell, picture))
    plot.drawing(
        lambda brush: [zone for each in zip(rows, cells, strict=True) for zone in _paint_row(brush, plot, *each)]
    )
    plot.rows = partial(_values, rows)


def _values(rows: list[PictureRow]) -> Iterator[Sequence[object]]:
    widest = max(picture.values.shape[1] for row in rows for picture in row.pictures)
    yield "group", "picture", "row", *range(1, widest + 1)
    for row in rows:
        for number, picture in enumerate(row.pictures, 1):
            for line, values in enumerate(picture.values.tolist(), 1):
                yield row.heading, picture.label or number, line, *values


def _cells(rect: QRectF, rows: list[PictureRow]) -> list[list[QRectF]]:
    """The room for each picture of each row, without its label."""
    longest = max(len(row.pictures) for row in rows)
    choices = range(1, ceil(longest / UNBROKEN) + 1)
    lines = max(choices, key=lambda n: _side(rect, rows, ceil(longest / n)) * WRAPPING_COST**n)
    across = ceil(longest / lines)
    side, top = max(_side(rect, rows, across), 4), rect.top()
    pitch = min(
        rect.width() / across, max(side + 3 * GAP, *(text_width(p.label) + 8 for r in rows for p in r.pictures))
    )
    left, cells = rect.center().x() - pitch * across / 2, []
    for row in rows:
        top += LINE * bool(row.heading)
        height = side + GAP + LINE * _labelled(row)
        places = (divmod(index, across) for index in range(len(row.pictures)))
        cells.append([QRectF(left + column * pitch, top + line * height, pitch, side) for line, column in places])
        top += ceil(len(row.pictures) / across) * height
    spacing = max(rect.bottom() - top, 0) // (len(rows) + 1)
    return [[cell.translated(0, number * spacing) for cell in row] for number, row in enumerate(cells, 1)]


def _paint_row(brush: Brush, plot: Plot, row: PictureRow, cells: list[QRectF]) -> list[Zone]:
    """All but the images themselves. A zoom brings out their cells' values."""
    theme, to_screen, view, zones = brush.theme, sheet.to_screen(plot), plot.box.rect(), []
    first = to_screen.mapRect(cells[0])
    start = max(min(first.center().x() - first.height() / 2, view.right() - text_width(row.heading, TEXT) - 2), 0)
    brush.text(QRectF(start, first.top() - LINE, view.right() - start, LINE - 2), row.heading, size=TEXT)
    for picture, cell in zip(row.pictures, cells, strict=True):
        frame, cell = to_screen.mapRect(frame_of(cell, picture)), to_screen.mapRect(cell)
        label = QRectF(cell.left(), cell.bottom() + 1, cell.width(), LINE)
        brush.text(label, picture.label, theme.alert if picture.alert else "", bold=picture.alert, align=CENTRE)
        if frame.intersects(view):
            _paint_frame(brush, frame, picture)
            if picture.numbers or sheet.is_zoomed(plot):
                _paint_numbers(brush, frame, picture, view)
            zones.append(picture_zone(plot, frame, picture, picture.label or row.heading))
    return zones


def _labelled(row: PictureRow) -> bool:
    return any(picture.label for picture in row.pictures)


def _side(rect: QRectF, rows: list[PictureRow], across: int) -> int:
    lines = [ceil(len(row.pictures) / across) for row in rows]
    words = sum(bool(row.heading) + count * _labelled(row) for row, count in zip(rows, lines, strict=True))
    return int(min(rect.width() / across - GAP, (rect.height() - LINE * words) / sum(lines) - GAP, LARGEST))


def picture_zone(plot: Plot, frame: QRectF, picture: Picture, name: str) -> Zone:
    """Hovering enlarges it, if there is room beside it."""
    roomy = sheet.leaves_room_for_close_up(plot, frame)
    close_up = partial(paint_picture, picture=picture, numbers=True) if roomy else None
    return Zone(frame & plot.box.rect(), picture.description or name, close_up=close_up)


def cell_values(heading: str, pictures: Sequence[Picture]) -> Iterator[Sequence[object]]:
    """To copy: a row for each cell of each picture."""
    for number, picture in enumerate(pictures, 1):
        for (row, column), value in np.ndenumerate(picture.values):
            yield heading, number, row + 1, column + 1, "" if np.isnan(value) else float(value)


def paint_picture(brush: Brush, rect: QRectF, picture: Picture, numbers: bool = False, smooth: bool = False) -> None:
    """On a card, outside any box. A `smooth` digit is easier to read, where its pixels are not the point."""
    frame, pixels = frame_of(rect, picture), _rgba(brush.theme, picture)
    pixels = np.ascontiguousarray(sharp(pixels) if brush.is_vector and not smooth else pixels)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)
    brush.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    brush.painter.drawImage(frame, image.copy())
    _paint_frame(brush, frame, picture)
    if numbers or picture.numbers:
        _paint_numbers(brush, frame, picture, frame)


def frame_of(rect: QRectF, picture: Picture) -> QRectF:
    """With square cells, in the middle of `rect`."""
    rows, columns = picture.values.shape
    cell = min(rect.width() / columns, rect.height() / rows)
    frame = QRectF(0, 0, columns * cell, rows * cell)
    frame.moveTo(round(rect.center().x() - frame.width() / 2), round(rect.center().y() - frame.height() / 2))
    return frame


def _shares(picture: Picture) -> Array:
    """Of full ink."""
    values = np.nan_to_num(picture.values.astype(float))
    return (values / (picture.full or np.abs(values).max() or 1)).clip(-1 if picture.signed else 0, 1)


def _rgba(theme: Theme, picture: Picture) -> Array:
    paper, wash, plain, above, below = (
        np.array(QColor(name).getRgb())
        for name in (theme.card, theme.accent_wash, theme.ink, theme.accent, theme.group(1))
    )
    shares = _shares(picture)[..., None]
    ink = np.where(shares > 0, above, below) if picture.signed else plain
    if picture.tinted and picture.marked is not None:
        marked = picture.marked[..., None]
        paper, ink = np.where(marked, wash, paper), np.where(marked, above, ink)
    return (paper + np.abs(shares) * (SIGNED_INK if picture.signed else 1) * (ink - paper)).astype(np.uint8)


def _paint_frame(brush: Brush, frame: QRectF, picture: Picture) -> None:
    brush.box(frame, None, brush.theme.alert if picture.alert else brush.theme.neutral, 0, 2 if picture.alert else 1)
    if picture.marked is not None:
        ink = brush.theme.ink if picture.signed else brush.theme.accent
        _paint_outline(brush, frame, picture.marked, frame.height() / len(picture.values), ink)


def _paint_numbers(brush: Brush, frame: QRectF, picture: Picture, view: QRectF) -> None:
    """If they all fit their cells."""
    cell = frame.height() / len(picture.values)
    if cell < 13:
        return
    values, shares = np.nan_to_num(picture.values.astype(float)), _shares(picture)
    texts = [f"{round(value, 1 if abs(value) < 10 else 0) + 0.0:g}".replace("-", "−") for value in values.flat]
    widest = max(texts, key=text_width)
    if text_width(widest) > cell - 1:
        return
    size = FIGURE if cell >= max(2.2 * FIGURE, text_width(widest, FIGURE) + 1) else SMALL
    for (row, column), text in zip(np.ndindex(values.shape), texts, strict=True):
        place = QRectF(frame.left() + column * cell, frame.top() + row * cell, cell, cell)
        if place.intersects(view) and not np.isnan(picture.values[row, column]):
            dark = abs(shares[row, column]) > (0.65 if picture.signed else 0.5)
            brush.text(place, text, brush.theme.card if dark else brush.theme.ink, size, align=CENTRE)


def _paint_outline(brush: Brush, frame: QRectF, marked: Array, cell: float, ink: str) -> None:
    """Around each patch of marked cells."""
    padded = np.pad(marked.astype(bool), 1)
    lines = [
        QLineF(column * cell, row * cell, (column + across) * cell, (row + down) * cell).translated(frame.topLeft())
        for across, down, edges in ((1, 0, np.diff(padded[:, 1:-1], axis=0)), (0, 1, np.diff(padded[1:-1], axis=1)))
        for row, column in np.argwhere(edges).tolist()
    ]
    width = min(max(cell / 6, 1.4), 4)
    brush.use(brush.theme.card, 1.6 * width).drawLines(lines)  # so that it shows on dark cells too
    brush.use(ink, width).drawLines(lines)
