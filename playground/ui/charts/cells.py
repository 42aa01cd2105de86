"""What grids of cells share. The cell in column i and row j has its middle at (i, j)."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

SMALLEST = 13  # pixels that a cell needs either way to hold a number


def read_cells(plot: Plot, columns: range, rows: range, zone_of: Callable[[QRectF, int, int], Zone | None]) -> None:
    """The pointer finds a cell. `zone_of` is given its rectangle, its column and its row."""

    def read(spot: QPointF) -> Zone | None:
        column, row = map(round, plot.values_at(spot))
        return zone_of(cell_rect(plot, column, row), column, row) if column in columns and row in rows else None

    plot.reader = read


def cell_rect(plot: Plot, column: int, row: int) -> QRectF:
    return plot.rect_of(column - 0.5, column + 0.5, row - 0.5, row + 0.5)


def half_sizes(plot: Plot, columns: int, rows: int) -> tuple[float, float]:
    """From a cell's middle to its sides, which leaves about a pixel between cells."""
    return max(0.5 - 0.6 * columns / plot.box.width(), 0.45), max(0.5 - 0.6 * rows / plot.box.height(), 0.45)


def show_numbers(plot: Plot, columns: int, rows: int, written: Callable[[int, int], tuple[str, str]]) -> None:
    """`written` gives a cell's text and ink. They appear once the zoom has made room for all that are in sight."""

    def paint(brush: Brush) -> None:
        cell = cell_rect(plot, 0, 0)
        if cell.height() < SMALLEST or cell.width() < SMALLEST:
            return
        (left, right), (low, high) = np.round(plot.box.viewRange()).astype(int).tolist()
        seen = [
            (column, row)
            for row in range(max(low, 0), min(high + 1, rows))
            for column in range(max(left, 0), min(right + 1, columns))
        ]
        texts = [written(*place) for place in seen]
        if not seen or max(text_width(text) for text, _ in texts) > cell.width():
            return
        for (text, ink), middle in zip(texts, plot.pixels(*np.transpose(seen)).tolist(), strict=True):
            cell.moveCenter(QPointF(*middle))
            brush.text(cell.adjusted(-2, 0, 2, 0), text, ink, align=CENTRE)

    plot.drawing(paint)
