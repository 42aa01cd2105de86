"""Named figures: with their meanings where there is room, and else in two columns with the meanings on hover."""

from math import ceil

from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.grids import Scorecard
from playground.ui.charts import sheet
from playground.ui.charts.table import for_spreadsheet, paint_rest
from playground.ui.paint.brush import RIGHT, Brush, paragraph_height, text_width, wrapped
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

ROW, EXPLAINED_ROW, GAP = 19, 35, 12


def show_scorecard(plot: Plot, chart: Scorecard) -> None:
    explained_height = (len(chart.rows) + 1) * EXPLAINED_ROW  # with room for the remark
    widest = max(map(text_width, chart.meanings), default=0) + 2 * GAP
    two_columns_height = (ceil(len(chart.rows) / 2) + 2) * ROW
    plot.grow_to_fit(max(widest, 360), explained_height if explained_height <= plot.height() else two_columns_height)
    remark = wrapped(chart.remark, plot.width() - 4 - sheet.SCROLL_BAR)
    body = plot.rect().adjusted(4, 2 + paragraph_height(remark) + 4 * bool(remark), -4, 0)
    explained = len(chart.rows) * EXPLAINED_ROW <= body.height()
    columns = 1 if explained or len(chart.rows) <= 4 or body.width() < 280 else 2
    down, height = ceil(len(chart.rows) / columns), EXPLAINED_ROW if explained else ROW
    if sheet.scrolling(plot, body.top() + down * height):
        body.setRight(plot.width() - sheet.SCROLL_BAR)
    elif down * height > body.height():
        down = max(int(body.height() // height) - 1, 0)
    cells = _cells(chart, body, columns, down, height)

    def paint(brush: Brush) -> list[Zone]:
        theme, to_screen, zones = brush.theme, sheet.to_screen(plot), []
        on_screen = map(to_screen.mapRect, cells)
        for cell, (name, value), meaning in zip(on_screen, chart.rows, chart.meanings, strict=False):
            line = QRectF(cell.left(), cell.top(), cell.width(), ROW)
            brush.line((cell.left(), cell.top()), (cell.right(), cell.top()), theme.border)
            brush.text(line.adjusted(0, 0, -text_width(value, bold=True) - 2, 0), name)
            brush.text(line, value, bold=True, align=RIGHT)
            if explained:
                brush.text(line.translated(0, 15), meaning, theme.muted)
            zones.append(Zone(cell & body, f"{name}: {meaning}"))
        paint_rest(brush, body.top() + down * height, len(chart.rows) - len(cells))
        brush.box(QRectF(0, 0, body.right() + 1, body.top() - 1), theme.card, radius=0)
        brush.paragraph(QPointF(body.left(), 2), remark, body.width(), theme.accent)
        return zones

    plot.drawing(paint)
    plot.rows = lambda: [
        (*chart.header, "meaning"),
        *((*for_spreadsheet(row), meaning) for row, meaning in zip(chart.rows, chart.meanings, strict=True)),
    ]


def _cells(chart: Scorecard, body: QRectF, columns: int, down: int, height: float) -> list[QRectF]:
    """Down one column and then the next. The columns share the width by their needs."""
    lengths = [text_width(name) + text_width(value, bold=True) for name, value in chart.rows[: columns * down]]
    needed = [max(lengths[column * down :][:down], default=1) for column in range(columns)]
    widths = [(body.width() - GAP * (columns - 1)) * each / sum(needed) for each in needed]
    return [
        QRectF(body.left() + column * (widths[0] + GAP), body.top() + row * height, widths[column], height)
        for column, row in (divmod(index, down) for index in range(len(lengths)))
    ]
