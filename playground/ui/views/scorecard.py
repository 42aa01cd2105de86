"""Named figures: with their meanings where there is room, and else in two columns with the meanings on hover."""

from math import ceil

from PySide6.QtCore import QRectF

from playground.core.charts.scorecard import Scorecard
from playground.ui.paint.brush import RIGHT, Brush, paragraph_height, text_width, wrapped
from playground.ui.views.common import Touchable, Zone

ROW, EXPLAINED_ROW, GAP = 19, 35, 12


def paint_scorecard(brush: Brush, rect: QRectF, chart: Scorecard) -> Touchable:
    theme, touchable, rect = brush.theme, Touchable(), rect.adjusted(4, 2, -4, 0)
    if lines := wrapped(chart.remark, rect.width()):
        brush.paragraph(rect.topLeft(), lines, rect.width(), theme.accent)
        rect.setTop(rect.top() + paragraph_height(lines) + 4)
    explained = len(chart.rows) * EXPLAINED_ROW <= rect.height()
    columns = 1 if explained or len(chart.rows) <= 4 or rect.width() < 280 else 2
    down, height = ceil(len(chart.rows) / columns), EXPLAINED_ROW if explained else ROW
    needed = [
        max(
            (text_width(name) + text_width(value, bold=True) for name, value in chart.rows[part * down :][:down]),
            default=1,
        )
        for part in range(columns)
    ]
    widths = [(rect.width() - GAP * (columns - 1)) * each / sum(needed) for each in needed]
    for index, ((name, value), meaning) in enumerate(zip(chart.rows, chart.meanings, strict=True)):
        column, row = divmod(index, down)
        cell = QRectF(rect.left() + column * (widths[0] + GAP), rect.top() + row * height, widths[column], height)
        line = QRectF(cell.left(), cell.top(), cell.width(), ROW)
        brush.line((cell.left(), cell.top()), (cell.right(), cell.top()), theme.border)
        brush.text(line.adjusted(0, 0, -text_width(value, bold=True) - 2, 0), name)
        brush.text(line, value, bold=True, align=RIGHT)
        if explained:
            brush.text(line.translated(0, 15), meaning, theme.muted)
        touchable.zones.append(Zone(cell, f"{name}: {meaning}"))
    return touchable
