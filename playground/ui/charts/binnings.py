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
    keys = [Key("one row", theme.muted, "dot")]
    if any(lane.edges is not None for lane in chart.lanes):
        keys += [Key("height: rows in the bin", colour(theme.muted, 0.4), "patch")]
    if any(lane.means for lane in chart.lanes):
        keys += [Key("▼ mean of a bin", look="note")]
    ends = {float(end): num(end) for end in (x.min(), x.max())}  # more ticks would mingle with the edges
    plot.axes(Axis(*padded(x), chart.x_label, names=ends), lanes([lane.name for lane in chart.lanes]), keys)
    edges = {index: lane.edges for index, lane in enumerate(chart.lanes) if lane.edges is not None}
    edges = {index: np.resize(own, max(len(own), 2)) for index, own in edges.items()}  # a constant has one edge
    counts = {index: np.bincount(bin_of(x, own), minlength=len(own) - 1) for index, own in edges.items()}
    most = max((own.max() for own in counts.values()), default=1)
    some = slice(None, None, len(x) // MOST_POINTS + 1)
    for index, lane in enumerate(chart.lanes):
        ink, floor = theme.accent if index == chart.focus else theme.muted, index + FLOOR
        plot.segments(x.min(), floor, x.max(), floor, theme.neutral)
        y, size = index + POINTS + 0.11 * jitter(len(x)), 8 if len(x) <= 150 else 3
        if index not in edges or not chart.coloured:
            plot.dots(x[some], y[some], theme.muted, size)
        if index in edges:
            own, tops = edges[index], floor - TALLEST * counts[index] / most
            if chart.coloured:
                for each in range(len(tops)):
                    fill, held = plot.look.group(each), bin_of(x[some], own) == each
                    plot.bars(own[each], own[each + 1], tops[each], floor, colour(fill, 0.35), fill)
                    plot.dots(x[some][held], y[some][held], fill, size)
            else:
                plot.bars(own[:-1], own[1:], tops, floor, colour(ink, 0.4), ink)
            plot.segments(own[1:-1], floor, own[1:-1], index + EDGE_TEXTS - 0.07, ink, 2)
            sizes = [f"{size:,}" for size in counts[index].tolist()]
            plot.drawing(partial(_paint_texts, plot, (own[:-1] + own[1:]) / 2, tops - 0.07, sizes, theme.ink, True))
            plot.drawing(partial(_paint_texts, plot, own[1:-1], index + EDGE_TEXTS, list(lane.texts), ink, False))
        for mean in lane.means:
            plot.text(mean, floor, "▼", anchor=(0.5, 0.8))
        if lane.note:
            plot.text(x.max(), floor - TALLEST - 0.04, lane.note, ink, (1, 0.5), bold=True)
        ring_selected(plot, x, y, chart.data_rows)

    def bin_at(spot: QPointF) -> Zone | None:
        lane = lane_at(plot, spot, len(chart.lanes))
        if lane is None or lane not in edges:
            return None
        index = int(bin_of(np.array(plot.values_at(spot)[0]), edges[lane]))
        low, high = edges[lane][index : index + 2]
        text = f"{chart.lanes[lane].name}: {count(counts[lane][index], 'row')} from {num(low)} to {num(high)}"
        rows = chart.rows_at(bin_of(x, edges[lane]) == index)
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
