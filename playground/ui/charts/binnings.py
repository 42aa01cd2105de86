"""Histograms of the same values with different edges, one above the other."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.binnings import Binnings
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.binning import bin_of
from playground.ui.charts.lanes import jitter, lane_at, lanes
from playground.ui.charts.points import ring_selected
from playground.ui.paint.brush import CENTRE, Brush, colour, text_width
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

# In lanes, down from a lane's middle.
FLOOR, POINTS, EDGE_TEXTS, TALLEST = 0.14, 0.24, 0.41, 0.46
MOST_POINTS = 2_000


def show_binnings(plot: Plot, chart: Binnings) -> None:
    theme, x = plot.look.theme, chart.values
    keys = [Key("one row", theme.ink, "dot"), Key("rows in the bin", colour(theme.accent, 0.5), "patch")]
    plot.axes(Axis(*padded(x), chart.x_label), lanes([lane.name for lane in chart.lanes]), keys)
    edges = {index: lane.edges for index, lane in enumerate(chart.lanes) if lane.edges is not None}
    edges = {index: np.resize(own, max(len(own), 2)) for index, own in edges.items()}  # a constant has one edge
    counts = {index: np.bincount(bin_of(x, own), minlength=len(own) - 1) for index, own in edges.items()}
    most = max((own.max() for own in counts.values()), default=1)
    some = slice(None, None, len(x) // MOST_POINTS + 1)
    for index, lane in enumerate(chart.lanes):
        ink, floor = theme.accent if index == chart.focus else theme.muted, index + FLOOR
        plot.segments(x.min(), floor, x.max(), floor, theme.neutral)
        if index in edges:
            own, tops = edges[index], floor - TALLEST * counts[index] / most
            plot.bars(own[:-1], own[1:], tops, floor, colour(ink, 0.4), ink)
            plot.segments(own[1:-1], floor, own[1:-1], index + EDGE_TEXTS - 0.07, ink, 2)
            sizes = [f"{size:,}" for size in counts[index].tolist()]
            plot.drawing(partial(_paint_texts, plot, (own[:-1] + own[1:]) / 2, tops - 0.07, sizes, theme.ink, True))
            plot.drawing(partial(_paint_texts, plot, own[1:-1], index + EDGE_TEXTS, list(lane.texts), ink, False))
        y = index + POINTS + 0.11 * jitter(len(x))
        plot.dots(x[some], y[some], colour(theme.ink, 0.75), 6 if len(x) <= 150 else 3)
        ring_selected(plot, x, y, chart.data_rows)

    def bin_at(spot: QPointF) -> Zone | None:
        lane = lane_at(plot, spot, len(chart.lanes))
        if lane is None or lane not in edges:
            return None
        index = int(bin_of(np.array(plot.values_at(spot)[0]), edges[lane]))
        low, high = edges[lane][index : index + 2]
        text = f"{chart.lanes[lane].name}: {count(counts[lane][index], 'row')} from {num(low)} to {num(high)}"
        rows = None if chart.data_rows is None else chart.data_rows[bin_of(x, edges[lane]) == index]
        return Zone(plot.rect_of(low, high, lane - 0.5, lane + 0.5), text, rows=rows)

    plot.reader = bin_at
    plot.rows = lambda: [
        ("strategy", "from", "to", "count"),
        *(
            (chart.lanes[lane].name, *cells)
            for lane, own in edges.items()
            for cells in zip(own[:-1], own[1:], counts[lane], strict=True)
        ),
    ]


def _paint_texts(plot: Plot, x: Array, y: Array | float, texts: list[str], ink: str, bold: bool, brush: Brush) -> None:
    """From left to right, as many as fit."""
    right = -np.inf
    for (across, down), text in zip(plot.pixels(x, y).tolist(), texts, strict=True):
        width = text_width(text, bold=bold) + 4
        if across - width / 2 >= right:
            brush.text(QRectF(across - width / 2, down - 8, width, 16), text, ink, bold=bold, align=CENTRE)
            right = across + width / 2
