"""Labellings of a sequence as coloured bands."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.series import Ribbons
from playground.textbook.arrays import Array
from playground.ui.charts.points import ring_selected
from playground.ui.paint.brush import RIGHT, Brush, colour
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count

LINE, TICK, TALLEST = 18, 4, 84  # in pixels: a ribbon's heading, its marks, and the whole of it


def show_ribbons(plot: Plot, chart: Ribbons) -> None:
    """Item i, counted from 1, has its middle at i. Ribbon j runs from j to j + 1, heading and all."""
    theme, (ribbons, items) = plot.look.theme, chart.groups.shape
    up = Axis(0, ribbons, ticks=False, fixed=True, downwards=True, longest=TALLEST * ribbons)
    plot.axes(Axis(0.5, items + 0.5, chart.x_label, whole=True), up)
    pixel, lanes = ribbons / plot.box.height(), np.arange(ribbons)
    top = min(LINE * pixel, 0.7)
    bottom = max(1 - (TICK + 2) * pixel, top + 0.15)
    plot.bars(0.5, items + 0.5, lanes + top, lanes + bottom, colour(theme.neutral, 0.2))
    lane, start, end, group = _runs(chart.groups)
    for each in np.unique(group[group >= 0]).tolist():
        own = group == each
        plot.bars(start[own] + 0.5, end[own] + 0.5, lane[own] + top, lane[own] + bottom, plot.look.group(each))
    differs = (chart.groups != chart.groups[0]) & (chart.groups >= 0) & (chart.groups[0] >= 0)
    runs = _runs(differs)
    below, first, last, _ = runs[:, runs[3] > 0]
    plot.bars(first + 0.5, last + 0.5, below + bottom + 1.5 * pixel, below + 1 - pixel, theme.ink, theme.ink, 0.7)
    plot.drawing(partial(_paint_headings, plot, chart, differs.sum(axis=1)))
    if chart.places is not None:
        ring_selected(plot, chart.places + 1, np.full(len(chart.places), (top + bottom) / 2), chart.data_rows)

    def run_at(spot: QPointF) -> Zone | None:
        x, y = plot.values_at(spot)
        found = np.flatnonzero((lane == np.floor(y)) & (start <= x - 0.5) & (x - 0.5 < end) & (group >= 0))
        if not len(found):
            return None
        run = found[0]
        rows = None if chart.places is None else chart.rows_at((start[run] <= chart.places) & (chart.places < end[run]))
        rect = plot.rect_of(start[run] + 0.5, end[run] + 0.5, lane[run] + top, lane[run] + bottom)
        return Zone(rect, f"{start[run] + 1} to {end[run]}: {chart.classes[group[run]]}", rows=rows)

    names = np.array([*chart.classes, ""])
    plot.reader = run_at
    plot.rows = lambda: [
        (chart.x_label, *chart.labels),
        *zip(range(1, items + 1), *names[chart.groups.clip(min=-1)].tolist(), strict=True),
    ]


def _paint_headings(plot: Plot, chart: Ribbons, differences: Array, brush: Brush) -> None:
    for lane, label in enumerate(chart.labels):
        heading = QRectF(0, lane * plot.box.height() / len(chart.labels), plot.box.width(), LINE)
        brush.text(heading, label)
        if lane:
            brush.text(heading, count(differences[lane], "differs", "differ"), brush.theme.muted, align=RIGHT)


def _runs(values: Array) -> Array:
    """Shape (4, runs). For each stretch of equal values in a row: the row, its start, its end and the value."""
    starts = np.column_stack([np.ones(len(values), bool), values[:, 1:] != values[:, :-1]])
    lane, start = np.nonzero(starts)
    following = np.roll(start, -1)
    return np.array([lane, start, np.where(following > start, following, values.shape[1]), values[lane, start]])
