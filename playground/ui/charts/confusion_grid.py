"""A confusion matrix's cells, and the labels that stay at its edges while it is zoomed or scrolled."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts import Matrix, Pick
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.points import selected
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import mixed

LINE = 15
HEAD, SIDE = 48, 34  # the room above the cells and left of them
TONES = 10


class Grid:
    """The cells fill `rect` of the sheet. Classes go by their glyphs, and by name too with `names` pixels for them."""

    def __init__(self, plot: Plot, chart: Matrix, rect: QRectF, names: float = 0, labelled: bool = True) -> None:
        self.plot, self.chart, self.rect, self.names, self.labelled = plot, chart, rect, names, labelled
        self.size = len(chart.names)
        corner = QPointF(SIDE + names, HEAD) if labelled else rect.topLeft()
        self.window = QRectF(corner, plot.box.rect().bottomRight())  # what the labels leave in sight
        self._rows, self._cells = _rows_and_cells(chart)
        self._show_cells()

    @property
    def on_screen(self) -> QRectF:
        return sheet.to_screen(self.plot).mapRect(self.rect)

    def _show_cells(self) -> None:
        theme, counts = self.plot.look.theme, self.chart.counts
        width, height = self.rect.width() / self.size, self.rect.height() / self.size
        row, column = np.divmod(np.arange(counts.size), self.size)
        left, top = self.rect.left() + column * width, self.rect.top() + row * height
        sides = np.array([left, left + width - min(1, width / 12), top, top + height - min(1, height / 12)])
        tones = np.ceil(TONES * counts / counts.sum(axis=1, keepdims=True).clip(min=1)).ravel()
        for tone, right in {*zip(tones.tolist(), (row == column).tolist(), strict=True)}:
            ink = theme.accent if right else theme.alert
            fill = mixed(theme.card, ink, 0.08 + 0.3 * tone / TONES) if tone else mixed(theme.card, theme.neutral, 0.1)
            start, end, low, high = sides[:, (tones == tone) & ((row == column) == right)]
            self.plot.bars(start, end, low, high, fill)
        if self._cells is not None and len(held := np.unique(self._cells[selected(self.plot, self._rows)])):
            start, end, low, high = sides[:, held]
            inset = min(width, height) / 20
            self.plot.bars(start + inset, end - inset, low + inset, high - inset, None, theme.ink, 2)

    def square(self, grid: QRectF, row: int, column: int) -> QRectF:
        width, height = grid.width() / self.size, grid.height() / self.size
        return QRectF(grid.left() + column * width, grid.top() + row * height, width - 1, height - 1)

    def paint(self, brush: Brush) -> list[Zone]:
        """The counts and the labels. These cover whatever has been painted above the cells."""
        grid, chart, zones = self.on_screen, self.chart, []
        width, height = grid.width() / self.size, grid.height() / self.size
        rows = _in_sight(grid.top(), height, self.window.top(), self.window.bottom(), self.size)
        columns = _in_sight(grid.left(), width, self.window.left(), self.window.right(), self.size)
        for row, column in product(rows, columns):
            square, number = self.square(grid, row, column), str(chart.counts[row, column])
            if height >= 13 and text_width(number) <= width:
                brush.text(square.adjusted(-2, 0, 2, 0), number, align=CENTRE)
            zones.append(self._zone(square & self.window, row, column))
        seen = grid & self.window
        if grid.left() < self.window.left() - 0.5:
            brush.box(QRectF(0, 0, self.window.left(), seen.bottom()), brush.theme.card, radius=0)
        radius = min(5.5, width / 2.6, height / 2.6)
        for row in rows:
            down, group = grid.top() + (row + 0.5) * height, chart.groups[row]
            paint_glyph(brush, seen.left() - 10, down, Glyph(group, group), radius)
            if self.names:
                place = QRectF(seen.left() - 19 - self.names, down - 8, self.names, 16)
                brush.text(place, chart.names[row], align=RIGHT)
        if grid.top() < self.window.top() - 0.5:
            above = QRectF(0, 0, self.window.right() - sheet.SCROLL_BAR * bool(self.plot.box.scrolls), HEAD)
            brush.box(above, brush.theme.card, radius=0)
        top = max(grid.top(), self.window.top())
        for column in columns:
            across, group = grid.left() + (column + 0.5) * width, chart.groups[column]
            paint_glyph(brush, max(across, seen.left()), top - 9, Glyph(group, group), radius)
        if self.labelled and not seen.isEmpty():
            place = QRectF(seen.center().x() - 40, top - 33, 80, LINE)
            brush.text(place, chart.column_label, brush.theme.muted, align=CENTRE)
            place = QRectF(seen.left() - SIDE - self.names, seen.center().y() - 40, LINE, 80)
            brush.upright_text(place, chart.row_label, brush.theme.muted)
        return zones

    def _zone(self, rect: QRectF, row: int, column: int) -> Zone:
        chart = self.chart
        classes = f"{chart.row_label} {chart.names[row]}, {chart.column_label} {chart.names[column]}"
        text = f"{chart.counts[row, column]:,} {classes}"
        if chart.rows is not None:  # its pick lights its points
            pick = Pick(chart.title, (chart.groups[row], chart.groups[column]))
            return Zone(rect, f"{text}. Click for the formulas.", pick=pick)
        if self._rows is None:
            return Zone(rect, text)
        return Zone(rect, text, rows=self._rows[self._cells == row * self.size + column])


def _rows_and_cells(chart: Matrix) -> tuple[Array | None, Array | None]:
    if chart.rows is None:
        return chart.data_rows, chart.cells
    row, column = np.searchsorted(chart.groups, chart.rows[:, 1:]).T
    return chart.rows[:, 0], row * len(chart.names) + column


def _in_sight(start: float, pitch: float, low: float, high: float, size: int) -> range:
    return range(max(int((low - start) // pitch), 0), min(int((high - start) // pitch) + 1, size))


def paint_link(brush: Brush, rect: QRectF, text: str, pick: Pick) -> Zone:
    brush.text(rect, text, brush.theme.accent, align=CENTRE)
    return Zone(rect, "", pick=pick)


def paint_heading(brush: Brush, rect: QRectF, text: str, back: Pick | None) -> list[Zone]:
    link = QRectF(rect.right() - 46, rect.top(), 45, 16)
    brush.text(QRectF(rect.left(), rect.top(), rect.width() - (48 if back else 0), 16), text, bold=True)
    return [paint_link(brush, link, "‹ back", back)] if back else []
