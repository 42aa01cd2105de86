"""Tables, bars and confusion matrices."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import Bars, Matrix, Table
from playground.ui.paint.brush import CENTRE, LEFT, RIGHT, Brush, colour, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.views.common import Touchable, Zone, paint_nothing_yet
from playground.wording import count, num

ROW = 20


def _fitting(brush: Brush, rect: QRectF, rows: int) -> range:
    """The rows that fit under a heading, and a last line that counts the rest."""
    room = int(rect.height() // ROW) - 1
    if rows > room:
        last = QRectF(rect.left() + 5, rect.top() + room * ROW, rect.width(), ROW)
        brush.text(last, f"and {count(rows - max(room - 1, 0), 'more', 'more')}", brush.theme.muted)
    return range(rows if rows <= room else room - 1)


def paint_table(brush: Brush, rect: QRectF, chart: Table) -> Touchable:
    if not chart.rows:
        return paint_nothing_yet(brush, rect, "None yet")
    theme, touchable = brush.theme, Touchable()
    shown = [chart.header, *(chart.rows[row] for row in _fitting(brush, rect, len(chart.rows)))]
    widths = np.array([max(map(text_width, cells)) + 10 for cells in zip(*shown, strict=True)])
    spare = rect.width() - widths.sum()
    if spare > 0:
        widths += min(spare / len(widths), 60)
    else:
        widths[widths.argmax()] += spare
    for row, cells in enumerate(shown):
        line = QRectF(rect.left(), rect.top() + row * ROW, widths.sum(), ROW)
        focus = row - 1 in chart.focus
        if focus:
            brush.box(line, theme.accent_wash, radius=4)
        for column, (cell, right) in enumerate(zip(cells, widths.cumsum(), strict=True)):
            place = QRectF(line.left() + right - widths[column] + 4, line.top(), widths[column] - 8, ROW)
            ink = theme.accent if focus else theme.ink if row else theme.muted
            brush.text(place, cell, ink, align=RIGHT if column else LEFT)
            if text_width(cell) > place.width():
                touchable.zones.append(Zone(place, cell))
    brush.line(
        (rect.left(), rect.top() + ROW - 0.5), (rect.left() + widths.sum(), rect.top() + ROW - 0.5), theme.border
    )
    return touchable


def paint_bars(brush: Brush, rect: QRectF, chart: Bars) -> Touchable:
    theme, rows = brush.theme, _fitting(brush, rect, len(chart.labels))
    gutter = min(max(map(text_width, chart.labels), default=0) + 8, rect.width() * 0.5)
    texts = [num(value) for value in chart.values]
    length = (rect.width() - gutter - max(map(text_width, texts), default=0) - 8) / (max(chart.values, default=0) or 1)
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), ROW), chart.measure, theme.muted, align=RIGHT)
    for row in rows:
        top = rect.top() + (row + 1) * ROW
        bar = QRectF(rect.left() + gutter, top + 3, max(chart.values[row] * length, 1), ROW - 6)
        brush.text(QRectF(rect.left(), top, gutter - 6, ROW), chart.labels[row])
        brush.box(bar, theme.alert if row in chart.focus else colour(theme.accent, 0.6), radius=2)
        brush.text(QRectF(bar.right() + 5, top, 90, ROW), texts[row])
    linked = zip(rows, chart.regions, strict=False)
    return Touchable(
        zones=[
            Zone(QRectF(rect.left(), rect.top() + (row + 1) * ROW, rect.width(), ROW), "", region)
            for row, region in linked
        ]
    )


def paint_matrix(brush: Brush, rect: QRectF, chart: Matrix) -> Touchable:
    """Classes go by their glyphs, as in the legend, and by name where there is room."""
    theme, size, touchable = brush.theme, len(chart.names), Touchable()
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), 16), chart.title, bold=True, align=CENTRE)
    names = max(map(text_width, chart.names)) + 4
    names = names if rect.width() - 34 - names > size * 32 else 0
    cell = min((rect.width() - 34 - names) / size, (rect.height() - 50) / size, 56)
    grid = QRectF(rect.center().x() + (34 + names - cell * size) / 2, rect.top() + 48, cell * size, cell * size)
    brush.text(QRectF(grid.center().x() - 40, rect.top() + 15, 80, 15), chart.column_label, theme.muted, align=CENTRE)
    brush.painter.save()
    brush.painter.translate(grid.left() - 34 - names, grid.center().y())
    brush.painter.rotate(-90)
    brush.text(QRectF(-40, 0, 80, 15), chart.row_label, theme.muted, align=CENTRE)
    brush.painter.restore()
    for row, group in enumerate(chart.groups):
        middle = (row + 0.5) * cell
        for x, y in ((grid.left() + middle, grid.top() - 9), (grid.left() - 10, grid.top() + middle)):
            paint_glyph(brush, x, y, Glyph(group, group), min(5.5, cell / 2.6))
        if names:
            brush.text(
                QRectF(grid.left() - 19 - names, grid.top() + middle - 8, names, 16), chart.names[row], align=RIGHT
            )
        for column, number in enumerate(chart.counts[row].tolist()):
            square = QRectF(grid.left() + column * cell, grid.top() + row * cell, cell - 1, cell - 1)
            share = 0.08 + 0.3 * number / max(chart.counts[row].sum(), 1)
            brush.box(
                square,
                colour(theme.accent if row == column else theme.alert, share) if number else colour(theme.neutral, 0.1),
                radius=3,
            )
            if cell >= 13 and text_width(str(number)) <= cell:
                brush.text(square.adjusted(-2, 0, 2, 0), str(number), align=CENTRE)
            text = f"{number:,} {chart.row_label} {chart.names[row]}, {chart.column_label} {chart.names[column]}"
            touchable.zones.append(Zone(square, text))
    return touchable
