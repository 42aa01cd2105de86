"""Tables, whose rows scroll under their header."""

import re
from collections.abc import Sequence
from functools import partial
from heapq import nlargest

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import Table
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.charts.table_layout import MEASURED
from playground.ui.paint.brush import LEFT, RIGHT, Brush, elided, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

_NUMBER = re.compile(r"[−+]?[\d.,]+(e−?\d+)?%?")
ROW = 20
FEW_ROWS = 14  # a longer table scrolls rather than stay small


def show_table(plot: Plot, chart: Table) -> None:
    if not chart.rows:
        plot.say("None yet")
        return
    in_sight = min(len(chart.rows), FEW_ROWS) if plot.look.live else len(chart.rows)
    if plot.look.most_growth > 1:
        whole = _whole_widths([chart.header, *chart.rows]).sum()
        plot.grow_to_fit(whole + sheet.SCROLL_BAR, (in_sight + 1) * ROW)
    room, focus = max(int(plot.height() // ROW) - 1, 1), min(chart.focus, default=0)
    first = max(min(focus + 3 - room, focus), 0)  # so that the row in focus is in sight
    scrolls = sheet.scrolling(plot, (len(chart.rows) + 1) * ROW, first * ROW)
    shown = range(len(chart.rows))
    if not scrolls and len(shown) > room:
        shown = shown[min(first, len(shown) - room + 1) :][: room - 1]
    cells = [chart.header, *chart.rows[shown.start : shown.stop]]
    widths = _widths(cells, plot.width() - sheet.SCROLL_BAR * scrolls)
    plot.drawing(partial(_paint, plot, chart, shown, widths))
    plot.rows = lambda: [chart.header, *map(for_spreadsheet, chart.rows)]


def for_spreadsheet(cells: Sequence[str]) -> list[object]:
    """It would take a number with a typographic minus for text."""
    return [-float(cell[1:]) if re.fullmatch(r"−\d+(\.\d+)?", cell) else cell for cell in cells]


def paint_rest(brush: Brush, top: float, number: int) -> None:
    """The last line of a list that is cut short, in a file."""
    if number:
        brush.text(QRectF(4, top, 200, ROW), f"and {number:,} more", brush.theme.muted)


def _whole_widths(rows: Sequence[Sequence[str]]) -> Array:
    longest = (nlargest(MEASURED, cells, key=len) for cells in zip(*rows, strict=True))
    return np.array([max(map(text_width, cells)) + 10 for cells in longest])


def _widths(rows: Sequence[Sequence[str]], room: float) -> list[float]:
    """If they do not fit, the widest columns give way."""
    widths = _whole_widths(rows)
    if widths.sum() <= room:
        return list(widths + min((room - widths.sum()) / len(widths), 60))
    rising = np.sort(widths)
    shares = (room - (rising.cumsum() - rising)) / np.arange(len(widths), 0, -1)
    return list(np.minimum(widths, shares.max()))


def _paint(plot: Plot, chart: Table, shown: range, widths: list[float], brush: Brush) -> list[Zone]:
    theme, scrolled, zones = brush.theme, plot.box.viewRange()[1][0], []
    header, body = QRectF(0, 0, sum(widths), ROW), plot.box.rect().adjusted(0, ROW, 0, 0)
    for place in range(int(scrolled // ROW), min(int((scrolled + body.height()) // ROW) + 1, len(shown))):
        line, focus = header.translated(0, round((place + 1) * ROW - scrolled)), shown[place] in chart.focus
        if focus:
            brush.box(line, theme.accent_wash, radius=4)
        cut = _paint_row(brush, line, chart.rows[shown[place]], widths, theme.accent if focus else theme.ink)
        zones += [zone._replace(rect=zone.rect & body) for zone in (*cut, Zone(line, ""))]
    paint_rest(brush, (len(shown) + 1) * ROW, len(chart.rows) - len(shown))
    brush.box(header, theme.card, radius=0)
    brush.line((0, ROW - 0.5), (header.right(), ROW - 0.5), theme.border)
    return zones + _paint_row(brush, header, chart.header, widths, theme.muted)


def _paint_row(brush: Brush, line: QRectF, cells: Sequence[str], widths: list[float], ink: str) -> list[Zone]:
    """Returns a zone for each cell that is shortened."""
    left, zones = line.left(), []
    for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        place = QRectF(left + 4, line.top(), width - 8, ROW)
        text = elided(cell, place.width(), middle=True)
        misleads = text != cell and _NUMBER.fullmatch(cell)  # some of a number's digits would be another number
        brush.text(place, "…" if misleads else text, ink, align=RIGHT if column else LEFT)
        if text_width(cell) > place.width():
            zones.append(Zone(place, cell))
        left += width
    return zones
