"""A grid of small bars from 0 to 100%."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.grids import Rates
from playground.textbook.arrays import Array
from playground.ui.charts.cells import cell_at, cell_rect
from playground.ui.charts.lanes import lanes
from playground.ui.charts.points import selected
from playground.ui.paint.brush import CENTRE, Brush, colour, polygon
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import percent

TALLEST, TWO_LINES = 64, 40  # of a row, in pixels
HALF = 0.47  # of a bar at 100%, in columns


def show_rates(plot: Plot, chart: Rates) -> None:
    theme, columns, rows = plot.look.theme, len(chart.measures), len(chart.rows)
    keys = [Key(f"▼ {chart.earlier_label}", look="note")] * any(row.earlier is not None for row in chart.rows)
    across = replace(lanes(chart.measures, downwards=False), fixed=False)
    plot.axes(across, replace(lanes([row.label for row in chart.rows]), fixed=False, longest=TALLEST * rows), keys)
    top, bottom = (-0.4, 0.15) if plot.box.height() / rows >= TWO_LINES else (-0.43, 0.43)
    if chart.focus is not None:
        plot.bars(-0.5, columns - 0.5, chart.focus - 0.5, chart.focus + 0.5, theme.accent_wash)
    y, x = np.divmod(np.arange(columns * rows), columns)
    plot.bars(x - HALF, x + HALF, y + top, y + bottom, colour(theme.neutral, 0.13))
    lefts = np.arange(columns) - HALF
    for lane, row in enumerate(chart.rows):
        ink = theme.neutral if row.total else theme.alert if row.failed else theme.accent
        if row.counts is not None:
            plot.bars(lefts, lefts + 2 * HALF * _shares(row.counts), lane + top, lane + bottom, colour(ink, 0.45))
        if not row.total and len(selected(plot, row.data_rows)):
            plot.bars(-HALF, columns - 1 + HALF, lane + top, lane + bottom, None, theme.accent, 2)
    plot.drawing(partial(_paint_figures, plot, chart, top, bottom))
    plot.reader = partial(_read, plot, chart)
    plot.rows = partial(_rows, chart)


def _shares(counts: Array) -> Array:
    return counts[:, 0] / np.maximum(counts[:, 1], 1)


def _paint_figures(plot: Plot, chart: Rates, top: float, bottom: float, brush: Brush) -> None:
    for lane, row in enumerate(chart.rows):
        for column, (some, of) in enumerate([] if row.counts is None else row.counts.tolist()):
            bar = plot.rect_of(column - HALF, column + HALF, lane + top, lane + bottom)
            if bar.height() >= 10:
                brush.text(bar, percent(some / of) if of else "undefined", bold=bool(of), align=CENTRE)
            if bottom < -top:
                under = QRectF(bar.left() - 2, bar.bottom() + 1, bar.width() + 4, 15)
                brush.text(under, f"{some:,} of {of:,}", brush.theme.muted, align=CENTRE)
            if row.earlier is not None and row.earlier[column, 1]:
                notch = np.array([[-4, -1], [4, -1], [0, 5]], float)
                notch += [bar.left() + _shares(row.earlier)[column] * bar.width(), bar.top()]
                brush.use(None, fill=brush.theme.ink).drawPolygon(polygon(notch))


def _read(plot: Plot, chart: Rates, spot: QPointF) -> Zone | None:
    if (cell := cell_at(plot, spot, len(chart.measures), len(chart.rows))) is None:
        return None
    column, row = cell[0], chart.rows[cell[1]]
    text = f"{row.label}, {chart.measures[column]}"
    if row.counts is not None:
        text += f": {row.counts[column, 0]:,} of {row.counts[column, 1]:,}"
        if row.earlier is not None and row.earlier[column, 1]:
            text += f"; {percent(_shares(row.earlier)[column])} {chart.earlier_label}"
    return Zone(cell_rect(plot, *cell), text, rows=row.data_rows)


def _rows(chart: Rates) -> Iterator[Sequence[object]]:
    yield "group", "measure", "count", "out of"
    for row in chart.rows:
        for measure, counts in zip(chart.measures, [] if row.counts is None else row.counts.tolist(), strict=False):
            yield row.label, measure, *counts
