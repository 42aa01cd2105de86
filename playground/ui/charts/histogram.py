"""A histogram, and the threshold that divides it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from playground.core.charts import Histogram
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.ui.charts.points import ring_selected, selected
from playground.ui.paint.brush import colour
from playground.ui.plotting.axis import Axis, padded
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import count, num

BINS = 30
FEW = 10  # selected rows, whose part of a bar might be too thin to see


def show_histogram(plot: Plot, chart: Histogram) -> None:
    if not len(chart.values) and chart.span is None and chart.eventual is None:
        plot.say("The histogram fills as the run goes on")
        return
    theme = plot.look.theme
    eventual = chart.values if chart.eventual is None else chart.eventual
    edges = np.linspace(*padded(np.concatenate([chart.values, eventual, chart.span or ()])), BINS + 1)
    across = Axis(edges[0], edges[-1], chart.x_label)
    if chart.accepts and chart.threshold:  # no bar may lie across the threshold
        width = np.ptp(edges) / (BINS - 1)
        edges = chart.threshold.value + width * (
            np.arange(BINS + 1) - np.ceil((chart.threshold.value - edges[0]) / width)
        )
    bins, chosen = bin_of(chart.values, edges), selected(plot, chart.data_rows)
    counts = np.bincount(bins, minlength=BINS)
    tallest = np.bincount(bin_of(eventual, edges)).max(initial=max(counts.max(), 1))
    keys = Key(chart.focus_label, theme.accent), Key(chart.guide_label, theme.ink, "dashed")
    up = Axis(0, tallest * 1.2, "count", whole=True, grid=True)
    plot.axes(across, up, [key for key in keys if key.label])
    beyond = chart.values > (chart.threshold.value if chart.threshold else np.inf)
    lowest = 0.025 * counts.max()  # so that a lone outlier stays visible
    below, above = (theme.neutral, theme.accent) if chart.accepts else (colour(theme.accent, 0.55), theme.alert)
    for members, fill in ((bins, below), (bins[beyond], above), (bins[chosen], theme.ink)):
        filled, heights = np.unique(members, return_counts=True)
        if len(filled):
            plot.bars(edges[filled], edges[filled + 1], 0, np.maximum(heights, lowest), fill, theme.card)
    if len(chosen) <= FEW:
        ring_selected(plot, chart.values, np.full(len(bins), 2 * lowest), chart.data_rows)
    for guide in chart.guides:
        plot.line(guide, theme.ink, 1.3, dashed=True)
    if chart.focus is not None:
        plot.line(chart.focus, theme.accent, 2.4)
    if chart.threshold:
        plot.threshold(chart.threshold)

    def bar_at(spot: QPointF) -> Zone | None:
        index = int(bin_of(plot.values_at(spot)[0], edges))
        if not (0 <= index < BINS and counts[index]):
            return None
        rect = plot.rect_of(edges[index], edges[index + 1], 0, max(counts[index], lowest))
        return Zone(rect, bin_text(counts[index], edges, index), rows=chart.rows_at(bins == index))

    plot.reader = bar_at
    plot.rows = lambda: [("from", "to", "count"), *zip(edges[:-1], edges[1:], counts, strict=True)]


def bin_of(values: Any, edges: Array) -> Any:
    return np.searchsorted(edges, values, side="right") - 1


def bin_text(number: int, edges: Array, index: int) -> str:
    return f"{count(number, 'value')} from {' to '.join(map(num, apart(edges[index], edges[index + 1])))}"
