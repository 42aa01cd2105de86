"""A grid of small bars from 0 to 100%."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.grids import Rates
from playground.textbook.arrays import Array
from playground.ui.charts.cells import read_cells
from playground.ui.charts.lanes import lanes
from playground.ui.charts.points import selected
from playground.ui.paint.brush import RIGHT, Brush, colour, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import percent

TALLEST = 44  # of a row, in pixels
ROOMY = 250  # pixels across a column, from which its counts are written out
HALF, THICKNESS = 0.47, 0.3  # of a column, and of a bar in rows


def show_rates(plot: Plot, chart: Rates) -> None:
    """The headings take a lane above the first row."""
    theme, columns, rows = plot.look.theme, len(chart.measures), len(chart.rows)
    across = Axis(-0.5, columns - 0.5, ticks=False)
    plot.axes(
        across, replace(lanes([row.label for row in chart.rows]), low=-1.5, fixed=False, longest=TALLEST * (rows + 1))
    )
    if chart.focus is not None:
        plot.bars(-0.5, columns - 0.5, chart.focus - 0.5, chart.focus + 0.5, theme.accent_wash)
    length = 0.42 if plot.box.width() / columns >= ROOMY else 0.3
    y, x = np.divmod(np.arange(columns * rows), columns)
    plot.bars(x - HALF, x - HALF + length, y - THICKNESS, y + THICKNESS, colour(theme.neutral, 0.16))
    lefts = np.arange(columns) - HALF
    for lane, row in enumerate(chart.rows):
        ink = theme.neutral if row.total else theme.alert if row.failed else theme.accent
        if row.counts is not None:
            plot.bars(lefts, lefts + length * _shares(row.counts), lane - THICKNESS, lane + THICKNESS, ink)
        if not row.total and len(selected(plot, row.data_rows)):
            plot.bars(-0.49, columns - 0.51, lane - 0.45, lane + 0.45, None, theme.accent, 2)
    plot.drawing(partial(_paint_figures, plot, chart, length))
    read_cells(plot, range(columns), range(rows), partial(_cell_zone, chart))
    plot.rows = partial(_rows, chart)


def _shares(counts: Array) -> Array:
    return counts[:, 0] / np.maximum(counts[:, 1], 1)


def _paint_figures(plot: Plot, chart: Rates, length: float, brush: Brush) -> None:
    if any(row.failed for row in chart.rows) and plot.box.width() / len(chart.measures) >= ROOMY:
        headings = plot.rect_of(-0.5, len(chart.measures) - 0.5, -1.5, -0.5)
        brush.text(headings, "red: worse served", brush.theme.alert, align=RIGHT)
    for column, measure in enumerate(chart.measures):
        brush.text(plot.rect_of(column - HALF, column + 0.5, -1.5, -0.5), measure, bold=True)
        for lane, row in enumerate(chart.rows):
            room = plot.rect_of(column - HALF + length, column + 0.5, lane - 0.5, lane + 0.5).adjusted(5, 0, 0, 0)
            if room.height() < 10:
                continue
            if row.counts is None:
                brush.text(room, "?", brush.theme.muted)
                continue
            some, of = row.counts[column].tolist()
            rate, remark = percent(some / of) if of else "undefined", f"{some:,} of {of:,}"
            if row.earlier is not None and row.earlier[column, 1]:
                remark = f"was {percent(_shares(row.earlier)[column])}"
            brush.text(room, rate, brush.theme.alert if row.failed else "", bold=bool(of))
            room.setLeft(room.left() + text_width(rate, bold=True) + 8)
            if text_width(remark) <= room.width():
                brush.text(room, remark, brush.theme.muted)


def _cell_zone(chart: Rates, rect: QRectF, column: int, lane: int) -> Zone:
    row = chart.rows[lane]
    text = f"{row.label}, {chart.measures[column]}"
    if row.counts is not None:
        text += f": {row.counts[column, 0]:,} of {row.counts[column, 1]:,}"
        if row.earlier is not None and row.earlier[column, 1]:
            text += f"; {percent(_shares(row.earlier)[column])} {chart.earlier_label}"
    return Zone(rect, text, rows=row.data_rows)


def _rows(chart: Rates) -> Iterator[Sequence[object]]:
    yield "group", "measure", "count", "out of"
    for row in chart.rows:
        for measure, counts in zip(chart.measures, [] if row.counts is None else row.counts.tolist(), strict=False):
            yield row.label, measure, *counts
